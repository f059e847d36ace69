"""Ingest through the real framing into durable SQLite, its memory, and the size of the file."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from harness import print_table, pufstation, scratch

HBN = "collect --run a --boards model:218 --puf hbn --rounds 1"
READOUT_BYTES = 32
BLOCK_READOUTS = 1280


def bare_sqlite_seconds(folder: Path, readouts: int) -> float:
    """The same bytes in blocks, as durably, with nothing to compute."""
    block = os.urandom(BLOCK_READOUTS * READOUT_BYTES)
    start = time.perf_counter()
    with closing(sqlite3.connect(folder / "bare.db")) as database:
        database.executescript(
            "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE blocks (bits BLOB)"
        )
        for _ in range(readouts // BLOCK_READOUTS // 400):
            with database:
                database.executemany("INSERT INTO blocks VALUES (?)", [(block,)] * 400)
    return time.perf_counter() - start


def ingest() -> None:
    with scratch() as folder:
        timing = pufstation(f"{HBN} --challenges random:5120 --votes 1 --delays 1-20", folder)
        readouts = timing.result["readouts"]
        bare = bare_sqlite_seconds(folder, readouts)
    print_table(
        "Ingest: 218 model boards, 256-bit readouts, 1 vote, 20 delays",
        ["", "Million readouts a second"],
        [
            ["collect, physics included", f"{readouts / timing.seconds / 1e6:.1f}"],
            ["bare SQLite, the same bytes", f"{readouts / bare / 1e6:.1f}"],
        ],
    )


def footprint() -> None:
    rows = []
    # Without noise one evaluation stands for all votes, and the counts are stored all the same.
    quick = "--votes 100 --noise 0 --delays 1"
    for name, flags, count_bytes in [
        ("218 x 65,536", f"--challenges random:65536 {quick}", 2),
        ("218 x 655,360", f"--challenges random:655360 {quick}", 2),
        ("218 x 1,024 at 20 delays", "--challenges random:1024 --votes 3 --delays 1-20", 2),
    ]:
        with scratch() as folder:
            timing = pufstation(f"{HBN} {flags}", folder)
            packed = timing.result["readouts"] * (READOUT_BYTES + count_bytes)
            packed += timing.result["challenges"] * READOUT_BYTES
            size = (folder / "pufstation.db").stat().st_size
        rows.append(
            [name, f"{timing.peak_megabytes:.0f}", f"{size / 1e6:.0f}", f"{size / packed:.3f}"]
        )
    print_table("Memory and file size", ["Run", "Peak MB", "File MB", "File / packed"], rows)


if __name__ == "__main__":
    ingest()
    footprint()
