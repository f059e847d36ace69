"""What the tests of enrollment share."""

import shutil

from driver import Station

SMALL = "--puf hbn --challenges random:60 --votes 9"


def column(result, key):
    return [board[key] for board in result["per_board"]]


def copy_of(station, name):
    copy = Station(station.folder / name)
    shutil.copy(station.database, copy.database)
    return copy


def challenges_left(station):
    return [row["challenges_left"] for row in station.json("enrollments")["enrollments"]]
