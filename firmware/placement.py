"""Gives every PUF cell a fixed place, so that neighbours in a fabric are neighbours on the die."""

import re
from collections.abc import Iterator
from itertools import groupby

from project import Board, ProjectError

LUTS_PER_BLOCK = 16


def natural_order(name: str) -> list[str]:
    """Sorts g_stage[2] before g_stage[10]."""
    return [part.zfill(8) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def blocks(board: Board) -> Iterator[tuple[int, int]]:
    """Up one column and down the next."""
    region = board.settings["placement"]
    rows = range(region["first_row"], region["last_row"] + 1)
    for index, column in enumerate(region["columns"]):
        for row in reversed(rows) if index % 2 else rows:
            yield column, row


def place(board: Board, cells: list[str]) -> list[str]:
    """Quartus assignments. Each chain starts a logic array block, so that chains lie alike."""
    free = blocks(board)
    lines = []
    in_order = sorted(cells, key=natural_order)
    for _, chain in groupby(in_order, key=lambda cell: cell.partition("u_fabric")[0]):
        for index, cell in enumerate(chain):
            if index % LUTS_PER_BLOCK == 0:
                block = next(free, None)
            if block is None:
                raise ProjectError(
                    f"{len(cells)} PUF cells overflow the placement region; "
                    f"widen it in {board.folder / 'board.toml'}"
                )
            site = f"LCCOMB_X{block[0]}_Y{block[1]}_N{2 * (index % LUTS_PER_BLOCK)}"
            lines.append(f'set_location_assignment {site} -to "{cell}"')
    return lines
