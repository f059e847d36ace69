"""Delay PUF models and bit-flip scores on one core, beside pypuf and a NumPy baseline.

With FULL=1 in the environment it also computes all 150 table entries and checks them.
"""

import csv
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import bitflip_numpy
import numpy as np
from harness import BUILD, ROOT, cpu_seconds, print_table, pufstation, scratch, time_process
from pypuf import simulation
from pypuf.io import random_inputs
from pypuf.metrics import influence

BITS = 64
BASES = 100_000


def pypuf_loops(count: int) -> list[tuple[int, int]]:
    spacing = 1 + (BITS - 4) // count
    feeds = [BITS + count - later * spacing for later in reversed(range(count))]
    return [(feed - spacing - 2, feed - 1) for feed in feeds]


def pypuf_rings(count: int) -> Any:
    weights = np.random.default_rng(1).standard_normal((count, BITS + 1))
    return simulation.XORBistableRingPUF(BITS, count, weights)


# For each table: its number of rows, and pypuf's instance for a row.
FAMILIES: dict[str, tuple[int, Callable[[int], Any]]] = {
    "xor_arbiter": (20, lambda size: simulation.XORArbiterPUF(BITS, size, seed=1)),
    "ff_arbiter": (10, lambda size: simulation.FeedForwardArbiterPUF(BITS, pypuf_loops(size), 1)),
    "xor_bistable_ring": (20, pypuf_rings),
}


def times(baseline: float, ours: float) -> str:
    return f"{baseline / ours:,.0f}x"


def table_rows(folder: Path) -> list[list[str]]:
    """Seconds for one instance of every row. pypuf is timed on one position of the 64."""
    rows = []
    for family, (sizes, instance) in FAMILIES.items():
        command = f"reproduce bitflip-tables --family {family} --instances 64 --threads 1"
        ours = pufstation(command, folder).cpu_seconds / 64
        pypuf = BITS * sum(
            cpu_seconds(partial(influence, instance(size), 0, seed=1, N=BASES))
            for size in range(1, sizes + 1)
        )
        rows.append([family, f"{ours:.4f}", f"{pypuf:.0f}", times(pypuf, ours), "-", "-"])
        if family != "ff_arbiter":
            numpy = cpu_seconds(partial(bitflip_numpy.table, family, 2, BASES)) / 2
            rows[-1][-2:] = [f"{numpy:.2f}", times(numpy, ours)]
    return rows


def evaluation_nanoseconds(design: str, folder: Path) -> float:
    program = str(BUILD / "tests" / "delay" / "delay_timing")
    return float(time_process([program, *design.split()], folder).output)


def evaluation_rows(folder: Path) -> list[list[str]]:
    peers = {
        "arbiter 64 1": simulation.ArbiterPUF(BITS, seed=1),
        "arbiter 64 8": simulation.XORArbiterPUF(BITS, 8, seed=1),
        "arbiter 37 4": simulation.XORArbiterPUF(37, 4, seed=1),
        "arbiter 1024 4": simulation.XORArbiterPUF(1024, 4, seed=1),
        "br 64 1": pypuf_rings(1),
        "br 64 8": pypuf_rings(8),
        "ff-arbiter 64 1": simulation.FeedForwardArbiterPUF(BITS, pypuf_loops(8), 1),
        "ff-arbiter 64 4": simulation.XORFeedForwardArbiterPUF(BITS, 4, pypuf_loops(8), 1),
        "interpose 64 4": simulation.InterposePUF(BITS, 4, 1, seed=1),
        "ro 16 1": None,
    }
    rows = []
    for design, peer in peers.items():
        ours = [
            evaluation_nanoseconds(f"{design} {voting}", folder)
            for voting in ("1 0", "99 1", "1000 1")
        ]
        rows.append([*design.split(), *(f"{figure:.1f}" for figure in ours), "-", "-"])
        if peer is not None:
            challenges = random_inputs(peer.challenge_length, 20_000, seed=1)
            seconds = min(cpu_seconds(partial(peer.eval, challenges)) for _ in range(3))
            pypuf = 1e9 * seconds / len(challenges)
            rows[-1][-2:] = [f"{pypuf:.0f}", times(pypuf, ours[0])]
    return rows


def study_rows(folder: Path) -> list[list[str]]:
    rows = []
    for bits, instances, bases, simd in (
        (64, 200, 100_000, ""),
        (64, 200, 100_000, "avx2"),
        (64, 3, 1_000_000, ""),
        (64, 2000, 10_000, ""),
        (37, 200, 100_000, ""),
        (1024, 100, 20_000, ""),
    ):
        design = f"--bits {bits} --instances {instances} --base-challenges {bases}"
        command = f"study --puf arbiter --xor 8 {design} --threads 1"
        timing = pufstation(command, folder, env={"PUFSTATION_SIMD": simd} if simd else None)
        each = 1e12 * timing.cpu_seconds / (8 * bits * instances * bases)
        rows.append([f"{design} {simd}".strip(), f"{timing.cpu_seconds:.2f}", f"{each:.0f}"])
    return rows


def shuffle_run(run: str, folder: Path) -> None:
    pufstation(f"export --run {run} --format npz --out run.npz", folder)
    arrays = dict(np.load(folder / "run.npz"))
    order = np.random.default_rng(1).permutation(len(arrays["challenges"]))
    arrays["challenges"] = arrays["challenges"][order]
    arrays["responses"] = arrays["responses"][:, :, :, order]
    np.savez(folder / "run.npz", **arrays)
    pufstation("import --run shuffled run.npz", folder)


def analysis_rows(folder: Path) -> list[list[str]]:
    runs = {
        "large": "model:100 --puf arbiter --challenges flip:100000",
        "few": "model:3 --puf arbiter --challenges flip:100000",
        "shuffled": "",
        "many": "model:2000 --puf arbiter --challenges flip:1000",
        "long": "model:20 --puf arbiter --bits 1024 --challenges flip:1000",
        "counter": "model:20 --puf arbiter --bits 20 --challenges counter:1048576",
        "hbn": "model:8 --puf hbn --challenges flip:100",
    }
    rows = []
    for run, options in runs.items():
        if options:
            pufstation(f"collect --run {run} --votes 1 --seed 1 --boards {options}", folder)
        else:
            shuffle_run("few", folder)
        timing = pufstation(f"analyze bitflip --run {run} --threads 1", folder, repeats=2)
        counts = [f"{timing.result[key]:,}" for key in ("boards", "challenges", "pairs")]
        rows.append([run, *counts, f"{timing.seconds:.2f}", f"{timing.peak_megabytes:.0f}"])
    return rows


def whole_tables_row(folder: Path) -> list[str]:
    timing = pufstation("reproduce bitflip-tables", folder)
    computed = {
        (row["family"], row["size"], row["instances"]): row["i2o1"] for row in timing.result["rows"]
    }
    with (ROOT / "tests" / "data" / "bitflip-tables.csv").open() as stream:
        errors = [
            abs(
                computed[row["family"], int(row["size"]), int(row["instances"])]
                - float(row["i2o1"])
            )
            for row in csv.DictReader(stream)
        ]
    return [
        str(len(errors)),
        f"{max(errors):.7f}",
        f"{timing.seconds:.1f}",
        f"{timing.cpu_seconds:.1f}",
    ]


def main() -> None:
    with scratch() as folder:
        print_table(
            "Bit-flip tables: CPU seconds for one instance of every row",
            ["Table", "pufstation", "pypuf", "Speed-up", "NumPy", "Speed-up"],
            table_rows(folder),
        )
        print_table(
            "Plain evaluation: CPU nanoseconds for a challenge",
            ["PUF", "Bits", "XOR", "Noise-free", "99 votes", "1,000 votes", "pypuf", "Speed-up"],
            evaluation_rows(folder),
        )
        print_table(
            "study of an 8-XOR Arbiter",
            ["Size", "CPU seconds", "Picoseconds a chain and flip"],
            study_rows(folder),
        )
        print_table(
            "analyze bitflip, two rounds, one core",
            ["Run", "Boards", "Challenges", "Pairs", "Seconds", "Peak MB"],
            analysis_rows(folder),
        )
        if os.environ.get("FULL"):
            print_table(
                "The three tables in full, on all cores",
                ["Entries", "Largest difference from the paper", "Seconds", "CPU seconds"],
                [whole_tables_row(folder)],
            )


if __name__ == "__main__":
    main()
