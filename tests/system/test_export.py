import csv
import resource
import signal
import subprocess

import numpy as np
import pytest
from driver import ROOT

SWEEP = "collect --run s --boards model:2 --puf hbn --challenges random:7 --delays 3,8 --votes 3"
# With 3-bit challenges some must repeat.
SHORT = "collect --run s --boards model:3 --puf arbiter --bits 3 --challenges random:21 --rounds 3"
PYPUF_PYTHON = ROOT / "build" / "venv" / "bin" / "python"


def without_counts(station, run):
    return [row[:-1] for row in station.readouts(run)]


def files_in(folder):
    return {path for path in folder.rglob("*") if not path.name.startswith("pufstation.db")}


@pytest.mark.parametrize("collect", [SWEEP, SHORT])
@pytest.mark.parametrize("flags", ["npz", "csv", "csv --hex"])
def test_npz_and_csv_read_back_identical(station, collect, flags):
    station.run(collect)
    station.run(f"export --run s --out file --format {flags}")
    assert station.json("import --run back file")["simulated"] is True
    assert without_counts(station, "back") == without_counts(station, "s")


def test_with_hex_no_value_is_a_number_to_a_spreadsheet(station):
    station.run("collect --run s --boards model:1 --puf hbn --bits 37 --challenges random:9")
    station.run("export --run s --format csv --hex --out file")
    rows = [line.split(",") for line in (station.folder / "file").read_text().splitlines()[1:]]
    assert {(cell[:2], len(cell)) for row in rows for cell in row[1:3]} == {("0b", 39)}
    station.run("import --run back file")
    assert without_counts(station, "back") == without_counts(station, "s")


def test_npz_has_the_documented_arrays(station):
    station.run(SWEEP)
    station.run("export --run s --format npz --out s.npz")
    with np.load(station.folder / "s.npz") as data:
        assert data["responses"].shape == (2, 2, 2, 7, 32) and data["challenges"].shape == (7, 32)
        assert (data["challenge_bits"].shape, data["response_bits"]) == ((), 256)
        assert data["simulated"].tolist() == [True, True] and data["delays"].tolist() == [3, 8]
        for board, delay, number, round_, challenge, response in without_counts(station, "s"):
            place = (data["serials"].tolist().index(board), int(delay == 8), round_ - 1, number - 1)
            assert data["responses"][place].tobytes() == bytes.fromhex(response)
            assert data["challenges"][number - 1].tobytes() == bytes.fromhex(challenge)


def test_pypuf_files_hold_one_delay_as_signs(station):
    station.run(SWEEP)
    assert "--delay" in station.refused("export --run s --format pypuf --out out")
    files = station.json("export --run s --format pypuf --out out --delay 8")["files"]
    assert len(files) == 2 and all(name.endswith("-simulated.npz") for name in files)
    with np.load(files[0]) as data:
        assert data["information"].shape == (7, 256, 2) and data["challenges"].dtype == np.int8
        assert set(np.unique(data["information"])) == {-1, 1}
    assert station.json("import --run back", *files)["simulated"] is True
    at_8 = [(row[0], *row[2:]) for row in without_counts(station, "s") if row[1] == 8]
    assert [(row[0], *row[2:]) for row in without_counts(station, "back")] == at_8


@pytest.mark.skipif(not PYPUF_PYTHON.exists(), reason="scripts/setup installs pypuf")
def test_the_real_pypuf_loads_an_export(station):
    station.run("collect --run s --boards model:1 --puf arbiter --challenges random:300")
    [file] = station.json("export --run s --format pypuf --out out")["files"]
    script = (
        "import sys, pypuf.io, pypuf.metrics\n"
        "crps = pypuf.io.ChallengeResponseSet.load(sys.argv[1])\n"
        "print(len(crps), crps.challenge_length, pypuf.metrics.bias_data(crps.responses).mean())"
    )
    output = subprocess.check_output([PYPUF_PYTHON, "-c", script, file], text=True).split()
    ones = np.mean([int(row[5]) for row in station.readouts("s")])
    assert list(map(float, output)) == pytest.approx([300, 64, 1 - 2 * ones])


def test_nist_is_one_symbol_a_byte(station):
    (station.folder / "a.csv").write_text("board,response\nx,11100001\ny,00001111\n")
    station.run("import --run r a.csv")
    station.run("export --run r --format nist --out bits --board y")
    station.run("export --run r --format nist --out nibbles --symbol-bits 4")
    assert list((station.folder / "bits").read_bytes()) == [0, 0, 0, 0, 1, 1, 1, 1]
    assert list((station.folder / "nibbles").read_bytes()) == [14, 1, 0, 15]


def test_names_stay_text_and_inside_the_folder(station):
    names = ["=HYPERLINK(1)", "+1", "@x", "../../up", "/etc/x", "..", "a,b"]
    with (station.folder / "in.csv").open("w") as file:
        csv.writer(file).writerows(
            [("board", "challenge", "response"), *((n, "01", 1) for n in names)]
        )
    station.run("import --run r in.csv")
    before = files_in(station.folder)
    station.run("export --run r --format pypuf --out deep/er")
    made = {path for path in files_in(station.folder) - before if path.is_file()}
    assert len(made) == len(names) and {path.parent for path in made} == {
        station.folder / "deep/er"
    }
    station.run("export --run r --format csv --out out.csv")
    with (station.folder / "out.csv").open() as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)
    assert station.json("import --run back out.csv")["serials"] == names


@pytest.mark.parametrize("kind", ["npz", "csv", "nist", "pypuf"])
def test_nothing_is_overwritten_unasked(station, kind):
    station.run(SHORT)
    command = f"export --run s --format {kind} --out out"
    last = station.folder / station.json(command)["files"][-1]
    last.write_text("mine")
    assert "--force" in station.refused(command)
    assert last.read_text() == "mine"
    station.run(command, "--force")
    assert last.read_bytes() != b"mine" and last.stat().st_mode & 0o077 == 0


def test_the_database_is_never_replaced(station):
    station.run(SHORT)
    assert "database" in station.refused("export --run s --format csv --out pufstation.db --force")


@pytest.mark.parametrize("kind", ["npz", "csv", "nist", "pypuf"])
def test_a_failed_export_leaves_no_file(station, kind):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    station.run(
        "collect --run s --boards model:2 --puf arbiter --challenges random:30000 --votes 1"
    )
    command = f"export --run s --format {kind} --out new/out"
    assert "could not be written" in station.refused(command, status=1, preexec_fn=limit_file_size)
    assert files_in(station.folder) == set()
