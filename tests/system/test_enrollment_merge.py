"""What is spent or revoked stays so, across stations and under any serial."""

import pytest
from driver import Station
from enrolled import SMALL, challenges_left, column, copy_of


def test_merge_revives_no_spent_challenge_and_no_revoked_board(station):
    station.run(f"enroll --boards model:3 {SMALL}")
    stale = copy_of(station, "stale")
    station.run("authenticate --boards model:3")
    station.run("revoke SIM-0002 SIM-0003 --reason lost")
    station.run(f"enroll --boards model:3 --shard 3/3 {SMALL} --replace")
    stale.run(f"enroll --boards model:3 --shard 2/3 {SMALL} --replace")  # unaware of the loss
    stale.run(f"enroll --boards model:4 --shard 4/4 {SMALL}")
    expected = [("SIM-0001", challenges_left(station)[0]), ("SIM-0003", 60), ("SIM-0004", 60)]

    other_way = copy_of(stale, "other-way")
    other_way.run("merge", station.database)
    assert station.json("merge", stale.database)["enrollments_added"] == 2
    assert station.json("merge", stale.database)["enrollments_added"] == 0
    for merged in (station, other_way):
        active = "SELECT serial, challenges_left FROM enrolled_boards WHERE state = 'active'"
        assert sorted(merged.sql(active)) == expected
        verdicts = column(merged.json("authenticate --boards model:4", status=1), "verdict")
        assert verdicts == ["accepted", "revoked", "accepted", "accepted"]


def test_merge_takes_one_chip_twice_but_not_two_chips_for_one(station):
    same, other = Station(station.folder / "same"), Station(station.folder / "other")
    for place, fleet_seed in ((station, 1), (same, 1), (other, 2)):
        place.run(f"enroll --boards model:1 {SMALL} --fleet-seed {fleet_seed}")
    assert "another chip" in station.refused("merge", other.database)
    station.run("merge", same.database)
    assert challenges_left(station) == [60]
    more_votes = Station(station.folder / "more-votes")
    more_votes.run("enroll --boards model:1 --puf hbn --challenges random:60 --votes 21")
    station.run("merge", more_votes.database)
    assert challenges_left(station) == [60]


def relabel(station, old, new):
    for table in ("enrollments", "enrollment_events"):
        station.sql(f"UPDATE {table} SET serial = ? WHERE serial = ?", new, old)


def active_serials(station):
    rows = station.sql("SELECT serial FROM enrolled_boards WHERE state = 'active' ORDER BY 1")
    return [serial for (serial,) in rows]


def test_a_revocation_follows_the_chip_under_any_name(station):
    other = Station(station.folder / "other")
    station.run(f"enroll --boards model:2 {SMALL}")
    other.run(f"enroll --boards model:3 {SMALL}")
    for number in "12":
        relabel(station, f"SIM-000{number}", f"OLD-{number}")
    station.run("revoke OLD-1 --reason stolen")
    other_way = copy_of(other, "other-way")
    assert "SIM-0002 and OLD-2 are one chip" in other_way.run("merge", station.database).stderr
    for _ in range(2):
        station.run("merge", other.database)

    for merged in (station, other_way):
        assert active_serials(merged) == ["OLD-2", "SIM-0002", "SIM-0003"]
        events = merged.json("history --serial SIM-0001")["events"]
        assert [event["action"] for event in events] == ["enroll", "revoke"]
        merged.run("revoke OLD-2")
        verdicts = column(merged.json("authenticate --boards model:3", status=1), "verdict")
        assert verdicts == ["revoked", "revoked", "accepted"]


def test_every_revocation_of_a_serial_reaches_another_station_and_none_comes_back(station):
    enroll = f"enroll --boards model:1 {SMALL} --replace"
    other = Station(station.folder / "other")
    other.run(enroll)
    relabel(other, "SIM-0001", "PORT")
    for fleet_seed in (1, 2):
        station.run(f"{enroll} --fleet-seed {fleet_seed}")
        station.run("revoke SIM-0001")
    other.run("merge", station.database)
    assert active_serials(other) == []

    station.run(enroll)
    station.run("merge", other.database)
    other.run("merge", station.database)
    assert active_serials(station) == active_serials(other) == ["SIM-0001"]


def test_revoking_again_ends_what_another_station_has_enrolled_since(station):
    enroll = f"enroll --boards model:1 {SMALL} --replace"
    station.run(enroll)
    station.run("revoke SIM-0001")
    other = copy_of(station, "other")
    other.run(enroll)
    station.run("revoke SIM-0001 --reason stolen")
    station.run("merge", other.database)
    assert active_serials(station) == []


def test_merge_keeps_the_later_enrollment_however_close_and_refuses_another_image(station):
    flags = "--puf br --challenges random:500 --votes 3"
    stations = [Station(station.folder / str(number)) for number in range(6)]
    for number, place in enumerate(stations):
        place.run(f"enroll --boards model:1 {flags} --tag {number}")
    station.run("merge", *(place.database for place in stations))
    enrollments = station.json("enrollments")["enrollments"]
    assert [row["tags"] for row in enrollments if row["state"] == "active"] == [["5"]]
    station.run(f"enroll --db rtl.db --boards verilator:1 {flags}")
    assert "image" in station.refused("merge rtl.db")


@pytest.mark.parametrize("is_revoked", [True, False])
def test_a_relabelled_chip_is_not_sent_what_it_spent_under_its_old_name(station, is_revoked):
    enroll = "enroll --puf ro --challenges random:30000 --boards model:1"
    station.run(enroll)
    for _ in range(4):
        station.run("authenticate --boards model:1")
    relabel(station, "SIM-0001", "OLD")
    if is_revoked:
        station.run("revoke OLD")
        station.run(f"{enroll} --replace")
    else:
        station.run(f"{enroll} --db other.db")
        station.run("enroll --puf ro --challenges random:1 --boards model:218 --db other.db")
        station.run("merge other.db")
    used = 0
    for _ in range(4):
        used += column(station.json("authenticate --boards model:1"), "challenges_used")[0]

    passed = {"OLD": set(), "SIM-0001": set()}
    for serial, spent, words in station.sql(
        "SELECT serial, spent, challenges FROM enrollment_pairs "
        "JOIN enrollments AS e ON e.id = enrollment_id WHERE serial IN ('OLD', 'SIM-0001')"
    ):
        passed[serial] |= {words[at : at + 2] for at in range(0, 2 * spent, 2)}
    assert passed["OLD"] & passed["SIM-0001"]
    assert len(passed["SIM-0001"] - passed["OLD"]) == used


def test_a_short_challenge_spent_under_another_row_is_not_used_again(station):
    for _ in range(2):
        station.run("enroll --boards model:1 --puf ro --challenges random:1000 --replace")
    station.sql(
        "INSERT INTO enrollment_pairs SELECT 1, old.id, count, count, 0, p.checksum, challenges, "
        "responses FROM enrollment_pairs AS p, enrollments AS old "
        "WHERE old.state = 1 AND enrollment_id != old.id"
    )
    assert column(station.json("authenticate --boards model:1", status=1), "challenges_used") == [0]
