"""The entropy commands, against NumPy and sources whose answers are known."""

import json

import numpy as np
import pytest
from driver import DATA, Station
from entropy_numpy import entropy_rate


def h(p):
    return -p * np.log2(p) - (1 - p) * np.log2(1 - p)


def store(station, bits, name="r", delays=(0,)):
    """`bits` is [boards, delays, rounds, challenges, positions]."""
    challenges = np.random.default_rng(0).integers(0, 256, (bits.shape[3], 8), dtype=np.uint8)
    np.savez(
        station.folder / f"{name}.npz",
        challenges=challenges,
        responses=np.packbits(bits, axis=-1),
        challenge_bits=64,
        response_bits=bits.shape[-1],
        delays=list(delays),
    )
    station.run(f"import --run {name} {name}.npz")


def biased(boards, challenges, width, ones=0.5, seed=1):
    return np.random.default_rng(seed).random((boards, 1, 1, challenges, width)) < ones


def sweep(boards, taps):
    """Two rounds at each (share of ones, flip probability) of `taps`."""
    delays = []
    for seed, (ones, flips) in enumerate(taps):
        first = biased(boards, 100, 64, ones, seed)
        second = first ^ biased(boards, 100, 64, flips, 100 + seed)
        delays.append(np.concatenate([first, second], axis=2))
    return np.concatenate(delays, axis=1)


def test_estimate_gives_the_reference_values(station):
    reference = json.loads((DATA / "entropy" / "estimators.json").read_text())
    for case in reference["cases"][::5]:
        np.savetxt(station.folder / "s.txt", case["samples"], "%d")
        bits = station.json(f"estimate --symbol-bits {case['symbol_bits']} s.txt")["bits"]
        assert bits == pytest.approx(case["bits"], rel=2e-8, abs=2e-8)


def test_estimate_refuses_a_symbol_that_is_too_wide(station):
    (station.folder / "s.txt").write_text("1\n4\n")
    assert "2" in station.refused("estimate --symbol-bits 2 s.txt")
    assert "undefined" in station.run("estimate --symbol-bits 3 s.txt").stdout


@pytest.mark.parametrize("width, challenges", [(1, 5003), (37, 211), (256, 2700)])
def test_plug_in_agrees_with_numpy_on_the_majority_of_rounds(station, width, challenges):
    rounds = np.concatenate([biased(33, challenges, width, 0.4, seed) for seed in range(3)], axis=2)
    store(station, rounds)
    reference = np.packbits(rounds[:, 0].sum(axis=1) >= 2, axis=-1)
    for order in (1, 3, 7):
        result = station.json(f"analyze entropy --run r --estimator mle --order {order}")
        assert result["bits"] == pytest.approx(entropy_rate(reference, width, order), abs=1e-9)
        first_order = result["first_order"]["bits"]
        assert first_order == pytest.approx(entropy_rate(reference, width, 1), abs=1e-9)


def test_the_default_is_cdm_at_order_10_whatever_the_threads(station):
    store(station, biased(218, 200, 64, ones=0.32))
    result = station.json("analyze entropy --run r --threads 1")
    assert result == station.json("analyze entropy --run r --threads 2")
    assert (result["estimator"], result["order"]) == ("cdm_dber", 10)
    assert result["normalized_bits"] == pytest.approx(64 * h(0.32), abs=0.2)
    assert h(result["cloning_error"]) == pytest.approx(result["entropy_rate"])
    assert result["first_order"]["fair_bits"] == pytest.approx(254.371 / 4, abs=0.001)
    assert result["min_entropy_per_bit"] == pytest.approx(-np.log2(0.68), abs=0.005)
    assert result["usable_responses"]["linear_fall"] is None
    assert [point["symbol_bits"] for point in result["by_symbol_size"]] == list(range(1, 13))
    text = station.run("analyze entropy --run r").stdout
    assert "H(1,1)" in text and "H(10,1)" in text and "upper bounds" in text


def test_few_boards_get_no_confident_figure(station):
    store(station, biased(3, 100, 64, ones=0.3))
    result = station.json("analyze entropy --run r")
    assert result["cloning_error"] is None
    assert result["entropy_rate_interval"]["low"] < h(0.3) < result["entropy_rate_interval"]["high"]
    named = station.json("analyze entropy --run r --order 10 --estimator mle")
    assert named["bits"] > 0 and named["normalized_bits"] is None
    assert "No cloning error is given" in station.run("analyze entropy --run r").stdout


def holds(interval, figure):
    return interval["low"] <= figure <= interval["high"]


def is_called_lower(result):
    return any("true entropy rate is lower" in caution for caution in result["cautions"])


def test_a_rate_above_one_lies_in_its_interval_and_is_called_noise(station):
    station.run("collect --run t --boards model:3 --puf ff-arbiter --challenges flip:30 --seed 1")
    result = station.json("analyze entropy --run t")
    assert result["entropy_rate"] > 1.05
    assert holds(result["entropy_rate_interval"], result["entropy_rate"])
    assert "cannot truly exceed 1." in station.run("analyze entropy --run t").stdout
    verdict = station.json("report --run t --out page.html")["verdict"][0]
    assert f"about {result['entropy_rate']:.2f}" in verdict
    assert all(caution in verdict for caution in result["cautions"])
    assert "see the cautions above" in (station.folder / "page.html").read_text()


def test_copied_chips_behind_a_high_rate_reach_the_verdict(station):
    pair = biased(1, 1, 512)
    copies = np.concatenate([pair, ~pair, biased(1, 1, 512, seed=2)]).repeat([13, 13, 4], axis=0)
    store(station, copies)
    result = station.json("analyze entropy --run r")
    assert result["entropy_rate"] > 0.95 and is_called_lower(result)
    verdict = station.json("report --run r --out page.html")["verdict"][0]
    assert "true entropy rate is lower" in verdict and "analyze chips" in verdict
    assert "30 boards hold only 3 distinct chips" in verdict

    store(station, copies.repeat(2, axis=1).repeat(2, axis=2), "sweep", delays=(1, 2))
    assert is_called_lower(station.json("analyze delay --run sweep"))


@pytest.mark.parametrize("boards", [2, 3, 8, 40, 218])
def test_sound_fleets_are_not_called_dependent(station, boards):
    station.run(
        f"collect --run hbn --boards model:{boards} --puf hbn --challenges random:10 --votes 1"
        " --seed 1"
    )
    runs = ["hbn"]
    for challenges, width in [(1, 16), (1, 256), (12, 1), (10, 4), (60, 37)]:
        runs.append(f"fair-{challenges}-{width}")
        store(station, biased(boards, challenges, width), runs[-1])
    for run in runs:
        result = station.json(f"analyze entropy --run {run}")
        assert not is_called_lower(result)
        for row in (result, result["first_order"]):
            if row["entropy_rate_interval"]:
                assert holds(row["entropy_rate_interval"], row["entropy_rate"])


def test_delay_agrees_with_entropy_on_cautions_and_limits(station):
    station.run(
        "collect --run s --boards model:12 --puf hbn --challenges random:40 --delays 1,5,8"
        " --votes 9 --seed 1"
    )
    result = station.json("analyze delay --run s")
    assert result["cautions"] == station.json("analyze entropy --run s --delay 5")["cautions"]
    assert any("cannot truly exceed H(1,1)" in caution for caution in result["cautions"])
    for point in result["delays"]:
        for name in ("entropy_rate", "net_rate", "voted_error", "cloning_error"):
            if point[name] is not None:
                assert holds(point[f"{name}_interval"], point[name])
    first = result["delays"][0]
    assert first["entropy_rate_interval"]["low"] == 0
    assert -3 * first["correction_cost"] < first["net_rate_interval"]["low"] < 0


def test_one_symbol_is_singular(station):
    store(station, biased(12, 1, 1))
    assert "only 1 symbol a board" in station.json("analyze entropy --run r")["cautions"][0]


def test_mistakes_are_refused(station):
    store(station, biased(1, 20, 8), "one")
    store(station, biased(12, 20, 8).repeat(2, axis=1), "once", delays=(3, 4))
    assert "at least two" in station.refused("analyze entropy --run one")
    assert "--delay" in station.refused("analyze entropy --run once")
    assert "product" in station.refused(
        "analyze entropy --run once --delay 3 --order 9 --bits-per-response 2"
    )
    assert "--rounds 2" in station.refused("analyze delay --run once")
    assert "no delays" in station.refused("analyze delay --run one")
    assert "at least two" in station.refused("tune-delay --boards model:1")
    assert "no delay to tune" in station.refused("tune-delay --boards model:4 --puf arbiter")


def test_delay_weighs_entropy_against_noise(station):
    bits = sweep(40, [(0.1, 0.001), (0.4, 0.01), (0.5, 0.1)])
    store(station, bits, delays=(2, 5, 9))
    store(station, bits[:, :2], "short", delays=(2, 5))
    result = station.json("analyze delay --run r --beside short")
    assert (result["best_delay"], result["tied_delays"], result["best_at_edge"]) == (5, [], False)
    for index, point in enumerate(result["delays"]):
        error = (bits[:, index, 0] != bits[:, index, 1]).mean()
        assert point["voted_error"] == pytest.approx(error)
        assert point["net_rate"] == pytest.approx(point["entropy_rate"] - h(error))
        assert h(point["cloning_error"]) == pytest.approx(point["net_rate"])
    assert result["beside"][0]["best_at_edge"]
    assert "edge of the sweep" in station.run("analyze delay --run r --beside short").stdout
    blind = station.json("analyze delay --run r --estimator pml_known")
    assert blind["best_delay"] is None and blind["delays"][0]["bits"] > 0


def test_convergence_and_the_planner_agree_on_fair_bits(station):
    store(station, biased(200, 64, 128))
    curves = station.json("analyze convergence --run r --order 4")["curves"]
    assert len(curves) == 8
    plan = station.json("plan-boards --symbol-bits 4 --bias 0.15 --estimator mle")["plans"][0]
    for point in curves[0]["points"]:
        if abs(point["boards"] - plan["boards_needed"]) > 8:
            is_close = 4 - 4 * point["raw_rate"] < 0.15
            assert is_close == (point["boards"] > plan["boards_needed"])
    assert "Settles at" in station.run("analyze convergence --run r --estimator jvhw").stdout
    assert "Boards needed" in station.run("plan-boards --symbol-bits 3").stdout


def test_tuning_two_boards_finds_the_peak_beyond_the_sweep_and_stores_it(station):
    tune = "tune-delay --boards model:2 --challenges 20 --seed 1"
    collect = "collect --boards model:1 --puf hbn --challenges random:1 --run"
    result = station.json(f"{tune} --delays 3-5 --dry-run")
    assert result["sweep"]["best_at_edge"] and not result["best_at_edge"]
    assert result["best_delay"] in (8, 9) and result["simulated"] and not result["stored"]

    noisy = station.json(f"{tune} --votes 1 --noise 10")
    assert noisy["stored"] and noisy["best_delay"] < 8
    assert station.json(f"{collect} after")["delays"] == [noisy["best_delay"]]


def test_stations_that_each_tuned_can_merge_and_damage_to_the_choice_is_found(station):
    other = Station(station.folder / "other")
    for place, fleet_seed in ((station, 1), (other, 2)):
        place.run(f"tune-delay --boards model:2 --delays 7-9 --votes 9 --fleet-seed {fleet_seed}")
    assert station.json("merge", other.database)["runs_added"] == 2
    station.sql("UPDATE best_delays SET delay = delay + 1")
    assert "best delay" in station.run("check", status=1).stderr


def test_tuning_works_through_a_daemon_on_verilator_boards(station):
    with station.daemon():
        result = station.json(
            "tune-delay --boards verilator:2 --delays 6-10 --challenges 10 --seed 1"
        )
    assert result["stored"] and result["simulated"] and result["best_delay"] in (8, 9)


def test_the_papers_experiment_can_be_run_twice(station):
    result = station.json("reproduce entropy-rate --size tiny --chips 218 --challenges 10")
    model = {row["figure"]: row["model"] for row in result["comparisons"]}
    assert result["simulated"] and result["best_delay"] in (8, 9)
    assert model["net_rate"] == pytest.approx(0.862, abs=0.03)
    assert model["gray_entropy_rate"] < model["entropy_rate"] - 0.05
    text = station.run("reproduce entropy-rate --size tiny --chips 10").stdout
    assert "fitted" in text and "simulated" in text
    names = {run["name"] for run in station.json("runs")["runs"]}
    assert names == {"paper-random", "paper-gray", "paper-2-random", "paper-2-gray"}
