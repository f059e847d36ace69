"""Whole entropy commands on the paper's 218 x 65,536 x 256 bits, beside NumPy in memory.

With --large, instead at ten times the boards and at ten times the challenges (10 GB of disk).
"""

import sys
import zipfile
from pathlib import Path

import numpy as np
from entropy_numpy import entropy_rate
from harness import cpu_seconds, print_table, pufstation, scratch
from numpy.typing import NDArray

PAPER = (218, 65536, 256)
ESTIMATORS = ["mle", "miller_madow", "cdm_dsyn", "jvhw", "wy", "pml_known", "pml_free"]


def board_bits(board: int, challenges: int, width: int, biased: bool) -> NDArray[np.uint8]:
    """Fair bits, or bits whose positions have their own biases, spread about as an HBN's are."""
    random = np.random.default_rng(board)
    shape = (challenges, (width + 7) // 8)
    bits = random.integers(0, 256, shape, dtype=np.uint8)
    if biased:
        eighths = np.random.default_rng(0).binomial(7, 0.5, 8 * shape[1])
        for digit in range(3):
            ones = np.packbits(eighths >> digit & 1)
            fair = random.integers(0, 256, shape, dtype=np.uint8)
            bits = (bits & fair) | (ones & (bits | fair))
    bits[:, -1] &= 0xFF00 >> ((width - 1) % 8 + 1) & 0xFF
    return bits


def store(folder: Path, size: tuple[int, int, int], biased: bool = False) -> None:
    """Makes run 'r', a board at a time, in place of any other."""
    boards, challenges, width = size
    for old in folder.glob("pufstation.db*"):
        old.unlink()
    small = {
        "challenges": np.random.default_rng(0).integers(0, 256, (challenges, 8), dtype=np.uint8),
        "challenge_bits": 64,
        "response_bits": width,
        "delays": [0],
    }
    shape = (boards, 1, 1, challenges, (width + 7) // 8)
    with zipfile.ZipFile(folder / "r.npz", "w") as archive:
        for name, array in small.items():
            with archive.open(f"{name}.npy", "w") as stream:
                np.save(stream, np.asarray(array))
        with archive.open("responses.npy", "w", force_zip64=True) as stream:
            stream.write(b"\x93NUMPY\x01\x00\x76\x00")
            header = {"descr": "|u1", "fortran_order": False, "shape": shape}
            stream.write(f"{header!r:117}\n".encode())
            for board in range(boards):
                stream.write(board_bits(board, challenges, width, biased).tobytes())
    pufstation("import --run r r.npz", folder)
    (folder / "r.npz").unlink()


def baseline_seconds(biased: bool) -> float:
    boards, challenges, width = PAPER
    fleet = np.stack([board_bits(board, challenges, width, biased) for board in range(boards)])
    return cpu_seconds(lambda: [entropy_rate(fleet, width, order) for order in (1, 10)])


def at_paper_size(folder: Path, biased: bool) -> None:
    store(folder, PAPER, biased)
    baseline = baseline_seconds(biased)
    commands = ["entropy --estimator mle --order 10 --threads 1", "entropy --threads 2"]
    if biased:
        commands += [f"entropy --estimator {name} --order 10 --threads 2" for name in ESTIMATORS]
        commands += [f"entropy --order {order} --threads 2" for order in (1, 2, 5, 16)]
        commands += ["entropy --order 1 --bits-per-response 8 --threads 2"]
        commands += ["convergence --threads 2"]
    rows = []
    for command in commands:
        timing = pufstation(f"analyze {command} --run r", folder, repeats=2)
        figures = (timing.seconds, timing.cpu_seconds, baseline / timing.seconds)
        rows.append([command, *(f"{x:.2f}" for x in figures), f"{timing.peak_megabytes:.0f}"])
    print_table(
        f"Entropy of {'biased' if biased else 'fair'} bits; NumPy takes {baseline:.2f} s",
        ["analyze", "Seconds", "CPU seconds", "Times NumPy", "MB"],
        rows,
    )


def at_other_sizes(folder: Path, sizes: list[tuple[int, int, int]]) -> None:
    rows = []
    for size in sizes:
        store(folder, size, biased=True)
        for simd in ({}, {"PUFSTATION_SIMD": "avx2"}):
            timing = pufstation("analyze entropy --run r --threads 2", folder, env=simd)
            rows.append(
                [
                    " x ".join(f"{count:,}" for count in size) + (", AVX2" if simd else ""),
                    timing.result["order"],
                    f"{timing.seconds:.2f}",
                    f"{timing.cpu_seconds / np.prod(size) * 1e9:.2f}",
                    f"{timing.peak_megabytes:.0f}",
                ]
            )
    headings = ["Boards x challenges x bits", "Order", "Seconds", "CPU ns a bit", "MB"]
    print_table("The default at other sizes", headings, rows)


def main() -> None:
    with scratch() as folder:
        if "--large" in sys.argv:
            at_other_sizes(folder, [(2180, 65536, 256), (218, 655360, 256)])
            return
        at_paper_size(folder, biased=False)
        at_paper_size(folder, biased=True)
        at_other_sizes(
            folder,
            [
                PAPER,
                (8, 100, 256),
                (3, 1 << 20, 256),
                (40, 65536, 256),
                (2000, 4096, 256),
                (218, 1 << 20, 1),
                (218, 2048, 8192),
            ],
        )


if __name__ == "__main__":
    main()
