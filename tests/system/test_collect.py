"""collect and runs, as spec'd for users: what is stored, and what is refused."""

import stat
import subprocess

import pytest
from driver import Station

SMALL = "--boards model:3 --puf arbiter --challenges random:50"


def test_a_run_records_how_it_was_made(station):
    station.run(
        "collect --run first --boards model:3 --puf hbn --challenges gray:30 --gray-restart 10 "
        "--delays 6,8-9 --votes 5 --seed 12 --temperature 40 --voltage 1.2 --tag tray=7"
    )
    (run,) = station.json("runs")["runs"]
    expected = {
        "name": "first",
        "boards": 3,
        "challenges": 30,
        "readouts": 3 * 30 * 3 * 2,
        "complete": True,
        "simulated": True,
        "delays": [6, 8, 9],
        "votes": 5,
        "challenge_kind": "gray:30, restart 10",
        "seed": 12,
        "temperature": 40,
        "voltage": 1.2,
        "tags": ["tray=7"],
    }
    assert {key: run[key] for key in expected} == expected
    assert "simulated" in station.run("runs").stdout


def test_the_database_is_private_and_plain_to_the_sqlite_shell(station):
    station.run(f"collect --run a {SMALL}", umask=0)
    assert stat.S_IMODE(station.database.stat().st_mode) == 0o600
    assert [path.name for path in station.folder.iterdir()] == ["pufstation.db"]
    query = "SELECT count(*), count(DISTINCT challenge), min(simulated) FROM readouts"
    shell = subprocess.run(["sqlite3", station.database, query], capture_output=True, text=True)
    assert shell.stdout == "300|50|1\n"


@pytest.mark.parametrize(
    "puf", ["hbn --bits 37 --delays 3,8", "arbiter --xor 3", "ff-arbiter", "ro"]
)
def test_the_same_command_gives_the_same_data_on_any_threads_and_instruction_set(tmp_path, puf):
    command = f"collect --run a --boards model:3 --puf {puf} --challenges random:70 --seed 1"
    results = []
    for threads, simd in [(1, "avx512"), (2, "avx2"), (3, "sse4"), (2, "portable")]:
        station = Station(tmp_path / simd)
        station.run(command, "--threads", threads, env={"PUFSTATION_SIMD": simd})
        results.append(station.readouts("a"))
    assert all(result == results[0] for result in results)


def test_two_runs_have_independent_noise_and_another_fleet_seed_other_chips(station):
    common = "--boards model:2 --puf hbn --challenges random:20 --votes 1 --seed 3"
    for name, flags in [
        ("a", ""),
        ("b", ""),
        ("quiet", "--noise 0"),
        ("quiet too", "--noise 0"),
        ("other", "--noise 0 --fleet-seed 2"),
    ]:
        station.run(f"collect {common} {flags} --run", name)
    assert station.readouts("a") != station.readouts("b")
    assert station.readouts("quiet") == station.readouts("quiet too") != station.readouts("other")


def test_a_runs_name_is_only_text(station):
    name = "x'; DROP TABLE runs; -- é/../"
    station.run(f"collect {SMALL} --run", name)
    assert station.json("runs")["runs"][0]["name"] == name
    assert len(station.readouts(name)) == 300


def test_reading_makes_no_database(station):
    assert station.json("runs") == {"runs": []}
    assert "holds none" in station.refused("analyze quality --run a")
    assert list(station.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--boards model:2 --challenges random:5", "--puf is required"),
        ("--boards model:2 --puf hbn", "--challenges is required"),
        ("--boards model:2 --puf sram --challenges random:5", "one of"),
        ("--boards model:0 --puf hbn --challenges random:5", "from 1"),
        ("--boards model --puf hbn --challenges random:5", "model:COUNT"),
        ("--boards model:2 --puf hbn --challenges random:5 --delays 21", "from 1 to 20"),
        ("--boards model:2 --puf hbn --challenges random:5 --delays 9-3", "write 3-9"),
        ("--boards model:2 --puf hbn --challenges random:5 --xor 2", "does not apply"),
        ("--boards model:2 --puf hbn --challenges random:99999 --min-distance 120", "apart"),
        ("--boards model:99999 --puf hbn --challenges random:1000000 --delays 1-20", "GB free"),
        ("--boards verilator:1 --puf ff-arbiter --challenges random:5", "holds no"),
        ("--boards verilator:1 --puf arbiter --bits 32 --challenges random:5", "--bits 64"),
        (f"{SMALL} --delays 3", "no delay taps"),
        (f"{SMALL} --votes 0", "at least 1"),
        (f"{SMALL} --votes -1", "whole number"),
        (f"{SMALL} --noise nan", "finite"),
        (f"{SMALL} --shard 4/3", "from 1 to 3"),
        (f"{SMALL} --vote 3", "(did you mean --votes?); see 'pufstation collect --help'"),
        (f"{SMALL} --db no/x.db", "no folder"),
        (f"{SMALL} --resume", "there is no run"),
    ],
)
def test_a_mistake_gets_one_line_and_makes_nothing(station, flags, cause):
    assert cause in station.refused(f"collect --run a {flags}")
    assert list(station.folder.iterdir()) == []


def test_a_name_is_used_once_and_a_run_is_deleted_only_when_confirmed(station):
    station.run(f"collect --run a {SMALL}")
    assert "--resume" in station.refused(f"collect --run a {SMALL}")
    assert "--yes" in station.refused("delete --run a")
    station.run("delete --run a --yes")
    assert station.sql("SELECT count(*) FROM readout_blocks") == [(0,)]


def test_one_board_is_deleted_and_a_run_renamed_without_touching_the_rest(station):
    station.run("collect --run a --boards model:2 --puf br --challenges random:9")
    station.run("collect --run b --boards model:1 --puf br --challenges random:9")
    second = [row for row in station.readouts("a") if row[0] == "SIM-0002"]
    assert "18 readouts" in station.refused("delete --run a --board SIM-0001")
    assert "no board" in station.refused("delete --run a --board SIM-0009 --yes")
    station.run("delete --run a --board SIM-0001 --yes")
    assert "only board" in station.refused("delete --run a --board SIM-0002 --yes")
    assert "exists already" in station.refused("rename --run a --to b")
    station.run("rename --run a --to c")
    assert station.readouts("c") == second and station.json("check")["ok"]


def test_a_foreign_or_newer_database_is_refused_untouched(station):
    station.database.write_text("board,challenge\n" * 100)
    assert "not a pufstation database" in station.refused(f"collect --run a {SMALL}")
    station.database.unlink()
    station.sql("CREATE TABLE runs (note)")
    assert "not a pufstation database" in station.refused(f"collect --run a {SMALL}")
    station.database.unlink()
    station.run(f"collect --run a {SMALL}")
    station.sql("PRAGMA user_version = 999")
    for command in ["runs", f"collect --run b {SMALL}", "check", "daemon"]:
        assert "upgrade" in station.refused(command)


def test_common_flags_may_stand_anywhere_and_slips_get_a_suggestion(station):
    station.run(f"collect --run a {SMALL}")
    assert station.run("analyze --json quality --run a").stdout.startswith("{")
    assert "did you mean quality?" in station.refused("analyze qualty --run a")


def test_a_challenge_file_of_another_length_names_the_flag_that_fits(station):
    (station.folder / "c.txt").write_text("0101\n0110\n")
    assert "--bits 4" in station.refused(
        "collect --run a --boards model:1 --puf br --challenges file:c.txt"
    )


@pytest.mark.parametrize(("bits", "count"), [(16, 3), (4, 5), (6, 30), (8, 10), (64, 1000)])
def test_the_distance_that_a_refusal_suggests_can_be_met(station, bits, count):
    collect = f"collect --boards model:1 --puf br --bits {bits} --challenges random:{count}"
    suggested = station.refused(f"{collect} --run r --min-distance {bits}").split()[-1]
    for seed in range(4):
        station.run(f"{collect} --run r{seed} --seed {seed} --min-distance {suggested}")
