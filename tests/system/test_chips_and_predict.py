def errors_of(result):
    return {predictor["name"]: predictor["error"] for predictor in result["predictors"]}


def test_colliding_chips_show_despite_an_ideal_mean_distance(station, field_data):
    station.run("import --run a --rows boards", field_data / "res25C.dat")
    result = station.json("analyze chips --run a")
    assert result["distinct_chips"] == 13
    lines = (field_data / "res25C.dat").read_text().split()
    for line, chip in zip(lines, result["per_board"], strict=True):
        assert chip["flagged"] or lines.count(line) == 1


def test_a_sound_fleet_is_not_flagged_and_gray_codes_are_easier_to_predict(station):
    common = "collect --boards model:40 --puf hbn --votes 1 --seed 1"
    station.run(f"{common} --run random --challenges random:400")
    station.run(f"{common} --run gray --challenges gray:400 --gray-restart 10")
    for kind in ("random", "gray"):
        assert station.json(f"analyze chips --run {kind}")["flagged_boards"] == 0
    on_random, on_gray = (
        station.json(f"analyze predict --run {kind}") for kind in ("random", "gray")
    )
    assert errors_of(on_gray)["both"] < errors_of(on_random)["both"] - 0.05
    assert on_random["cloning_error"] < errors_of(on_random)["both"] < 0.5
    assert "simulated" in station.run("analyze predict --run gray").stdout


def test_a_design_is_learned_beside_its_i2o1(station):
    design = "--boards model:2 --puf arbiter --xor 2 --noise 0"
    station.run(f"collect --run pairs {design} --challenges random:10000")
    station.run(f"collect --run flips {design} --challenges flip:100")
    result = station.json("analyze predict --run pairs --flips flips")
    assert errors_of(result)["logistic_regression"] < 0.03
    assert result["mean_i2o1"] == station.json("analyze bitflip --run flips")["mean_i2o1"]
