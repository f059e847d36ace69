"""`analyze quality` on stored runs, beside three of its figures in NumPy on arrays in memory."""

from functools import partial

import numpy as np
from harness import cpu_seconds, print_table, pufstation, scratch
from numpy.typing import NDArray

# Boards, rounds, challenges, response bits.
SHAPES = [
    (218, 2, 65_536, 256),
    (2000, 2, 1000, 256),
    (3, 2, 500_000, 256),
    (218, 2, 500_000, 1),
    (50, 50, 20, 8192),
]
BASELINE_BYTES = 2**25


def numpy_quality(responses: NDArray[np.uint8], width: int) -> tuple[float, float, float]:
    """Ones, inter and intra distance of packed [boards, rounds, challenges, bytes]."""
    boards, rounds = responses.shape[:2]
    counts = np.unpackbits(responses, axis=-1, count=width).sum(axis=1, dtype=np.uint8)
    high = (counts > rounds // 2).sum(axis=0)
    inter = (high * (boards - high)).mean() / (boards * (boards - 1) / 2)
    intra = (counts.astype(np.uint16) * (rounds - counts)).mean() / (rounds * (rounds - 1) / 2)
    return counts.mean() / rounds, inter, intra


def row(boards: int, rounds: int, challenges: int, width: int) -> list[str]:
    random = np.random.default_rng(1)
    shape = (boards, rounds, challenges, (width + 7) // 8)
    responses = random.integers(256, size=shape, dtype=np.uint8)
    if width == 1:
        responses &= 0x80
    with scratch() as folder:
        np.savez(
            folder / "run.npz",
            challenges=random.integers(256, size=(challenges, 8), dtype=np.uint8),
            responses=responses[:, None],
            challenge_bits=64,
            response_bits=width,
            delays=[0],
        )
        pufstation("import --run r run.npz", folder)
        timing = pufstation("analyze quality --run r", folder, repeats=3)
    part = min(challenges, challenges * BASELINE_BYTES // responses.size)
    baseline = (
        cpu_seconds(partial(numpy_quality, responses[:, :, :part], width)) * challenges / part
    )
    return [
        f"{boards} x {rounds} x {challenges:,} x {width}",
        f"{timing.seconds:.2f}",
        f"{timing.cpu_seconds:.2f}",
        f"{timing.peak_megabytes:.0f}",
        f"{baseline:.2f}",
        f"{baseline / timing.cpu_seconds:.1f}",
    ]


def main() -> None:
    print_table(
        "analyze quality (NumPy is timed on 32 MB and scaled)",
        ["Boards x rounds x challenges x bits", "s", "CPU s", "MB", "NumPy CPU s", "Ratio"],
        [row(*shape) for shape in SHAPES],
    )


if __name__ == "__main__":
    main()
