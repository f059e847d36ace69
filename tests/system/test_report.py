import base64
import csv
import io
import os
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest


class Page(HTMLParser):
    """A report's tags, text and downloads."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.downloads = set(), "", {}
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        values = dict(attributes)
        for name in ("href", "xlink:href", "src"):
            assert values.get(name, "#").startswith(("#", "data:")), "it needs another file"
        assert not any(name.startswith("on") for name in values)
        if "download" in values:
            self.downloads[values["download"]] = base64.b64decode(values["href"].split(",")[1])

    def handle_data(self, data):
        self.text += data

    def figures(self):
        return {name.removesuffix(".svg") for name in self.downloads if name.endswith(".svg")}

    def numbers(self, figure):
        return list(csv.DictReader(io.StringIO(self.downloads[f"{figure}.csv"].decode())))

    def words(self, figure):
        return "".join(ElementTree.fromstring(self.downloads[f"{figure}.svg"]).itertext())


def report(station, flags, *arguments):
    station.run(f"report {flags}", *arguments, "--out", "page.html", "--force")
    return Page(station.folder / "page.html")


def test_flip_figures_hold_the_numbers_of_the_analysis(station):
    station.run("collect --run r --boards model:9 --puf ff-arbiter --loops 2 --challenges flip:50")
    page = report(station, "--run r --figures figures")
    scores = station.json("analyze bitflip --run r")
    each = np.array([board["flip_probability"] for board in scores["per_board"]])
    boxes = page.numbers("flip-probability-boxes")
    for column, percentile in [("p10", 10), ("flip_probability", 50), ("p90", 90)]:
        drawn = [float(row[column]) for row in boxes]
        assert drawn == pytest.approx(np.percentile(each, percentile, axis=0))
    descending = sorted((board["i2o1"] for board in scores["per_board"]), reverse=True)
    assert [float(row["i2o1"]) for row in page.numbers("i2o1")] == descending
    assert f"Mean I2O1 is {scores['mean_i2o1']:.4f}" in page.text
    cloning_error = station.json("analyze entropy --run r")["cloning_error"]
    assert ("cloning error of" in page.text) == (cloning_error is not None)
    assert "loop start" in page.words("flip-probability")
    for figure in page.figures():
        assert "simulated" in page.words(figure)
        assert {row["origin"] for row in page.numbers(figure)} == {"simulated"}
        assert page.downloads[f"{figure}.pdf"].startswith(b"%PDF")
    saved = {path.name: path.read_bytes() for path in (station.folder / "figures").iterdir()}
    assert saved == page.downloads


def test_two_sweeps_share_the_delay_figures(station):
    sweep = "--boards model:12 --puf hbn --delays 4,8,16 --votes 3 --seed 1"
    station.run(f"collect --run one {sweep} --challenges random:40")
    station.run(f"collect --run two {sweep} --challenges gray:40")
    page = report(station, "--run one --run two")
    analysis = station.json("analyze delay --run one")
    rows = page.numbers("delay-net-rate")
    assert {row["series"] for row in rows} == {"one: random challenges", "two: Gray challenges"}
    assert [float(row["net_rate"]) for row in rows[:3]] == [
        at["net_rate"] for at in analysis["delays"]
    ]
    assert f"best delay: {analysis['best_delay']}" in page.words("delay-voted-error")
    assert f"at delay {analysis['best_delay']}." in page.text and "fitted" in page.text
    assert page.figures() >= {"distances-1", "bit-aliasing-2", "chip-entropy-1", "convergence-1"}


def test_a_study_is_reported_without_a_database(station):
    flags = "--puf arbiter --sweep xor=1-3 --instances 5 --base-challenges 200"
    drawn = [
        row for row in report(station, flags).numbers("scores") if row["series"] == "mean I2O1"
    ]
    points = station.json(f"study {flags}")["points"]
    assert [float(row["score"]) for row in drawn] == [point["mean_i2o1"] for point in points]
    assert not station.database.exists()


def test_what_the_data_cannot_support_is_left_out_with_its_reason(station):
    (station.folder / "a.txt").write_text("01100101\n")
    station.run("import --run r a.txt")
    result = station.json("report --run r --out page.html")
    assert result["simulated"] is None
    assert "cloning" not in result["verdict"][0]
    assert [figure["name"] for figure in result["figures"]] == ["bit-aliasing"]
    assert {"Bit flips", "Entropy"} <= {omitted["topic"] for omitted in result["omitted"]}
    page = Page(station.folder / "page.html")
    assert "of unknown origin" in page.words("bit-aliasing")
    assert all(omitted["reason"] in page.text for omitted in result["omitted"])


@pytest.mark.parametrize("shape", [(2, 1, 1, 1), (1, 2, 1, 3), (9, 2, 64, 1), (9, 2, 64, 2000)])
def test_dead_boards_are_drawn_too(station, shape):
    np.save(station.folder / "a.npy", np.zeros(shape, bool))
    station.run("import --run r a.npy --axes boards,rounds,challenges,bits")
    first = report(station, "--run r").numbers("distances")[0]
    assert (float(first["distance"]), float(first["share"])) == pytest.approx((0, 1), abs=0.005)


def test_names_and_tags_stay_text(station):
    marker = station.folder / "ran"
    names = [
        "<script>alert(1)</script>",
        "`touch $RAN`",
        '"; system("touch $RAN"); "',
        "=a_b^{c}@d\\",
        "&#x3c;b\nsystem 'touch $RAN'",
    ]
    with (station.folder / "a.csv").open("w") as file:
        rows = [
            (name, f"{c:02b}", (c + i) % 3 % 2) for i, name in enumerate(names) for c in range(4)
        ]
        csv.writer(file).writerows([("board", "challenge", "response"), *rows])
    run, tag = "</title><i>", "<img src=x onerror=alert(1)>"
    station.run("import a.csv --run", run, "--tag", tag)
    station.run("report --out page.html --run", run, env={"RAN": str(marker)})
    page = Page(station.folder / "page.html")
    assert not marker.exists() and not page.tags & {"script", "img", "i"}
    assert run in page.text and tag in page.text
    assert all(name in page.words("flip-probability") for name in names[:4])
    assert not any(row["series"].startswith("=") for row in page.numbers("flip-probability"))


def test_mistakes_leave_no_page(station):
    station.run("collect --run r --boards model:2 --puf arbiter --challenges random:100")
    assert "--run" in station.refused("report --out page.html")
    assert "nope" in station.refused("report --run r --run nope --out page.html")
    assert "--sweep" in station.refused("report --run r --sweep xor=1-2 --out page.html")
    assert "--delay" in station.refused("report --run r --delay 3 --out page.html")
    assert "--bits-per" in station.refused("report --run r --bits-per-response 9 --out page.html")
    no_programs = {"PATH": os.devnull}
    assert "gnuplot" in station.refused("report --run r --out page.html", status=1, env=no_programs)
    assert not (station.folder / "page.html").exists()
    (station.folder / "page.html").write_text("mine")
    assert "--force" in station.refused("report --run r --out page.html")
