import io
import json
import pickle
import zipfile

import numpy as np
import pytest
from driver import DATA

PYPUF = DATA / "pypuf"
EXPECTED = json.loads((PYPUF / "expected.json").read_text())["files"]


def stored(station, run):
    """(challenges [N, bits], responses [boards, delays, rounds, N, bits]), from the database."""
    station.run(f"export --run {run} --format npz --out stored.npz --force")
    with np.load(station.folder / "stored.npz") as data:
        return tuple(
            np.unpackbits(data[f"{field}s"], axis=-1)[..., : data[f"{field}_bits"]]
            for field in ("challenge", "response")
        )


def save_run(path, challenges, responses, save=np.savez, **more):
    arrays = {
        "challenges": np.packbits(challenges, axis=-1),
        "responses": np.packbits(responses, axis=-1),
        "challenge_bits": challenges.shape[-1],
        "response_bits": responses.shape[-1],
        "delays": [0],
    }
    save(path, **{**arrays, **more})


def random_bits(*shape):
    return np.random.default_rng(sum(shape)).integers(0, 2, shape, dtype=np.uint8)


@pytest.mark.parametrize("name", EXPECTED)
def test_pypuf_reference_files_import_bit_for_bit(station, name):
    result = station.json("import --run r", PYPUF / name)
    assert result["simulated"] is None and result["origin"] == "imported, of unknown origin"
    challenges, responses = stored(station, "r")
    assert responses.sum() == EXPECTED[name]["minus_ones_in_responses"]
    assert challenges.sum() == EXPECTED[name]["minus_ones_in_challenges"]
    assert "".join(map(str, challenges[-1])) == EXPECTED[name]["last_challenge"]
    np.testing.assert_allclose(
        1 - 2 * responses[0, 0].mean(axis=1).T, EXPECTED[name]["bias"], atol=1e-9
    )


@pytest.mark.parametrize("dtype", ["i1", ">i4", "<i8", "<f2", ">f4", "<f8"])
@pytest.mark.parametrize("order", "CF")
def test_pypuf_files_of_any_type_and_order(station, dtype, order):
    challenges, responses = random_bits(21, 37), random_bits(21, 3, 2)
    np.savez_compressed(
        station.folder / "a.npz",
        challenges=np.array(1 - 2 * challenges.astype(int), dtype, order=order),
        responses=np.array(1 - 2 * responses.astype(int), dtype, order=order),
    )
    station.run("import --run r a.npz")
    found = stored(station, "r")
    assert np.array_equal(found[0], challenges)
    assert np.array_equal(found[1][0, 0], responses.transpose(2, 0, 1))


def test_boards_in_separate_files_are_matched_by_challenge(station):
    challenges, responses = random_bits(50, 32), random_bits(50, 1)
    np.savez(station.folder / "a.npz", challenges=challenges, information=responses.astype(bool))
    rows = [f"{''.join(map(str, c))};{r[0]}" for c, r in zip(challenges, responses, strict=True)]
    (station.folder / "b.csv").write_text("\n".join(["Challenge;Response", *reversed(rows)]))
    assert station.json("import --run r a.npz b.csv")["serials"] == ["a", "b"]
    assert np.array_equal(stored(station, "r")[1][:, 0, 0], [responses, responses])


def test_an_npz_run_keeps_its_delays_serials_and_marks(station):
    challenges, responses = random_bits(9, 13), random_bits(2, 3, 2, 9, 5)
    marks = {"serials": ["x", "板"], "simulated": [False, True], "delays": [7, 2, 4]}
    save_run(station.folder / "a.npz", challenges, responses, np.savez_compressed, **marks)
    result = station.json("import --run r a.npz")
    assert (result["delays"], result["serials"]) == ([2, 4, 7], ["x", "板"])
    assert result["origin"] == "imported, partly simulated"
    assert np.array_equal(stored(station, "r")[1], responses[:, [1, 2, 0]])


def test_arrays_need_their_axes_named(station):
    cube = random_bits(3, 4, 16)
    np.save(station.folder / "cube.npy", cube)
    np.save(station.folder / "bytes.npy", np.packbits(cube[0], axis=-1))
    assert "--axes" in station.refused("import --run r cube.npy")
    assert "--rows" in station.refused("import --run r bytes.npy")
    assert "--response-encoding bytes" in station.refused("import --run r bytes.npy --rows rounds")
    station.run("import --run cube cube.npy --axes rounds,boards,bits")
    assert np.array_equal(stored(station, "cube")[1][:, 0, :, 0], cube.transpose(1, 0, 2))
    station.run("import --run bytes bytes.npy --rows rounds --response-encoding bytes")
    assert np.array_equal(stored(station, "bytes")[1][0, 0, :, 0], cube[0])


def test_challenges_and_responses_in_separate_arrays(station):
    challenges, responses = random_bits(6, 20), random_bits(3, 6)
    np.save(station.folder / "c.npy", challenges)
    np.save(station.folder / "r.npy", responses)
    station.run("import --run r r.npy --challenges c.npy --rows boards")
    found = stored(station, "r")
    assert np.array_equal(found[0], challenges)
    assert np.array_equal(found[1][:, 0, 0, :, 0], responses)


def test_collect_reads_its_challenges_with_the_same_reader(station):
    (station.folder / "c.csv").write_text("\ufeffChallenge\r\n0xDEAD_BEEF\r\n0x00000001\r\n")
    station.run("collect --run r --boards model:1 --puf arbiter --bits 32 --challenges file:c.csv")
    assert station.sql("SELECT challenge FROM challenges") == [("DEADBEEF",), ("00000001",)]
    line = station.refused("collect --run s --boards model:1 --puf arbiter --challenges file:c.csv")
    assert "line 2" in line and "32 bits, not 64" in line


def test_pickles_are_refused(station):
    ragged = np.array([[1], [1, -1]], dtype=object)
    np.save(station.folder / "a.npy", ragged)
    np.savez(station.folder / "b.npz", challenges=ragged, information=[1, 1])
    (station.folder / "c.pkl").write_bytes(pickle.dumps([1]))
    for name in ("a.npy", "b.npz", "c.pkl"):
        assert "pickle" in station.refused("import --run r --rows challenges", name)


def test_an_archive_that_expands_hugely_is_refused(station):
    np.savez_compressed(
        station.folder / "a.npz", challenges=np.ones((1100, 65536), "i1"), information=np.ones(1100)
    )
    assert "expand" in station.refused("import --run r a.npz")


def test_a_header_that_promises_more_than_there_is_is_refused(station):
    header = io.BytesIO()
    shape = {"descr": "|i1", "fortran_order": False, "shape": (10**9, 64)}
    np.lib.format.write_array_header_1_0(header, shape)
    with zipfile.ZipFile(station.folder / "a.npz", "w") as archive:
        archive.writestr("challenges.npy", header.getvalue())
        archive.writestr("information.npy", header.getvalue())
    assert "(1000000000, 64)" in station.refused("import --run r a.npz")


def test_averaged_responses_are_not_rounded_unasked(station):
    np.savez(station.folder / "a.npz", challenges=[[1, -1], [-1, 1]], information=[0.6, -0.2])
    assert "--response-encoding signs" in station.refused("import --run r a.npz")
    station.run("import --run r a.npz --response-encoding signs")
    assert stored(station, "r")[1].ravel().tolist() == [0, 1]


def test_damage_at_the_end_of_a_streamed_run_stores_nothing(station):
    path = station.folder / "a.npz"
    responses = random_bits(4, 1, 1, 2000, 64)
    save_run(path, random_bits(2000, 8), responses)
    station.run("import --run whole a.npz")
    content = bytearray(path.read_bytes())
    content[content.index(np.packbits(responses[-1, 0, 0, -1]).tobytes())] ^= 1
    path.write_bytes(content)
    assert "damaged" in station.refused("import --run damaged a.npz")


def test_a_damaged_row_is_named_and_nothing_is_stored(station):
    (station.folder / "good.csv").write_text("challenge,response\n0110,1\n1110,0\n")
    (station.folder / "bad.csv").write_text("challenge,response\n0110,1\n\n11?0,0\n")
    assert "bad.csv, line 4" in station.refused("import --run r good.csv bad.csv")
    assert not station.database.exists()


@pytest.mark.parametrize(
    ("names", "flags", "ones", "inter", "intra"),
    [
        (["new_nano_2.npy"], "--rows rounds", 161217 / 409600, None, 0.000752),
        (["res25C.dat"], "--rows boards", 471 / 960, 0.496336, None),
        (["CRPdataset.csv"], "", 1801 / 4000, None, None),
        (["cy62256nll_A_1.txt", "cy62256nll_B_1.txt"], "--rows parts", 0.521560, 0.388985, None),
        (
            ["cy62256nll_A_1.txt", "cy62256nll_B_1.txt"],
            "--rows challenges",
            0.521560,
            0.388985,
            None,
        ),
    ],
)
def test_field_files_give_their_known_figures(
    station, field_data, names, flags, ones, inter, intra
):
    station.run(f"import --run r {flags}", *(field_data / name for name in names))
    quality = station.json("analyze quality --run r")
    found = (quality["ones"], quality["inter_distance"], quality["intra_distance"])
    assert found == pytest.approx((ones, inter, intra), abs=1e-6)


def test_real_sram_repacked_as_an_npz_run(station, field_data):
    bits = np.load(field_data / "new_nano_2.npy").astype(np.uint8)
    save_run(station.folder / "a.npz", np.zeros((1, 0), np.uint8), bits.reshape(1, 1, 50, 1, 8192))
    station.run("import --run r a.npz")
    quality = station.json("analyze quality --run r")
    assert (quality["ones"], quality["intra_distance"]) == pytest.approx(
        (0.393596, 0.000752), abs=1e-6
    )


def test_a_console_log_is_refused(station, field_data):
    for flags in ("", "--rows rounds"):
        assert "log" in station.refused(
            f"import --run r {flags}", field_data / "plpuf_test_app2_1.txt"
        )
