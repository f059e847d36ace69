"""Verilator boards through the whole station, against model boards."""

import pytest
from driver import ROOT


@pytest.mark.parametrize(
    "options",
    [
        "--puf arbiter --xor 4 --challenges flip:10 --skew 2",
        "--puf br --xor 2 --challenges random:300 --settle-cycles 4",
        "--puf ro --challenges random:1100 --votes 4",
        "--puf hbn --challenges gray:70 --votes 3 --delays 1,8,20",
        "--puf hbn --wiring self --challenges random:3 --votes 1000",
    ],
)
def test_without_noise_they_store_the_same_readouts(station, options):
    for kind in "verilator", "model":
        station.run(f"collect --run {kind} --boards {kind}:2 --noise 0 --seed 3 {options}")
    assert station.readouts("verilator") == station.readouts("model") != []
    assert [run["simulated"] for run in station.json("runs")["runs"]] == [True, True]


def test_a_faulty_link_to_the_rtl_changes_no_readout(station):
    options = "--boards verilator:2 --noise 0 --seed 3 --puf arbiter --challenges random:6000"
    station.run(f"collect --run calm {options} --votes 3")
    station.run(f"collect --run rough {options} --votes 3 --faults 0.05")
    assert station.readouts("rough") == station.readouts("calm") != []


@pytest.mark.parametrize(
    "options, remedy",
    [("--xor 9", "at most --xor 8"), ("--votes 4096", "at most 4095 votes")],
)
def test_what_the_image_cannot_do_is_refused(station, options, remedy):
    collect = "collect --run a --boards verilator:1 --puf arbiter --challenges random:5"
    assert remedy in station.refused(f"{collect} {options}")


def test_ftdi_eeprom_writes_the_template_into_an_emulated_bridge(station):
    template = ROOT / "firmware/eeprom/module.conf"
    script = 'ftdi_eeprom --flash-eeprom "$0" && rm eeprom.bin && ftdi_eeprom --read-eeprom "$0"'
    done = station.run("emulate --count 1 -- sh -c", script, template)
    assert "no such option" not in done.stderr
    contents = (station.folder / "eeprom.bin").read_bytes()
    assert contents[2:6] == bytes.fromhex("0304 1060")
    assert "pufstation 10CL006".encode("utf-16-le") in contents
