"""analyze bitflip, study and reproduce bitflip-tables, against pypuf and the paper."""

import csv
import json
import math

import numpy as np
import pytest
from driver import DATA

EXPECTED = json.loads((DATA / "pypuf" / "expected.json").read_text())
FLIP_FILE = DATA / "pypuf" / "flips_xor4_n64.npz"


def import_signs(station, challenges, responses, run="imported"):
    path = station.folder / f"{run}.npz"
    np.savez(path, challenges=challenges, information=responses)
    station.run(f"import --run {run}", path)


def analyzed(station, options, run="measured"):
    station.run(f"collect --run {run} --seed 1 {options}")
    return station.json(f"analyze bitflip --run {run}")


def test_a_pypuf_file_gives_pypufs_scores_in_any_order(station):
    expected = EXPECTED["files"][FLIP_FILE.name]
    station.run("import --run ordered", FLIP_FILE)
    result = station.json("analyze bitflip --run ordered")
    assert result["mean_flip_probability"] == pytest.approx(expected["S"], abs=1e-12)
    assert result["per_board"][0]["i2o1"] == pytest.approx(expected["i2o1"], abs=1e-12)
    assert result["total_influence"] == pytest.approx(expected["sum_S"], abs=1e-9)

    stored = np.load(FLIP_FILE)
    order = np.random.default_rng(1).permutation(len(stored["challenges"]))
    import_signs(station, stored["challenges"][order], stored["information"][order])
    shuffled = station.json("analyze bitflip --run imported")
    for key in ("mean_flip_probability", "mean_i2o1", "mean_i2o1_interval"):
        assert shuffled[key] == result[key]


def test_fleet_scores_follow_from_the_boards(station):
    result = analyzed(station, "--boards model:30 --puf ff-arbiter --challenges flip:200")
    each = np.array([board["flip_probability"] for board in result["per_board"]])
    assert result["mean_i2o1"] == pytest.approx(np.abs(each - 0.5).mean())
    assert result["a2o1"] == pytest.approx(np.abs(each.mean(axis=0) - 0.5).mean())
    for key, percent in {"minimum": 0, "p10": 10, "median": 50, "p90": 90}.items():
        found = [position[key] for position in result["per_position"]]
        assert found == pytest.approx(np.percentile(each, percent, axis=0))
    assert result["loop_starts"] == [6, 14, 21, 28, 35, 42, 49, 56]
    assert result["simulated"] is True


def test_positions_without_pairs_are_null(station):
    station.run("collect --run few --boards model:2 --puf br --challenges counter:16")
    done = station.run("analyze bitflip --run few --json")
    result = json.loads(done.stdout)
    assert "60 of 64 positions" in done.stderr
    assert [value is None for value in result["mean_flip_probability"]] == [True] * 60 + [False] * 4
    assert result["mean_i2o1"] is result["a2o1"] is result["per_board"][0]["i2o1"] is None
    assert "nan" not in station.run("analyze bitflip --run few").stdout


@pytest.mark.parametrize(
    "design, challenges",
    [
        ("--puf arbiter --xor 3", "flip:300"),
        ("--puf br --bits 21", "flip:300"),
        ("--puf ff-arbiter --xor 2 --loops 3:20,9:30/4", "flip:100"),
        ("--puf interpose --xor 2 --upper-xor 2 --bits 37", "flip3:100"),
        ("--puf ro", "flip:300"),
        ("--puf hbn --bits 32", "flip:4"),
    ],
)
def test_a_study_equals_collecting_and_analysing(station, design, challenges):
    shared = f"{design} --challenges {challenges} --fleet-seed 5"
    stored = analyzed(station, f"{shared} --boards model:3 --noise 0 --rounds 1")
    studied = station.json(f"study {shared} --instances 3 --threads 1")
    keys = stored.keys() & studied.keys()
    assert keys > {"mean_i2o1", "mean_i2o1_interval", "per_board", "multiple_flips", "simulated"}
    assert {key: studied[key] for key in keys} == {key: stored[key] for key in keys}
    assert studied["mean_i2o1"] > 0


def test_a_sweep_is_a_study_of_each_value_and_stores_nothing(station):
    size = "--puf arbiter --instances 20 --base-challenges 2000"
    points = station.json(f"study {size} --sweep xor=1-2,4")["points"]
    assert [point["value"] for point in points] == [1, 2, 4]
    assert points[0]["mean_i2o1"] > points[1]["mean_i2o1"] > points[2]["mean_i2o1"]
    assert points[2]["per_board"] == station.json(f"study {size} --xor 4")["per_board"]
    assert "4-XOR Arbiter" in station.run(f"study {size} --sweep xor=4").stdout
    assert not station.database.exists()


@pytest.mark.parametrize("design", ["arbiter", "arbiter --xor 4", "br", "br --xor 4", "ff-arbiter"])
def test_the_correction_recovers_the_noise_free_score(station, design):
    shared = f"--puf {design} --challenges flip:4000"
    truth = station.json(f"study {shared} --instances 10")["mean_i2o1"]
    noisy = analyzed(station, f"{shared} --boards model:10 --votes 1 --noise 1.5")
    flattery = truth - noisy["mean_i2o1"]
    assert flattery > 0.004
    assert noisy["corrected"]["mean_i2o1"] == pytest.approx(truth, abs=flattery / 3)


def test_threshold_noise_is_recognised_in_imported_data(station):
    shared = "--puf arbiter --challenges flip:3000"
    truth = station.json(f"study {shared} --instances 1")["mean_i2o1"]
    station.run(f"collect --run noisy {shared} --seed 1 --boards model:1 --votes 1 --noise 2")
    station.run("export --run noisy --format npz --out noisy.npz")
    station.run("import --run anonymous noisy.npz")
    result = station.json("analyze bitflip --run anonymous")
    assert result["corrected"]["noise_model"] == "threshold"
    assert abs(result["corrected"]["mean_i2o1"] - truth) < abs(result["mean_i2o1"] - truth) / 2


def test_an_hbn_is_scored_at_each_delay_and_for_each_output_bit(station):
    result = analyzed(station, "--boards model:2 --puf hbn --challenges flip:3 --delays 2,5,8")
    spread = [delay["flip_probability"] for delay in result["delays"]]
    assert spread[0] < spread[1] < spread[2] < 0.5
    assert result["delay"] == 8
    at_five = station.json("analyze bitflip --run measured --delay 5")
    assert at_five["mean_i2o1"] == result["delays"][1]["mean_i2o1"]
    bits = [bit["flip_probability"] for bit in at_five["per_output_bit"]]
    assert len(bits) == 256
    assert np.mean(bits) == pytest.approx(spread[1])
    assert "Output bits" in station.run("analyze bitflip --run measured").stdout


def test_two_flips_move_a_ring_as_the_closed_form_says(station):
    multiple = station.json("study --puf br --challenges flip2:500")["multiple_flips"]
    expected = 2 / math.pi * math.asin(math.sqrt(2 / 65))
    assert multiple["flipped_bits"] == 2
    assert multiple["flip_probability"] == pytest.approx(expected, abs=0.004)


def test_the_ten_instance_columns_match_the_paper(station):
    with (DATA / "bitflip-tables.csv").open() as stream:
        rows = [row for row in csv.DictReader(stream) if row["instances"] == "10"]
    published = {(row["family"], int(row["size"])): float(row["i2o1"]) for row in rows}
    result = station.json("reproduce bitflip-tables --instances 10")
    computed = {(row["family"], row["size"]): row["i2o1"] for row in result["rows"]}
    assert len(computed) == 50
    assert computed == pytest.approx(published, abs=0.00001)


def test_tables_of_other_sizes_equal_numpys(station):
    raw = np.frombuffer(np.random.RandomState(1).bytes(77 * 64), dtype=np.uint8)
    signs = 2.0 * (raw & 1).reshape(77, 64) - 1
    flipped = signs * np.vstack([np.ones(64), 1 - 2 * np.eye(64)])[:, None, :]
    command = "reproduce bitflip-tables --family xor_bistable_ring --base-challenges 77"
    for row in station.json(f"{command} --instances 3")["rows"]:
        scores = []
        for instance in range(3):
            generator = np.random.default_rng(1000 * (row["size"] - 1) + instance)
            weights = generator.standard_normal((row["size"], 65))
            responses = np.sign(flipped @ weights[:, :64].T + weights[:, 64]).prod(axis=2)
            scores.append(np.abs((responses[1:] != responses[0]).mean(axis=1) - 0.5))
        assert row["i2o1"] == pytest.approx(np.mean(scores), abs=1e-12)
    assert "1,000 instances" in station.run(command).stdout


def test_a_run_without_flip_pairs_is_refused(station):
    station.run("collect --run plain --boards model:1 --puf br --challenges random:500")
    assert "flip:1000" in station.refused("analyze bitflip --run plain")


@pytest.mark.parametrize(
    "options, cause",
    [
        ("", "--puf"),
        ("--puf arbiter --sweep colour=1-3", "colour"),
        ("--puf arbiter --sweep xor", "NAME=VALUES"),
        ("--puf arbiter --sweep xor=0-3", "--xor"),
        ("--puf arbiter --sweep loops=1-3", "--loops"),
        ("--puf arbiter --delay 3", "--delay"),
        ("--puf arbiter --challenges random:10", "flip:BASES"),
        ("--puf arbiter --challenges flip:10 --base-challenges 10", "only one"),
        ("--puf arbiter --challenges flip:99999999", "take fewer"),
        ("--puf arbiter --bits 8192 --instances 100000", "--instances"),
        ("--puf ff-arbiter --loops 9:3", "forward"),
        ("--puf ff-arbiter --loops 1/2", "--xor"),
        ("--puf ro --bits 15", "even"),
    ],
)
def test_a_mistaken_study_is_refused(station, options, cause):
    assert cause in station.refused(f"study {options}")


def test_the_corrected_score_has_its_own_floor_and_reaches_the_report(station):
    """Sixteen chains are all but ideal, so whatever the correction leaves is its floor."""
    study = "study --puf arbiter --xor 16 --instances 20 --base-challenges 300 --votes 1 --noise"
    for noise in (1, 2):
        result = station.json(f"{study} {noise}")
        corrected = result["corrected"]
        assert corrected["mean_i2o1_ideal"] > 1.2 * result["mean_i2o1_ideal"]
        assert corrected["mean_i2o1"] == pytest.approx(corrected["mean_i2o1_ideal"], rel=0.2)
    assert "says little" in station.run(f"{study} 2").stderr

    station.run("collect --run r --boards model:3 --puf br --challenges flip:100 --votes 1")
    score = station.json("analyze bitflip --run r")["corrected"]["mean_i2o1"]
    assert f"{score:.4f}" in station.json("report --run r --out r.html")["verdict"][0]
