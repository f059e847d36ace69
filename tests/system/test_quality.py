import numpy as np
import pytest

COLLECT = "collect --boards model:5 --puf hbn --challenges random:30 --votes 9 --seed 1"


def import_bits(station, bits):
    """`bits` is [boards, rounds, challenges, positions]."""
    np.savez(
        station.folder / "run.npz",
        challenges=np.arange(bits.shape[2], dtype=np.uint8)[:, None],
        responses=np.packbits(bits[:, None].astype(np.uint8), axis=-1),
        challenge_bits=8,
        response_bits=bits.shape[3],
        delays=[0],
    )
    station.run("import --run data run.npz")
    return station.json("analyze quality --run data")


def test_figures_agree_with_numpy(station):
    random = np.random.default_rng(1)
    bits = (random.random((6, 1, 50, 37)) < 0.3) ^ (random.random((6, 3, 50, 37)) < 0.1)
    reference = bits.sum(axis=1) >= 2
    inter = [(reference[i] != reference[j]).mean() for i in range(6) for j in range(i)]
    intra = [(bits[:, i] != bits[:, j]).mean() for i in range(3) for j in range(i)]
    stable = bits.all(axis=1) | ~bits.any(axis=1)
    result = import_bits(station, bits)
    assert result["ones"] == pytest.approx(bits.mean())
    assert result["inter_distance"] == pytest.approx(np.mean(inter))
    assert result["min_inter_distance"] == pytest.approx(min(inter))
    assert result["intra_distance"] == pytest.approx(np.mean(intra))
    assert result["bit_aliasing"] == pytest.approx(reference.mean(axis=(0, 1)))
    assert result["bit_stability"] == pytest.approx(stable.mean(axis=(0, 1)))
    assert result["single_evaluation_error"] is None


def test_real_sram_gives_its_published_figures(station, field_data):
    result = import_bits(station, np.load(field_data / "new_nano_2.npy")[None, :, None, :])
    assert result["ones"] == 161217 / 409600
    assert result["intra_distance"] == pytest.approx(0.000752, abs=5e-7)
    assert result["stable_bits"] == 1 - 66 / 8192
    assert result["inter_distance"] is None


def test_outvoted_bits_give_the_error_of_one_evaluation(station):
    station.run(f"{COLLECT} --run room")
    ((outvoted,),) = station.sql("SELECT avg(outvoted) FROM readouts")
    result = station.json("analyze quality --run room")
    assert result["single_evaluation_error"] == pytest.approx(outvoted / (9 * 256))
    assert result["single_evaluation_error"] > result["voted_error"] > 0


def test_drift_grows_with_temperature(station):
    station.run(f"{COLLECT} --run room --delays 7-9")
    drifts = []
    for celsius in (25, 55, 125):
        station.run(f"{COLLECT} --run at{celsius} --temperature {celsius}")
        result = station.json(f"analyze quality --run at{celsius} --against room")
        drifts.append([board["drift"] for board in result["per_board"]])
        assert result["against"]["max_drift"] == max(drifts[-1])
    assert (np.diff(drifts, axis=0) > 0).all()
    assert "Drift from run room" in station.run("analyze quality --run at55 --against room").stdout


def test_drift_needs_the_same_challenges_puf_and_delay(station):
    station.run(f"{COLLECT} --run room")
    for name, flags, advice in (
        ("seed", "--puf hbn --seed 2", "--seed"),
        ("puf", "--puf arbiter --seed 1", "another PUF"),
        ("delay", "--puf hbn --seed 1 --delays 9", "delay 9"),
    ):
        station.run(f"collect --run {name} --boards model:5 --challenges random:30 {flags}")
        assert advice in station.refused(f"analyze quality --run {name} --against room")


def test_drift_matches_challenges_in_any_order(station):
    rows = {"room": ["0110,11", "0111,00", "1000,10"], "hot": ["1000,10", "0110,01"]}
    for name, lines in rows.items():
        text = "board,challenge,response\n" + "".join(f"A,{line}\n" for line in lines)
        (station.folder / name).write_text(text)
        station.run(f"import --run {name} {name}")
    for one, other in (("hot", "room"), ("room", "hot")):
        against = station.json(f"analyze quality --run {one} --against {other}")["against"]
        assert (against["challenges"], against["mean_drift"]) == (2, 0.25)
