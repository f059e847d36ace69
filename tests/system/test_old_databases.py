"""What any version stored opens, whole, in this one. As a script, this adds a database."""

import gzip
import hashlib
import json
import re
import tempfile

import pytest
from driver import DATA, Station

FOLDER = DATA / "databases"


def contents_of(station):
    """Only what later versions must keep, so that they are free to add to it."""
    runs = {}
    for run in station.json("runs")["runs"]:
        delay = f"--delay {run['delays'][-1]}" if run["delays"] != [0] else ""
        quality = station.json(f"analyze quality {delay} --run", run["name"])
        runs[run["name"]] = {
            **{key: run[key] for key in ["boards", "readouts", "complete", "simulated", "tags"]},
            "ones": round(quality["ones"], 12),
            "sha256": hashlib.sha256(repr(station.readouts(run["name"])).encode()).hexdigest(),
        }
    enrollments = [
        {key: board[key] for key in ["serial", "state", "challenges_left"]}
        for board in station.json("enrollments")["enrollments"]
    ]
    return {
        "runs": runs,
        "enrollments": enrollments,
        "events": len(station.json("history")["events"]),
    }


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.db.gz")), ids=lambda path: path.name)
def test_it_opens_whole_and_merges(station, path):
    expected = json.loads(path.with_name(path.name.replace(".db.gz", ".json")).read_text())
    station.database.write_bytes(gzip.decompress(path.read_bytes()))
    assert station.json("check")["ok"]
    assert contents_of(station) == expected
    merged = Station(station.folder / "merged")
    merged.run("merge", station.database)
    assert contents_of(merged) == expected


def schema_version(station):
    return re.search(r"schema (\d+)", station.run("--version").stdout)[1]


def test_todays_schema_has_its_database(station):
    assert (FOLDER / f"schema-{schema_version(station)}.db.gz").exists()


def add_todays_database(station):
    common = "--boards model:3 --seed 1 --votes 9"
    station.run(
        f"collect --run sweep {common} --puf hbn --challenges random:20 --delays 7-8 --tag a"
    )
    station.run("calibrate --boards model:3 --skew 3")
    station.run(f"collect --run unfinished {common} --puf arbiter --skew 3 --challenges flip:2")
    station.sql("DELETE FROM readout_blocks WHERE rowid = (SELECT max(rowid) FROM readout_blocks)")
    (station.folder / "lab.csv").write_text("challenge,response\n0011,101\n0101,011\n")
    station.run("import --run imported lab.csv")
    station.run("enroll --boards model:2 --puf hbn --challenges random:40")
    station.run("authenticate --boards model:2")
    station.run("revoke SIM-0002")
    stem = FOLDER / f"schema-{schema_version(station)}"
    with stem.with_suffix(".db.gz").open("xb") as file:
        file.write(gzip.compress(station.database.read_bytes(), mtime=0))
    stem.with_suffix(".json").write_text(json.dumps(contents_of(station), indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        add_todays_database(Station(folder))
