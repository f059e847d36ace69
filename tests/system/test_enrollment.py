"""Enrolling, authenticating and identifying boards at one station."""

import json
import re

import pytest
from checksums import checksum_values
from driver import PROGRAM, wait_until
from enrolled import SMALL, challenges_left, column


def swap_serials(station, one, other):
    for old, new in ((one, "spare"), (other, one), ("spare", other)):
        station.sql("UPDATE enrollments SET serial = ? WHERE serial = ?", new, old)


def test_218_boards_are_told_from_their_namesakes_and_from_each_other(station):
    fleet = "--boards model:218"
    enrolled = station.json(f"enroll {fleet} --puf hbn --challenges random:12")
    assert column(enrolled, "enrolled") == [True] * 218
    assert (enrolled["yield"], enrolled["delay"], enrolled["min_distance"]) == (1, 8, 40)

    genuine = station.json(f"authenticate {fleet}")
    assert column(genuine, "accepted") == [True] * 218
    assert max(column(genuine, "false_accept_rate")) <= 2**-64
    assert max(column(genuine, "false_reject_rate")) <= 1e-6
    assert genuine["simulated"] and not genuine["impostors"][0]["conservative"]
    others = station.json(f"authenticate {fleet} --fleet-seed 2", status=1)
    assert column(others, "verdict") == ["rejected"] * 218
    assert column(station.json(f"identify {fleet} --fleet-seed 2"), "match") == [None] * 218

    serials = column(enrolled, "serial")
    assert column(station.json(f"identify {fleet} --temperature 85"), "match") == serials
    swap_serials(station, serials[4], serials[200])
    found = station.json(f"identify {fleet}")
    swapped = {b["serial"]: b["match"] for b in found["per_board"] if b["verdict"] != "as labelled"}
    assert swapped == {serials[4]: serials[200], serials[200]: serials[4]}


def test_verilator_boards_over_emulated_usb(station):
    def on_usb(command, fleet_seed=1, status=0):
        emulate = f"emulate --count 3 --fleet-seed {fleet_seed} --"
        line = [PROGRAM, *command.split(), "--json"]
        return json.loads(station.run(emulate, *line, status=status).stdout)

    enrolled = on_usb("enroll --puf hbn --challenges random:40 --votes 5")
    assert enrolled["simulated"] and enrolled["boards_enrolled"] == 3
    assert column(on_usb("authenticate"), "accepted") == [True] * 3
    assert column(on_usb("authenticate", 2, status=1), "verdict") == ["rejected"] * 3
    first, second, third = column(enrolled, "serial")
    assert column(on_usb("identify"), "match") == [first, second, third]
    swap_serials(station, first, third)
    assert column(on_usb("identify"), "verdict") == ["swapped", "as labelled", "swapped"]


@pytest.mark.parametrize("puf", ["arbiter", "arbiter --xor 2", "br", "ro"])
@pytest.mark.parametrize("boards", [1, 5])
def test_one_bit_pufs_and_small_fleets(station, puf, boards):
    fleet = f"--boards model:{boards}"
    station.run(f"enroll {fleet} --puf {puf} --challenges random:5000")
    text = station.run(f"authenticate {fleet}").stdout
    assert "conservative" in text and "trained model" in text and "simulated" in text
    others = station.json(f"authenticate {fleet} --fleet-seed 2", status=1)
    assert column(others, "verdict") == ["rejected"] * boards
    assert station.json(f"identify {fleet}")["boards_matched"] == boards


def test_calibrated_arbiter_chips_are_found_under_other_serials(station):
    fleet = "--boards model:4 --skew 12"
    enroll = f"enroll {fleet} --puf arbiter --challenges random:3000"
    assert station.json(enroll, status=1)["boards_enrolled"] == 0
    station.run(f"calibrate {fleet}")
    station.run(enroll)
    station.sql("DELETE FROM tunings")
    station.run(f"authenticate {fleet}")
    station.sql("UPDATE enrollments SET serial = 'old ' || serial")
    found = station.json(f"identify {fleet}")
    assert column(found, "match") == [f"old {serial}" for serial in column(found, "serial")]


def test_rates_out_of_reach_are_refused_with_those_that_are_not(station):
    station.run("enroll --boards model:6 --puf arbiter --bits 24")
    done = station.run("authenticate --boards model:6", status=1)
    assert challenges_left(station) == [16384] * 6
    reachable = re.search(r"--false-accept [\d^-]+", done.stderr).group()
    station.run(f"authenticate --boards model:6 {reachable}")


def test_refused_look_alikes_still_count_as_impostors(station):
    enrolled = station.json(f"enroll --boards model:6 {SMALL} --delays 3", status=1)
    assert column(enrolled, "verdict") == ["enrolled"] + ["duplicate"] * 5
    attempt = station.json("authenticate --boards model:1 --fleet-seed 2", status=1)
    assert attempt["impostors"][0]["chips"] == 6
    assert column(attempt, "verdict") == ["rates unattainable"]


def test_limits_are_the_users_to_set(station):
    noisy = f"enroll --boards model:2 {SMALL} --noise 8"
    assert column(station.json(noisy, status=1), "verdict") == ["noisy"] * 2
    station.run(f"{noisy} --max-voted-error 0.3")


def test_the_stored_best_delay_and_the_conditions_are_kept(station):
    image = station.json(f"enroll --boards model:1 {SMALL}")["image"]
    checksum = checksum_values(image.encode(), b"hbn", 9)
    station.sql("INSERT INTO best_delays VALUES (?, 'hbn', 9, ?, 'sweep', '')", image, checksum)
    station.run(f"enroll --boards model:2 {SMALL} --temperature 30 --voltage 1.2 --tag tray=2")
    first, second = station.json("enrollments")["enrollments"]
    assert (first["delay"], first["temperature"]) == (8, None)
    assert [second[key] for key in ("delay", "temperature", "voltage")] == [9, 30, 1.2]
    assert second["tags"] == ["tray=2"]
    station.run("authenticate --boards model:2")


def test_nothing_is_overwritten_unasked(station):
    station.run(f"enroll --boards model:2 {SMALL}")
    pairs = station.sql("SELECT * FROM enrollment_pairs")
    assert station.json(f"enroll --boards model:2 {SMALL}")["yield"] == 1
    station.run(f"enroll --boards model:2 {SMALL} --fleet-seed 2", status=1)
    station.run("enroll --boards model:2 --puf ro", status=1)
    assert station.sql("SELECT * FROM enrollment_pairs") == pairs
    station.run(f"enroll --boards model:2 {SMALL} --fleet-seed 2 --replace")
    station.run("authenticate --boards model:2 --fleet-seed 2")
    station.run("authenticate --boards model:2", status=1)


def test_a_killed_enrollment_is_finished_by_repeating_it(station):
    station.run(f"enroll --boards model:1 {SMALL}")
    command = f"enroll --boards model:300 {SMALL}"
    process = station.start(command, "--threads", 1)
    wait_until(lambda: station.sql("SELECT count(*) FROM enrollments")[0][0] > 1)
    process.kill()
    process.wait()
    assert set(column(station.json(command), "verdict")) == {"already enrolled", "enrolled"}
    assert challenges_left(station) == [60] * 300


def test_concurrent_attempts_share_no_challenge(station):
    station.run("enroll --boards model:1 --puf hbn --challenges random:100")
    started = [station.start("authenticate --boards model:1 --json") for _ in range(8)]
    boards = [json.loads(process.communicate()[0])["per_board"][0] for process in started]
    used = boards[0]["challenges_used"]
    left = sorted(board["challenges_left"] for board in boards)
    assert left == list(range(100 - 8 * used, 100, used))
    assert all(board["accepted"] for board in boards)


def test_challenges_run_out_and_only_the_enrolled_chip_gets_more(station):
    station.run("enroll --boards model:1 --puf hbn --challenges random:20")
    assert "few challenges" in station.run("authenticate --boards model:1").stderr
    refused = station.json("top-up --boards model:1 --fleet-seed 2", status=1)
    assert column(refused, "challenges_added") == [0]
    assert column(station.json("top-up --boards model:1 --challenges random:12"), "accepted")[0]
    for _ in range(2):
        station.run("authenticate --boards model:1")
    spent = station.json("authenticate --boards model:1", status=1)
    assert column(spent, "verdict") == ["out of challenges"]
    outcomes = [event["outcome"] for event in station.json("history")["events"]]
    assert outcomes == [
        *["enrolled", "challenged", "accepted", "challenged", "rejected"],
        *["challenged", "accepted", "added", *["challenged", "accepted"] * 2, "out of challenges"],
    ]


def test_a_board_halfway_through_an_upgrade_is_not_called_unknown(station):
    station.run(f"emulate --count 2 -- {PROGRAM} enroll {SMALL}")
    upgraded = f"emulate --count 2 --wiring self -- {PROGRAM}"
    station.run(f"{upgraded} enroll {SMALL} --wiring self --replace --boards usb:SIM-0001")
    assert column(station.json(f"{upgraded} identify"), "verdict") == ["as labelled", "other image"]


def test_a_top_up_far_from_the_enrollments_temperature_spends_nothing(station):
    station.run(f"enroll --boards model:1 {SMALL} --temperature 25")
    top_up = "top-up --boards model:1 --challenges random:10 --temperature"
    assert column(station.json(f"{top_up} 115", status=1), "verdict") == ["other temperature"]
    assert challenges_left(station) == [60]
    assert column(station.json(f"{top_up} 30"), "challenges_added") == [10]


def test_a_chip_is_known_as_itself_whatever_the_limit_for_duplicates(station):
    enroll = f"enroll --boards model:2 {SMALL} --duplicate-distance 0"
    station.run(enroll)
    assert column(station.json(enroll), "verdict") == ["already enrolled"] * 2


@pytest.mark.parametrize("boards", [3, 30])
def test_a_calibrated_chip_does_not_enroll_again_under_a_new_serial(station, boards):
    fleet = f"--boards model:{boards} --skew 3"
    enroll = f"enroll {fleet} --puf arbiter --xor 4 --challenges random:1000"
    station.run(f"calibrate {fleet} --xor 4")
    serials = column(station.json(enroll), "serial")
    station.sql("DELETE FROM tunings")
    station.sql("UPDATE enrollments SET serial = 'old-' || serial")
    assert column(station.json(f"identify {fleet}"), "match") == [f"old-{s}" for s in serials]
    station.run("revoke old-SIM-0002")
    assert column(station.json(enroll, status=1), "verdict") == ["duplicate"] * boards


def test_calibrating_an_enrolled_chip_does_not_make_it_another(station):
    fleet = "--boards model:3 --skew 3"
    enroll = f"enroll {fleet} --puf arbiter --xor 4 --challenges random:1000"
    station.run(enroll)
    station.run(f"calibrate {fleet} --xor 4")
    assert column(station.json(enroll), "verdict") == ["already enrolled"] * 3


def test_chips_that_answer_alike_are_not_named(station):
    done = station.run("enroll --boards model:1 --puf hbn --challenges random:30 --delays 2")
    assert "another chip would pass" in done.stderr
    found = station.json("identify --boards model:3 --fleet-seed 3", status=1)
    assert column(found, "match") == [None] * 3
    assert column(found, "verdict") == ["cannot tell"] * 3


def test_the_warning_counts_the_attempts_that_are_left(station):
    station.run("enroll --boards model:1 --puf hbn --challenges random:20")
    assert (
        "enough for 2 attempts; run 'top-up'" in station.run("authenticate --boards model:1").stderr
    )
    station.run("authenticate --boards model:1")
    assert "run 'enroll --replace'" in station.run("authenticate --boards model:1").stderr


def test_reasons_name_the_delay(station):
    enroll = f"enroll --boards model:1 {SMALL}"
    station.run(enroll)
    (kept,) = column(station.json(f"{enroll} --delays 9"), "reason")
    assert kept == "it is enrolled at delay 8; --replace changes that"
    (late,) = column(station.json(f"{enroll} --delays 18 --replace", status=1), "reason")
    assert "voted error" in late and "delay 18" in late


def test_secrets_stay_in_their_tables(station):
    shown = ""
    with station.daemon():
        for command in (f"enroll {SMALL}", "authenticate", "identify", "top-up"):
            done = station.run(f"{command} --boards model:2 --json")
            shown += done.stdout + done.stderr
        shown += "".join(
            station.run(f"{name} --json").stdout for name in ("enrollments", "history")
        )
    shown += (station.folder / "daemon.log").read_text()
    for (view,) in station.sql("SELECT name FROM sqlite_schema WHERE type = 'view'"):
        rows = station.sql(f"SELECT * FROM {view}")
        assert (view, len(rows)) == ("enrolled_boards", 2) or not rows
        assert not any(isinstance(cell, bytes) for row in rows for cell in row)
        shown += str(rows)
    for row in station.sql("SELECT challenges, responses FROM enrollment_pairs"):
        for secret in row:
            assert secret[:6].hex() not in shown.lower()
            assert f"{int.from_bytes(secret[:6], 'big'):048b}" not in shown
    assert station.json("runs")["runs"] == []


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("authenticate --boards model:1", "enroll"),
        ("identify --boards model:1", "enroll"),
        ("revoke SIM-0001", "--db"),
        ("enroll --boards model:1", "--puf"),
        ("enroll --boards model:1 --puf hbn --challenges gray:10", "random:COUNT"),
        ("enroll --boards model:1 --puf hbn --delays 7-9", "one tap"),
        ("enroll --boards model:1 --puf ro --challenges random:65000", "at most"),
        ("enroll --boards verilator:1 --puf ff-arbiter", "holds no"),
        ("authenticate --boards model:1 --false-accept 2", "2^-64"),
    ],
)
def test_mistakes_are_refused(station, command, advice):
    assert advice in station.refused(command)
