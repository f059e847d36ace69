"""`selftest` and `calibrate`, on simulated chips with planted faults."""

import pytest
from driver import Station
from emulation import inside, json_objects, script

ARBITER = "--puf arbiter --challenges random:4000 --votes 1 --rounds 1 --seed 1"


def verdicts(board):
    return {(check["puf"], check["name"]): check["verdict"] for check in board["checks"]}


def share_of_ones(station, run):
    """For each board."""
    query = "SELECT avg(response NOT IN ('0', '00')) FROM readouts WHERE run = ? GROUP BY board"
    return [share for (share,) in station.sql(query, run)]


def test_healthy_boards_pass_every_check(station):
    result = station.json(inside("--count 2", "selftest"))
    assert result["passed"] and result["simulated"]
    for board in result["per_board"]:
        found = verdicts(board)
        assert set(found.values()) == {"pass"}
        assert {(None, "link"), ("hbn", "fixed points"), ("br", "settling")} <= found.keys()
        noise = [delay["noise"] for delay in board["delays"]]
        assert len(noise) == 20 and noise[0] < 0.01 and noise[-1] > 0.35
    assert not station.database.exists()


def test_a_lossy_link_and_a_busy_board_fail_alone(station):
    options = "--count 3 --stage 2:overrun=2000 --stage 3:busy"
    good, lossy, busy = station.json(inside(options, "selftest"), status=1)["per_board"]
    assert good["verdict"] == "pass"
    assert [key for key, verdict in verdicts(lossy).items() if verdict != "pass"] == [
        (None, "link")
    ]
    assert verdicts(busy) == {(None, "identity"): "fail"}
    assert "stop the program" in busy["checks"][0]["advice"]


@pytest.mark.parametrize(
    ("fault", "check"), [("--skew 100", "stuck bits"), ("--noise 100", "noise")]
)
def test_a_planted_fault_fails_its_check(station, fault, check):
    result = station.json(f"selftest --boards model:1 --puf arbiter {fault}", status=1)
    assert verdicts(result["per_board"][0])["arbiter", check] == "fail"


def test_the_selftests_advice_to_calibrate_cures_a_skew(station):
    lines = "$P selftest --json; $P calibrate --json; $P selftest --json"
    before, _, after = json_objects(script(station, "--skew 10", lines).stdout)
    (warning,) = [c for c in before["per_board"][0]["checks"] if c["verdict"] != "pass"]
    assert warning["name"] == "bias" and "calibrate" in warning["advice"]
    assert after["per_board"][0]["verdict"] == "pass"


@pytest.mark.parametrize("boards", ["model:3", "verilator:3"])
def test_calibration_is_applied_by_later_runs_and_not_by_earlier_ones(station, boards):
    fleet = f"--boards {boards} --skew 10"
    station.run(f"collect --run before {fleet} {ARBITER}")
    stored = station.readouts("before")
    result = station.json(f"calibrate {fleet}")
    station.run(f"collect --run after {fleet} {ARBITER}")
    assert all(share < 0.25 for share in share_of_ones(station, "before"))
    assert share_of_ones(station, "after") == pytest.approx([0.5] * 3, abs=0.04)
    assert station.readouts("before") == stored

    steps = [[chain["steps"] for chain in board["chains"]] for board in result["per_board"]]
    query = (
        "SELECT tuning FROM run_boards JOIN runs ON runs.id = run_id WHERE name = ? ORDER BY serial"
    )
    assert [list(memoryview(t).cast("b")) for (t,) in station.sql(query, "after")] == steps
    assert not any(tuning for (tuning,) in station.sql(query, "before"))


@pytest.mark.parametrize("skew", [-9, 3, 12])
def test_the_steps_found_are_the_planted_skew(station, skew):
    """A step is half a stage deviation, and odd and even chains are skewed opposite ways."""

    def steps(planted):
        result = station.json(f"calibrate --boards model:6 --noise 0 --skew {planted}")
        return [chain["steps"] for board in result["per_board"] for chain in board["chains"]]

    moved = [with_skew - own for with_skew, own in zip(steps(skew), steps(0), strict=True)]
    assert moved == pytest.approx([-2 * skew, 2 * skew] * 24, abs=1)


def test_calibration_belongs_to_one_image(station):
    station.run("calibrate --boards model:1 --skew 10")
    station.run(f"collect --run r --boards verilator:1 --skew 10 {ARBITER}")
    assert share_of_ones(station, "r")[0] < 0.25


def test_calibration_belongs_to_one_chip(station):
    station.run("calibrate --boards model:2 --skew 10")
    others = "--boards model:2 --skew 10 --fleet-seed 2"
    refusal = station.refused(f"collect --run r {others} {ARBITER}", status=1)
    assert "not the chip that was calibrated" in refusal and "SIM-0002" in refusal

    enrolled = station.json(f"enroll {others} --puf arbiter", status=1)["per_board"]
    assert [board["verdict"] for board in enrolled] == ["needs calibrating"] * 2
    for board in station.json(f"selftest {others} --puf arbiter", status=None)["per_board"]:
        assert verdicts(board)["arbiter", "bias"] != "pass"

    station.run(f"calibrate {others} --xor 1")
    assert [len(steps) for (steps,) in station.sql("SELECT steps FROM tunings")] == [1, 1]
    station.run(f"collect --run r {others} {ARBITER}")
    assert share_of_ones(station, "r") == pytest.approx([0.5] * 2, abs=0.04)


def test_a_calibrated_chip_is_still_itself_when_hot_and_noisy(station):
    station.run("calibrate --boards model:40 --skew 10")
    station.run(
        f"collect --run r --boards model:40 --skew 10 --temperature 125 --noise 2 {ARBITER}"
    )
    assert share_of_ones(station, "r") == pytest.approx([0.5] * 40, abs=0.1)


def test_a_tray_keeps_its_calibration_under_a_suffix(station):
    lines = f"$P calibrate --xor 1; $P collect --run r {ARBITER} --suffix=-A"
    script(station, "--skew 10 --count 2 --stage all:blank-serial", lines)
    assert share_of_ones(station, "r") == pytest.approx([0.5] * 2, abs=0.04)


def test_of_two_calibrations_a_merge_keeps_the_later(station):
    earlier = Station(station.folder / "earlier")
    earlier.run("calibrate --boards model:1 --xor 1")
    earlier.sql("UPDATE tunings SET created_at = '2020-01-01T00:00:00Z'")
    station.run("calibrate --boards model:1 --xor 1 --skew 10")
    later = station.sql("SELECT * FROM tunings")
    station.run("merge", earlier.database)
    earlier.run("merge", station.database)
    assert station.sql("SELECT * FROM tunings") == earlier.sql("SELECT * FROM tunings") == later

    namesake = Station(station.folder / "namesake")
    namesake.run("calibrate --boards model:1 --xor 1 --fleet-seed 2")
    namesake.sql("UPDATE tunings SET created_at = '2999-01-01T00:00:00Z'")
    station.run("merge", namesake.database)
    assert station.sql("SELECT * FROM tunings") == later


def test_a_damaged_calibration_is_found_never_used_and_made_again(station):
    fleet = "--boards model:1 --skew 10"
    station.run(f"calibrate {fleet} --xor 1")
    station.sql("UPDATE tunings SET steps = x'01'")
    assert "calibration of SIM-0001" in station.run("check", status=1).stderr
    assert "damaged" in station.refused(f"collect --run r {fleet} {ARBITER}", status=1)
    assert "damaged" in station.run(f"enroll {fleet} --puf arbiter", status=1).stderr
    station.run(f"calibrate {fleet} --xor 1")
    assert station.json("check")["ok"]

    station.sql("UPDATE tunings SET image = 'another'")
    assert "dropped" in station.run("check --repair").stderr
    station.run("merge pufstation.db --db copy.db")


def test_a_skew_out_of_reach_fails_with_the_nearest_steps(station):
    result = station.json("calibrate --boards model:1 --skew 200 --xor 2", status=1)
    chains = result["per_board"][0]["chains"]
    assert [(chain["steps"], chain["balanced"]) for chain in chains] == [(-31, False), (31, False)]


def test_boards_without_the_puf_are_refused(station):
    assert "holds no" in station.refused(inside("--wiring self", "calibrate"))
    assert "holds no" in station.refused(inside("", "selftest --puf interpose"))
    assert "no image" in station.refused(inside("--puf ff-arbiter", "boards"))
