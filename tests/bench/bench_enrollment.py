"""Enrolling a fleet beside collecting as many readouts, and a look-up among 100,000 chips."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from checksums import checksum_values
from harness import cpu_seconds, print_table, pufstation, scratch

FLEET = "--boards model:218"
CHIPS = 100_000


def fleet_row(puf: str, survey: int) -> list[str]:
    with scratch() as folder:
        enroll = pufstation(f"enroll {FLEET} --puf {puf}", folder)
        readouts = f"--challenges random:{enroll.result['challenges'] + survey}"
        collect = pufstation(f"collect --run r {FLEET} --puf {puf} {readouts}", folder)
        later = [pufstation(f"{name} {FLEET}", folder) for name in ("authenticate", "identify")]
    return [puf, *(f"{timing.seconds:.2f}" for timing in (enroll, collect, *later))]


def add_made_up_chips(database: Path) -> None:
    """Copies of one enrollment, under other serials and with random signatures."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(
            "WITH RECURSIVE n(i) AS (SELECT (SELECT count(*) + 1 FROM enrollments) "
            "UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
            "INSERT INTO enrollments SELECT random(), scheme_id, 0, randomblob(128), tuning, "
            "0, 'MADE-UP-' || i, simulated, created_at, measured_bits, ones, voted_error, "
            "error_clustering, figures_checksum, temperature, voltage "
            "FROM n, (SELECT * FROM enrollments LIMIT 1)",
            (CHIPS,),
        )
        connection.create_function("checksum_values", -1, checksum_values)
        connection.execute(
            "UPDATE enrollments "
            "SET checksum = checksum_values(id, scheme_id, state, signature, tuning)"
        )


def numpy_look_up(database: Path) -> int:
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute("SELECT signature FROM enrollments").fetchall()
    signatures = np.frombuffer(b"".join(row[0] for row in rows), np.uint8).reshape(len(rows), -1)
    return int(np.unpackbits(signatures ^ signatures[-1], axis=1).sum(axis=1).argmin())


def look_up_rows() -> list[list[str]]:
    with scratch() as folder:
        pufstation("enroll --boards model:256 --puf hbn --challenges random:30", folder)
        add_made_up_chips(folder / "pufstation.db")
        identify = pufstation("identify --boards model:1", folder, repeats=5)
        authenticate = pufstation("authenticate --boards model:1", folder, repeats=5)
        baseline = cpu_seconds(partial(numpy_look_up, folder / "pufstation.db"))
    assert identify.result["per_board"][0]["match"] == "SIM-0001"
    return [
        ["identify, the whole command", f"{1000 * identify.seconds:.0f}"],
        ["sqlite3 and NumPy, the look-up alone", f"{1000 * baseline:.0f}"],
        ["authenticate, the whole command", f"{1000 * authenticate.seconds:.0f}"],
    ]


def main() -> None:
    print_table(
        "218 model boards with default settings, in seconds",
        ["PUF", "enroll", "collect, as many readouts", "authenticate", "identify"],
        [fleet_row("hbn", 40), fleet_row("arbiter", 1024)],
    )
    print_table("One board among 100,000 enrolled chips", ["", "ms"], look_up_rows())


if __name__ == "__main__":
    main()
