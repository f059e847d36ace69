"""`program`, with the real openFPGALoader driving the emulated chip's JTAG channel."""

import hashlib
import json
import os

import pytest
from emulation import inside, json_objects, logged, script


@pytest.fixture
def manifest(station):
    """Writes image.json, by default for the image with which any load leaves an emulated board."""
    bitstream = bytes(range(256)) * 40
    (station.folder / "image.rbf").write_bytes(bitstream)
    fields = {
        "board": "cyc1000",
        "part": "10CL025YU256C8G",
        "image": station.json("boards --boards verilator:1")["per_board"][0]["image"],
        "bitstream": "image.rbf",
        "sha256": hashlib.sha256(bitstream).hexdigest(),
        "loader_args": ["-b", "cyc1000"],
    }

    def write(**changes):
        (station.folder / "image.json").write_text(json.dumps(fields | changes))

    write()
    return write


def with_loader(station, lines):
    """The environment in which openFPGALoader is these shell lines."""
    loader = station.folder / "bin/openFPGALoader"
    loader.parent.mkdir()
    loader.write_text(f"#!/bin/sh\n{lines}\n")
    loader.chmod(0o755)
    return {"PATH": f"{loader.parent}:{os.environ['PATH']}"}


def test_a_blank_fleet_is_loaded_confirmed_and_measured(station, manifest):
    # The ninth board has the address 011, which the loader would take for octal.
    options = "--count 9 --stage all:no-image --stage 2:wrong-image --stage 3:foreign --log usb.log"
    lines = "$P program image.rbf --json; $P collect --run r --puf br --challenges random:9 --json"
    loaded, run = json_objects(script(station, f"{options} --stage 8-9:blank-serial", lines).stdout)
    assert (loaded["boards"], loaded["confirmed"], run["boards"]) == (8, 8, 8)
    assert logged(station, 3) == ["plug"]
    assert "claim 0" in logged(station, 9)
    assert not [line for line in logged(station, 9) if line.startswith("control 40 9")]  # EEPROM


def test_a_board_that_reports_another_image_is_not_confirmed(station, manifest):
    manifest(image="0123456789abcdef")
    (board,) = station.json(inside("", "program image.json"), status=1)["per_board"]
    assert not board["confirmed"] and "not 0123456789abcdef" in board["problem"]


def test_a_loader_that_does_nothing_is_found_out(station, manifest):
    env = with_loader(station, "exit 0")
    done = station.run(inside("--stage 1:no-image", "program image.json"), status=1, env=env)
    assert "does not answer after the load" in done.stderr


def test_boards_are_loaded_at_once_and_flash_only_when_asked(station, manifest):
    meet = 'echo "$@" >> calls; until [ $(wc -l < calls) -ge 3 ]; do sleep 0.02; done'
    env = with_loader(station, meet)
    station.run(inside("--count 3", "program image.json"), env=env)
    station.run(inside("", "program image.json --flash"), env=env)
    calls = (station.folder / "calls").read_text().splitlines()
    assert ["--write-flash" in call for call in calls] == [False, False, False, True]


def test_each_board_that_cannot_be_loaded_is_told_why(station, manifest):
    env = with_loader(station, "echo Unknown device with IDCODE: 0x020f10dd >&2; exit 1")
    options = "--count 3 --stage 2:busy --stage 3:ft232h"
    boards = station.json(inside(options, "program image.json"), status=1, env=env)["per_board"]
    for board, cause in zip(boards, ["0.13 or later", "busy", "JTAG"], strict=True):
        assert not board["confirmed"] and cause in board["problem"]
    absent = station.run(inside("", "program image.json"), status=1, env={"PATH": "/nowhere"})
    assert "cannot run openFPGALoader" in absent.stderr


def test_a_cyc1000_keeps_its_image_when_given_another_boards(station, manifest):
    manifest(board="qmtech_10cl006")
    assert "CYC1000" in station.run(inside("--log usb.log", "program image.json"), status=1).stderr
    assert logged(station, 1) == ["plug"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sha256": "0" * 64}, "SHA-256"),
        ({"bitstream": "gone.rbf"}, "gone.rbf"),
        ({"image": 7}, "not an image manifest"),
        ({"loader_args": ["-b", "cyc1000", "-f"]}, "'-f'"),
        ({"loader_args": ["-b", "--bulk-erase"]}, "with a value"),
    ],
)
def test_a_bad_manifest_is_refused_before_any_board_is_opened(station, manifest, changes, cause):
    manifest(**changes)
    assert cause in station.refused(inside("--log usb.log", "program image.json"))
    assert logged(station, 1) == ["plug"]


def test_simulated_fleets_are_not_programmed(station, manifest):
    assert "only USB" in station.refused("program image.json --boards model:2")
