"""The emulator itself: as a wrapper of commands, and under a client that we did not write."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from driver import BUILD, PROGRAM
from emulation import inside, json_objects, script

CLIENT = Path(__file__).with_name("libftdi_client.py")


def libftdi(station, *mistake):
    done = station.run("emulate --count 2 --noise 0 --", sys.executable, CLIENT, *mistake)
    return json.loads(done.stdout), done.stderr


def test_libftdi_gets_the_readouts_that_collect_stores(station):
    exchange, _ = libftdi(station)
    identity, readouts = exchange["frames"]
    assert (identity["type"], readouts["type"]) == (0x81, 0x82)
    image = int.from_bytes(bytes.fromhex(identity["payload"])[6:14], "little")
    assert f"{image:016x}" == station.json("boards --boards verilator:1")["per_board"][0]["image"]

    sent = exchange["sent"]
    lines = [sent[at : at + 64] for at in range(0, len(sent), 64)]
    (station.folder / "challenges.txt").write_text("\n".join(lines))
    station.run(
        "collect --run r --boards verilator:2 --noise 0 --puf hbn --votes 1 --rounds 1 --delays 8 "
        "--challenges file:challenges.txt"
    )
    stored = [row[5] for row in station.readouts("r") if row[0] == "SIM-0002"]
    assert readouts["payload"][8:-8] == "".join(stored).lower()


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [("baud", "3000000 baud"), ("parity", "8N1"), ("flow", "flow control")],
)
def test_a_wrong_line_setting_loses_the_bytes(station, mistake, complaint):
    exchange, stderr = libftdi(station, mistake)
    assert exchange["written"] and exchange["frames"] == []
    assert complaint in stderr


def test_an_unclaimed_interface_takes_no_transfer(station):
    assert not libftdi(station, "unclaimed")[0]["written"]


def test_the_command_keeps_its_words_streams_and_exit_status(station):
    words = ["[a,b]", "", "--json", "--", "two words", "boards"]
    assert station.run("emulate -- printf <%s>", *words).stdout == "".join(f"<{w}>" for w in words)
    assert station.run("emulate -- cat", input="through").stdout == "through"
    station.run("emulate -- sh -c", "exit 37", status=37)
    station.run("emulate -- sh -c", "kill -9 $$", status=128 + signal.SIGKILL)
    assert list(station.folder.iterdir()) == []


def test_a_signal_reaches_the_command_and_the_testbed_is_removed(station):
    lines = "trap 'exit 5' TERM; echo $UMOCKDEV_DIR; while :; do sleep 0.05; done"
    process = station.start("emulate -- sh -c", lines)
    testbed = Path(process.stdout.readline().strip())
    assert testbed.is_dir()
    process.terminate()
    assert process.wait(60) == 5
    assert not testbed.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "no command"),
        ("--stage 1:unplug", "no command"),
        ("true", "put --"),
        ("-- no-such-program", "no-such-program"),
        ("--count 49 -- true", "48"),
        ("--stage 2:busy -- true", "board of --stage"),
        ("--stage 1:sleepy -- true", "no-image"),
        ("--puf none -- true", "no PUF"),
        ("--log no/such/folder -- true", "--log"),
    ],
)
def test_mistakes_are_refused(station, arguments, cause):
    assert cause in station.refused(f"emulate {arguments}")


def test_boards_are_restaged_from_inside(station):
    lines = """
        $P emulate --stage 2:unplug; $P boards --json
        $P emulate --stage 1:unplug --stage 3:busy || $P boards --json
        $P emulate --stage 2:plug --stage 1:blank-serial; $P boards --json
    """
    results = json_objects(script(station, "--count 2", lines).stdout)
    assert [[board["serial"] for board in result["per_board"]] for result in results] == [
        ["SIM-0001"],
        ["SIM-0001"],
        ["port-1-1.1", "SIM-0002"],
    ]


def test_the_largest_rack_answers(station):
    boards = station.json(inside("--count 48", "boards"))["per_board"]
    assert [board["problem"] for board in boards] == [None] * 48


def test_each_run_has_noise_of_its_own(station):
    settings = "--puf hbn --challenges random:20 --seed 1 --votes 1"
    script(station, "", f"$P collect --run a {settings}; $P collect --run b {settings}")
    assert station.readouts("a") != station.readouts("b")


def test_a_daemon_outside_is_not_handed_the_command(station):
    with station.daemon():
        assert "daemon outside" in station.refused(inside("", "boards"))
        assert "daemon outside" in station.refused("emulate -- sh -c", f"{PROGRAM} boards")
        assert station.json(inside("", "boards --db other.db"))["boards"] == 1


def test_without_the_preload_library_the_command_is_not_run(station):
    command = [BUILD / "pufstation-emulator", "count: 1 puf: 'hbn'", "touch", "ran"]
    done = subprocess.run(command, cwd=station.folder, capture_output=True, text=True)
    assert done.returncode == 1 and "install the package umockdev" in done.stderr
    assert not (station.folder / "ran").exists()


def test_it_runs_from_any_prefix_and_other_commands_do_without_it(station):
    folder = station.folder / "some prefix/bin"
    folder.mkdir(parents=True)
    moved = shutil.copy(PROGRAM, folder)
    command = [moved, "emulate", "--", moved, "boards", "--json"]
    alone = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert alone.returncode == 1 and "pufstation-emulator" in alone.stderr
    shutil.copy(BUILD / "pufstation-emulator", folder)
    assert json.loads(subprocess.check_output(command, cwd=folder))["boards"] == 1
    assert "umockdev" not in subprocess.check_output(["ldd", PROGRAM], text=True)


def test_simulated_conditions_on_usb_boards_are_not_ignored_silently(station):
    inner = station.command_line("collect --run a --puf br --challenges random:5 --fleet-seed 2")
    assert "give them to 'pufstation emulate'" in station.run("emulate --", *inner).stderr
