"""Nothing lost, nothing wrong: kills, faults, a full disk, damage, and several hosts."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import time

import pytest
from driver import Station, wait_until

# scripts/soak raises these.
KILLS = int(os.environ.get("PUFSTATION_KILLS", 5))
FAULTS = int(os.environ.get("PUFSTATION_FAULTS", 50))

HBN = "--puf hbn --challenges random:700 --votes 3 --delays 7-8 --seed 5 --noise 0"
ENDLESS = "--boards model:6 --puf hbn --challenges random:50000 --votes 999"


def stored(station):
    runs = station.json("runs")["runs"]
    return runs[0]["readouts"] if runs else 0


def packed(station):
    """Each board's responses, joined whichever way they were cut. For runs of one round."""
    boards = {}
    for serial, delay, responses in station.sql(
        "SELECT serial, delay, responses FROM readout_blocks JOIN run_boards ON board_id = id "
        "ORDER BY serial, delay, first"
    ):
        boards.setdefault((serial, delay), []).append(responses)
    return {key: b"".join(blocks) for key, blocks in boards.items()}


def test_kills_and_link_faults_leave_the_data_of_an_undisturbed_run(station, tmp_path):
    rng = random.Random(1)
    run = "--run a --puf hbn --challenges random:20000 --votes 1 --rounds 1 --seed 5 --noise 0"
    station.run(f"collect {run} --boards model:1")
    kills = faults = 0
    boards = 1
    while kills < KILLS:
        # More boards join whenever the run is about to finish, so every kill lands in mid-work.
        before = stored(station)
        boards = max(boards, before // 20000 + 16)
        process = station.start(f"collect --run a --resume --boards model:{boards} --faults 0.02")
        if rng.random() < 0.7:
            wait_until(lambda: stored(station) > before or process.poll() is not None)  # noqa: B023
        time.sleep(rng.uniform(0, 0.2))
        reported = stored(station)
        process.kill()
        kills += process.wait() == -signal.SIGKILL
        assert stored(station) >= reported
    while faults < FAULTS:
        boards += 2
        result = station.json(f"collect --run a --resume --boards model:{boards} --faults 0.02")
        faults += sum(board["damaged_frames"] + board["rejoins"] for board in result["per_board"])

    calm = Station(tmp_path / "calm")
    calm.run(f"collect {run} --boards model:{boards}")
    assert station.json("check")["ok"]
    assert packed(station) == packed(calm)


def test_ctrl_c_keeps_what_was_measured_and_analyses_say_what_they_used(station):
    process = station.start(f"collect --run a {ENDLESS}")
    wait_until(lambda: stored(station) > 0)
    assert station.sql("SELECT count(*) FROM readout_blocks")[0][0] > 0
    assert "another job" in station.run("collect --run a --resume", status=1).stderr
    station.run(f"collect --run b --boards model:1 {HBN}")
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate()
    assert process.returncode == 1
    assert "--resume" in errors and "SIM-0001" in errors

    analysis = station.json("analyze quality --run a")
    assert analysis["complete"] is False
    assert 0 < analysis["challenges"] < 50000
    assert analysis["boards"] + len(analysis["boards_left_out"]) == 6


def test_a_full_disk_stops_the_run_cleanly_and_it_resumes(station, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6_000_000, 6_000_000))

    command = "collect --run a --boards model:20 --puf hbn --challenges random:20000 --votes 1 "
    command += "--rounds 1 --seed 1"
    errors = station.run(command, status=1, preexec_fn=limit_files).stderr
    assert "free some space" in errors and "--resume" in errors
    assert station.json("check")["ok"]
    before = stored(station)
    assert station.json("collect --run a --resume")["readouts_taken"] == 400000 - before
    calm = Station(tmp_path / "calm")
    calm.run(command)
    assert packed(station) == packed(calm)


def test_resuming_a_finished_run_does_nothing_and_added_boards_get_its_challenges(station):
    station.run(f"collect --run whole --boards model:5 {HBN}")
    station.run(f"collect --run trays --boards model:2 {HBN}")
    assert station.json("collect --run trays --resume")["readouts_taken"] == 0
    assert station.json(f"collect --run trays --resume --boards model:5 {HBN}")["boards"] == 5
    assert station.readouts("trays") == station.readouts("whole")


@pytest.mark.parametrize(
    "flag", ["--votes 5", "--fleet-seed 2", "--puf br", "--challenges random:9", "--delays 8"]
)
def test_resume_refuses_other_settings(station, flag):
    station.run(f"collect --run a --boards model:1 {HBN}")
    assert "differs" in station.refused(f"collect --run a --resume --boards model:2 {flag}")


def test_resume_refuses_another_image_and_another_chip(station):
    station.run("collect --run a --boards model:2 --puf arbiter --challenges random:50")
    assert "another PUF" in station.refused("collect --run a --resume --boards verilator:3")
    station.sql("DELETE FROM readout_blocks")
    station.sql("UPDATE runs SET fleet_seed = 2")
    assert "not the chip" in station.run("collect --run a --resume", status=1).stderr
    assert stored(station) == 0


def flip_bit_of(station, blob, rng):
    """In the file itself, as a failing disk would. A page boundary may cut the pattern sought."""
    contents = bytearray(station.database.read_bytes())
    while contents.count(part := blob[(start := rng.randrange(len(blob) - 12)) : start + 12]) != 1:
        pass
    contents[contents.index(part)] ^= 1 << rng.randrange(8)
    station.database.write_bytes(contents)


def test_a_flipped_bit_is_found_never_used_and_measured_again(station):
    rng = random.Random(2)
    station.run(f"collect --run a --boards model:3 {HBN}")
    truth = station.readouts("a")
    for (blob,) in rng.sample(
        station.sql("SELECT responses FROM readout_blocks WHERE delay = 8"), 3
    ):
        flip_bit_of(station, blob, rng)
        (damage,) = station.json("check", status=1)["damaged"]
        assert damage["serial"] in station.refused("analyze quality --run a --delay 8", status=1)
        station.run("analyze quality --run a --delay 8 --without", damage["serial"])
        station.run("check --repair")
        taken = station.json("collect --run a --resume")["readouts_taken"]
        assert taken == 2 * damage["challenges"]
        assert station.readouts("a") == truth
        station.sql("VACUUM")

    flip_bit_of(station, station.sql("SELECT bits FROM challenge_blocks")[0][0], rng)
    assert station.json("check --repair", status=1)["damaged"][0]["serial"] is None


def test_shards_merge_into_the_whole_fleet_in_any_order_and_any_number_of_times(station):
    noisy = "--boards model:7 --puf hbn --challenges random:700 --votes 3 --delays 7-8"
    for shard in (1, 2, 3):
        station.run(f"collect --run a {noisy} --shard {shard}/3 --db {shard}.db")
    assert station.json("merge 3.db 1.db")["boards_added"] == 5
    assert station.json("merge 1.db 2.db 3.db")["boards_added"] == 2
    assert station.json("merge 2.db")["readouts_added"] == 0

    whole = Station(station.folder / "whole")
    whole.run(f"collect --run a {noisy} --shard 1/1")
    assert station.readouts("a") == whole.readouts("a")
    # One thread, as ThreadSanitizer cannot see oneTBB join its own.
    entropy = "analyze entropy --run a --delay 8 --order 2 --threads 1"
    assert station.json(entropy) == whole.json(entropy)


def test_merge_completes_a_board_that_was_finished_elsewhere(station):
    station.run(f"collect --run a --boards model:2 {HBN}")
    truth = station.readouts("a")
    shutil.copy(station.database, station.folder / "later.db")
    station.sql("DELETE FROM readout_blocks WHERE first > 0")
    station.run("merge later.db")
    assert station.readouts("a") == truth


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--boards model:2 --puf arbiter --seed 2", "other challenges"),
        ("--boards verilator:1 --puf arbiter --seed 1", "another image"),
        ("--boards model:2 --puf br --seed 1", "another PUF"),
        ("--boards model:2 --puf arbiter --seed 1 --votes 3", "other votes"),
        ("--boards model:2 --puf arbiter --seed 1 --fleet-seed 2", "other chips"),
    ],
)
def test_a_conflict_merges_nothing(station, flags, cause):
    station.run("collect --run a --challenges random:20 --boards model:2 --puf arbiter --seed 1")
    station.run("collect --run new --challenges random:20 --boards model:1 --puf br --db other.db")
    station.run(f"collect --run a --challenges random:20 {flags} --db other.db")
    assert cause in station.refused("merge other.db")


def test_merge_knows_one_serial_for_two_chips_by_their_fingerprints(station):
    common = "collect --run a --challenges random:20 --boards model:2 --puf arbiter --seed 1"
    station.run(common)
    station.run(f"{common} --fleet-seed 2 --db other.db")
    with sqlite3.connect(station.folder / "other.db") as other:
        other.execute("UPDATE runs SET fleet_seed = 1")  # as for real boards, nothing else tells
    other.close()
    assert "another chip" in station.refused("merge other.db")


@pytest.mark.parametrize(
    "damage",
    [
        "runs SET rounds = 3",
        "runs SET rounds = 0",
        "runs SET chains = 3",
        "runs SET delays = '9'",
        "runs SET block_challenges = 0",
        "run_boards SET serial = serial || 'x'",
        "run_boards SET simulated = 0",
    ],
)
def test_a_damaged_record_is_found_and_costs_no_readout(station, damage):
    station.run("collect --run a --challenges random:20 --boards model:2 --puf arbiter")
    station.sql(f"UPDATE {damage}")
    assert "damaged" in station.json("check --repair", status=1)["file_errors"][0]
    assert station.sql("SELECT count(*) FROM readout_blocks") == [(2,)]
    assert "damaged" in station.run("runs").stderr
    for command in ["collect --run a --resume", "analyze quality --run a"]:
        assert "damaged" in station.refused(command, status=1)
    assert "damaged" in station.run("merge pufstation.db --db new.db", status=1).stderr
    assert "damaged" in station.refused("delete --run a", status=1)
    station.run("delete --run a --yes")
    assert station.json("check")["ok"]


def test_resume_judges_a_challenge_file_by_what_it_holds(station):
    for name, text in [
        ("a.txt", "0101\n1100\n"),
        ("data.txt", "0101\n1101\n"),
        ("same", "0101\n1100"),
    ]:
        (station.folder / name).write_text(text)
    station.run("collect --run a --boards model:1 --puf br --bits 4 --challenges file:a.txt")
    assert "differs" in station.refused("collect --run a --resume --challenges file:data.txt")
    station.run("collect --run a --resume --challenges file:same")


def test_boards_that_fail_at_the_start_are_awaited_too(station):
    flags = "--boards model:218 --puf arbiter --challenges random:200 --faults 0.3 --seed 1"
    assert station.json(f"collect --run a {flags}")["boards"] == 218


def test_a_run_that_waits_for_the_database_can_still_be_stopped(station):
    process = station.start(f"collect --run a {ENDLESS}")
    wait_until(lambda: stored(station) > 0)
    holder = sqlite3.connect(station.database, timeout=60)
    holder.execute("BEGIN IMMEDIATE")
    process.terminate()
    assert "--resume" in process.communicate(timeout=120)[1]
    holder.close()
