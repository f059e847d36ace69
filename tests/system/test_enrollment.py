import json
import re
import shutil
import sys

import pytest
from driver import PROGRAM, ROOT, Station, wait_until

sys.path.append(str(ROOT / "tests" / "bench"))
from checksums import checksum_values

SMALL = "--puf hbn --challenges random:60 --votes 9"


def column(result, key):
    return [board[key] for board in result["per_board"]]


def swap_serials(station, one, other):
    for old, new in ((one, "spare"), (other, one), ("spare", other)):
        station.sql("UPDATE enrollments SET serial = ? WHERE serial = ?", new, old)


def copy_of(station, name):
    copy = Station(station.folder / name)
    shutil.copy(station.database, copy.database)
    return copy


def challenges_left(station):
    return [row["challenges_left"] for row in station.json("enrollments")["enrollments"]]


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


def test_a_short_challenge_spent_under_another_row_is_not_used_again(station):
    for _ in range(2):
        station.run("enroll --boards model:1 --puf ro --challenges random:1000 --replace")
    station.sql(
        "INSERT INTO enrollment_pairs SELECT 1, old.id, count, count, 0, p.checksum, challenges, "
        "responses FROM enrollment_pairs AS p, enrollments AS old "
        "WHERE old.state = 1 AND enrollment_id != old.id"
    )
    assert column(station.json("authenticate --boards model:1", status=1), "challenges_used") == [0]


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


# With 30 boards there are more tunings than steps of single chains, so chains are measured alone.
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
