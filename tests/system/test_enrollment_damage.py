"""Damaged enrollments are found, never used, and mended from a copy."""

import pytest
from enrolled import SMALL, challenges_left, column, copy_of


def test_damaged_pairs_are_found_and_accuse_nobody(station):
    station.run(f"enroll --boards model:1 {SMALL}")
    station.sql("UPDATE enrollment_pairs SET responses = zeroblob(length(responses))")
    assert station.json("check", status=1)["damaged_enrollments"] == ["SIM-0001"]
    attempt = station.json("authenticate --boards model:1", status=1)
    assert column(attempt, "verdict") == ["unusable pairs"]


@pytest.mark.parametrize(
    "damage",
    ["responses = zeroblob(length(responses))", "spent = 0", "spent = count", "id = ~id"],
)
def test_damaged_pairs_do_not_spread_and_a_copy_mends_them(station, damage):
    station.run(f"enroll --boards model:1 {SMALL}")
    good = copy_of(station, "good")
    station.run("authenticate --boards model:1")
    left = challenges_left(station)
    station.sql(f"UPDATE enrollment_pairs SET {damage}")
    assert station.json("check", status=1)["damaged_enrollments"] == ["SIM-0001"]
    assert "damaged" in station.run("authenticate --boards model:1", status=1).stderr
    assert "damaged" in good.run("merge", station.database, status=1).stderr
    assert challenges_left(good) == [60]

    station.run("merge", good.database)
    station.run("check")
    assert challenges_left(station) == left
    station.run("authenticate --boards model:1")


@pytest.mark.parametrize(
    ("damage", "command"),
    [
        ("enrollments SET state = 0", "authenticate"),
        ("enrollments SET state = 1", "identify"),
        ("enrollments SET signature = randomblob(128)", "identify"),
        ("enrollments SET voted_error = 0.2", "authenticate"),
        ("enrollment_surveys SET responses = randomblob(length(responses))", "authenticate"),
        ("enrollment_schemes SET response_bits = 0", "authenticate"),
        ("enrollment_schemes SET response_bits = 0", "identify"),
    ],
)
def test_a_damaged_record_is_reported_and_never_used(station, damage, command):
    station.run(f"enroll --boards model:2 {SMALL}")
    station.run("revoke SIM-0002")
    good = copy_of(station, "good")
    station.sql(f"UPDATE {damage}")
    for done in (
        station.run(f"{command} --boards model:2", status=1),
        station.run("check", status=1),
        good.run("merge", station.database, status=1),
    ):
        assert "is damaged; restore a copy" in done.stderr
