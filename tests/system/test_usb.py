"""The libusb path, against Verilator boards behind emulated FTDI chips."""

import json
import signal

import pytest
from driver import Station, wait_until
from emulation import inside, json_objects, logged, script

HBN = "--puf hbn --challenges random:400 --votes 3 --seed 1"
LOSSES = ("damaged_frames", "retries", "timeouts", "overruns", "rejoins")


def serials(result):
    return [board["serial"] for board in result["per_board"]]


def undisturbed(station, count, settings=HBN):
    station.run(f"collect --run direct --boards verilator:{count} --noise 0 {settings}")
    return station.readouts("direct")


@pytest.mark.parametrize(
    "settings",
    [
        "--puf hbn --challenges random:300 --votes 3 --delays 2,8 --seed 1",
        "--puf arbiter --xor 4 --challenges flip:40 --votes 5 --seed 1",
        "--puf br --challenges random:500 --votes 3 --seed 1",
    ],
)
def test_every_kind_of_bridge_gives_the_readouts_of_verilator_boards(station, settings):
    options = "--count 3 --noise 0 --fleet-seed 7 --stage 2:ft232h --stage 3:full-speed"
    result = station.json(inside(options, f"collect --run usb {settings}"))
    assert station.readouts("usb") == undisturbed(station, 3, f"{settings} --fleet-seed 7")
    assert [board[key] for board in result["per_board"] for key in LOSSES] == [0] * 15
    assert all(run["simulated"] for run in station.json("runs")["runs"])


def test_boards_lists_what_each_holds(station):
    result = station.json(inside("--count 2 --stage 2:ft232h", "boards"))
    assert serials(result) == ["SIM-0001", "SIM-0002"]
    assert [board["usb"]["chip"] for board in result["per_board"]] == ["FT2232H", "FT232H"]
    direct = station.json("boards --boards verilator:1")["per_board"][0]
    for board in result["per_board"]:
        assert board["simulated"] is True
        assert (board["image"], board["pufs"]) == (direct["image"], direct["pufs"])
    assert [puf["puf"] for puf in direct["pufs"]] == ["arbiter", "br", "hbn"]
    assert not station.database.exists()


def test_with_no_board_there_is_no_fallback(station):
    assert station.json(inside("--count 0", "boards"))["per_board"] == []
    assert "--boards model" in station.refused(
        inside("--count 0", f"collect --run r {HBN}"), status=1
    )
    missing = station.refused(inside("", f"collect --run r --boards usb:AR9 {HBN}"), status=1)
    assert "AR9" in missing and "SIM-0001" in missing


def test_only_the_data_channel_is_touched_and_its_driver_is_put_back(station):
    station.run(inside("--log usb.log", f"collect --run r {HBN}"))
    log = logged(station, 1)
    assert [line for line in log if not line.startswith("control")] == [
        *("plug", "open", "detach 1", "claim 1", "release 1", "attach 1")
    ]
    requests = [line.split() for line in log if line.startswith("control")]
    assert {index[-2:] for *_, index in requests} == {"02"}
    assert not {code for _, _, code, _, _ in requests} & {"91", "92"}  # write and erase EEPROM


def test_a_foreign_device_is_not_even_opened(station):
    lines = (
        f"for words in boards 'collect --run r {HBN}' selftest calibrate; do $P $words --json; done"
    )
    done = script(station, "--count 2 --stage 2:foreign --log usb.log", lines)
    results = json_objects(done.stdout)
    assert [serials(result) for result in results] == [["SIM-0001"]] * 4
    assert [other["serial"] for other in results[0]["other_devices"]] == ["SIM-0002"]
    assert logged(station, 2) == ["plug"]


def test_a_foreign_device_is_used_once_named_or_listed(station):
    options = "--count 3 --stage all:foreign --stage 3:blank-serial"
    assert "usb:NAME" in station.refused(inside(options, f"collect --run r {HBN}"), status=1)
    assert serials(station.json(inside(options, "boards --boards usb:SIM-0002"))) == ["SIM-0002"]

    listing = station.folder / "config/pufstation/boards"
    listing.parent.mkdir(parents=True)
    listing.write_text("# SIM-0002\nSIM-0001  # tray 1\n\nport-1-1.3\n")
    listed = station.json(
        inside(options, "boards"), env={"XDG_CONFIG_HOME": str(listing.parents[1])}
    )
    assert serials(listed) == ["SIM-0001", "port-1-1.3"]


def test_blank_and_shared_serials_are_told_apart_by_port(station):
    options = "--count 4 --noise 0 --stage 2:same-serial --stage 3-4:blank-serial"
    names = ["SIM-0001@1-1.1", "SIM-0001@1-1.2", "port-1-1.3", "port-1-1.4"]
    assert serials(station.json(inside(options, f"collect --run usb {HBN}"))) == names
    assert [row[1:] for row in station.readouts("usb")] == [r[1:] for r in undisturbed(station, 4)]
    assert names[1] in station.refused(inside(options, "boards --boards usb:SIM-0001"))


def test_each_trouble_gets_its_remedy(station):
    remedies = {
        "no-permission": "udev rule",
        "busy": "stop the program that holds it",
        "no-memory": "usbfs_memory_mb",
        "no-endpoints": "another controller",
        "no-image": "pufstation program",
        "wrong-image": "pufstation program",
    }
    stages = " ".join(f"--stage {at}:{what}" for at, what in enumerate(remedies, 2))
    healthy, *troubled = station.json(inside(f"--count 7 {stages}", "boards"))["per_board"]
    assert healthy["problem"] is None
    for board, remedy in zip(troubled, remedies.values(), strict=True):
        assert remedy in board["problem"]
        assert board["image"] is None and board["simulated"] is None


def test_a_board_in_trouble_fails_the_run_but_not_the_others(station):
    done = station.run(
        inside("--count 2 --noise 0 --stage 2:busy", f"collect --run r {HBN}"), status=1
    )
    assert "SIM-0002" in done.stderr and "busy" in done.stderr
    assert station.readouts("r") == undisturbed(station, 1)


def test_an_image_without_the_puf_is_refused(station):
    message = station.refused(inside("--wiring self", f"collect --run r {HBN}"))
    assert "holds no HBN" in message


def test_a_board_that_drops_out_rejoins_and_an_overrun_is_counted(station):
    options = "--count 3 --noise 0 --stage 2:drop-out=9000 --stage 3:overrun=9000 --log usb.log"
    steady, dropped, overrun = station.json(inside(options, f"collect --run r {HBN}"))["per_board"]
    assert [line for line in logged(station, 2) if "plug" in line] == ["plug", "unplug", "plug"]
    assert (steady["rejoins"], dropped["rejoins"]) == (0, 1)
    assert (steady["overruns"], overrun["overruns"]) == (0, 1) and overrun["retries"] > 0
    assert station.readouts("r") == undisturbed(station, 3)


def test_an_unplugged_board_is_resumed_but_not_on_another_chip(station):
    settings = "--puf hbn --challenges random:20000 --votes 1 --rounds 1 --seed 1"
    lines = f"""
        $P collect --run r {settings} --wait 0.1 2> unplugged &
        until $P runs --json | grep -q '"name"'; do sleep 0.01; done
        $P emulate --stage 1:unplug
        wait $! && exit 3
        $P emulate --stage 1:other-chip --stage 1:plug
        $P collect --run r --resume 2> swapped && exit 4
        $P emulate --stage 1:healthy
        $P collect --run r --resume
    """
    script(station, "--noise 0", lines)
    assert "unplugged" in (station.folder / "unplugged").read_text()
    assert "not the chip" in (station.folder / "swapped").read_text()
    assert station.readouts("r") == undisturbed(station, 1, settings)


def test_a_board_plugged_in_again_rejoins_while_other_programs_come_and_go(station):
    settings = "--puf hbn --challenges random:20000 --votes 1 --rounds 1 --seed 1"
    lines = f"""
        $P collect --run r {settings} --json &
        until $P runs --json | grep -q '"name"'; do sleep 0.01; done
        $P emulate --stage 1:unplug
        $P boards --json
        $P emulate --stage 1:plug
        wait $!
    """
    listing, run = json_objects(script(station, "--noise 0", lines).stdout)
    assert listing["boards"] == 0 and run["per_board"][0]["rejoins"] == 1
    assert station.readouts("r") == undisturbed(station, 1, settings)


def test_a_killed_program_leaves_the_board_usable(station):
    lines = f"""
        $P collect --run long --puf hbn --challenges random:200000 --votes 3 &
        until $P runs --json | grep -q '"readouts": *[1-9]'; do sleep 0.02; done
        $P boards --json
        kill -9 $!
        wait $! || true
        $P collect --run r {HBN} --json
    """
    listing, _ = json_objects(script(station, "--noise 0", lines).stdout)
    assert "busy" in listing["per_board"][0]["problem"]
    assert station.readouts("r") == undisturbed(station, 1)


def test_a_daemon_in_the_emulation_serves_clients_outside_it(station):
    daemon = station.start(inside("--count 2 --noise 0", "daemon"))
    wait_until(station.socket.exists)
    assert "serving" in daemon.stderr.readline()
    station.run(f"collect --run r {HBN}")
    assert station.readouts("r") == undisturbed(station, 2)

    station.run(
        "collect --run long --puf hbn --challenges random:200000 --boards usb:SIM-0002 --detach"
    )
    wait_until(lambda: "measuring" in json.dumps(station.json("status")))
    free, held = station.json("boards")["per_board"]
    assert free["problem"] is None and "is measuring it" in held["problem"]
    daemon.send_signal(signal.SIGTERM)
    assert daemon.wait(60) == 0


def test_calibrated_boards_are_enrolled_and_a_swapped_chip_is_rejected(station):
    lines = """
        $P calibrate --json
        $P enroll --puf arbiter --json
        $P emulate --stage 2:other-chip
        $P authenticate --json
    """
    done = script(station, "--count 2 --skew 10", lines, status=1)
    assert [board["accepted"] for board in json_objects(done.stdout)[2]["per_board"]] == [
        True,
        False,
    ]


def test_a_replayed_answer_is_rejected(station):
    lines = """
        $P enroll --puf hbn --challenges random:40 --votes 9 --json
        $P emulate --stage 2:replay
        $P authenticate --json
        $P authenticate --json
    """
    _, overheard, replayed = json_objects(script(station, "--count 2", lines, status=1).stdout)
    assert [board["verdict"] for board in overheard["per_board"]] == ["accepted", "accepted"]
    assert [board["verdict"] for board in replayed["per_board"]] == ["accepted", "rejected"]


@pytest.mark.parametrize("trouble", ["busy", "no-image"])
def test_a_board_that_was_down_from_the_start_is_awaited(station, trouble):
    collect = "collect --run r --puf arbiter --challenges random:20 --votes 1 --wait 0.1"
    first = station.json(inside(f"--count 3 --stage 2:{trouble}", collect), status=1)
    assert first["incomplete_boards"] == ["SIM-0002"]
    assert station.json("analyze quality --run r")["boards_left_out"] == ["SIM-0002"]
    copy = Station(station.folder / "copy")
    copy.run("merge", station.database)
    assert not copy.json("runs")["runs"][0]["complete"]

    resumed = station.json(inside("--count 3", f"{collect} --resume"))
    assert (resumed["boards"], resumed["readouts_taken"], resumed["complete"]) == (3, 40, True)
    copy.run("delete --run r --board SIM-0002 --yes")
    assert copy.json("runs")["runs"][0]["complete"]
