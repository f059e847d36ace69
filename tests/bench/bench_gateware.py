"""A board's time, counted in cycles at the pins of its RTL, and the pace of Verilator boards."""

from pathlib import Path

from harness import BUILD, print_table, pufstation, scratch, time_process

CHALLENGES = 65_536
BYTES_A_SECOND = 600_000


def board_time(folder: Path) -> None:
    rows = []
    for puf, response_bytes, votes, latency_ms in (
        ("hbn", 32, 100, 2),
        ("hbn", 32, 100, 16),
        ("arbiter", 1, 100, 2),
    ):
        program = BUILD / "tests/verilator/board_time_bench"
        arguments = map(str, (program, puf, CHALLENGES, votes, latency_ms))
        seconds = float(time_process(list(arguments), folder).output)
        raw = CHALLENGES * votes * response_bytes / BYTES_A_SECOND
        rows.append(
            (puf, votes, latency_ms, f"{seconds:.2f}", f"{raw:.1f}", f"{raw / seconds:.1f}")
        )
    print_table(
        "Board time for 65,536 challenges (48 MHz, 6 Mbaud, simulated RTL)",
        ["PUF", "votes", "USB latency each way, ms", "seconds", "sending raw votes", "ratio"],
        rows,
    )


def simulation_pace(folder: Path) -> None:
    rows: list[tuple[object, ...]] = []
    for puf, count, votes in (
        ("arbiter", 100_000, 1),
        ("arbiter", 20_000, 99),
        ("br", 20_000, 99),
        ("ro", 20_000, 99),
        ("hbn", 20_000, 1),
        ("hbn", 2_000, 99),
        ("hbn", 200, 1000),
    ):
        rates = []
        for kind in "verilator", "model":
            timing = pufstation(
                f"collect --run {kind}-{len(rows)} --boards {kind}:1 --threads 1 --puf {puf} "
                f"--challenges random:{count} --votes {votes} --rounds 1",
                folder,
            )
            rates.append(count / timing.seconds)
        rows.append((puf, votes, *(f"{rate:,.0f}" for rate in rates)))
    print_table(
        "Readouts a second through collect, one board on one thread",
        ["PUF", "votes", "Verilator board", "model board (the physics alone)"],
        rows,
    )


if __name__ == "__main__":
    with scratch() as scratch_folder:
        board_time(scratch_folder)
        simulation_pace(scratch_folder)
