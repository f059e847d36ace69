"""HBN evaluations a CPU second through `collect`, beside the same integration in NumPy."""

import numpy as np
from harness import cpu_seconds, print_table, pufstation, scratch

EVALUATIONS = 400_000  # of 256 nodes
STEPS = 200  # 20 taps


def numpy_rate(nodes: int = 256, lanes: int = 256) -> float:
    """The model's step in float32, vectorised over nodes and evaluations, without vote counting."""
    random = np.random.default_rng(1)
    inputs = random.integers(nodes, size=(3, nodes))
    lags = random.integers(4, 13, size=(3, nodes))
    weights = random.random((3, nodes, 1), dtype=np.float32)

    def integrate() -> None:
        state = random.choice(np.array([-5, 5], dtype=np.float32), size=(nodes, lanes))
        levels = np.repeat(np.sign(state)[None], 16, axis=0)
        for step in range(STEPS):
            early, late = (levels[(step - lags + shift) % 16, inputs] for shift in (0, 1))
            product = (early + weights * (late - early)).prod(axis=0)
            state = 0.82 * state + 0.9 * product + 1e-3 * random.random(state.shape, np.float32)
            levels[(step + 1) % 16] = np.clip(2 * state, -1, 1)

    return lanes / cpu_seconds(integrate)


def rate(bits: int, votes: int, simd: str | None = None, threads: int = 1) -> tuple[float, float]:
    """Evaluations, scaled to 256 nodes, a CPU second and a second."""
    challenges = max(EVALUATIONS * 256 // (bits * votes * 4), 1)
    with scratch() as folder:
        timing = pufstation(
            f"collect --run r --boards model:4 --puf hbn --bits {bits} --votes {votes} --rounds 1 "
            f"--challenges random:{challenges} --delays 1-20 --threads {threads}",
            folder,
            env={"PUFSTATION_SIMD": simd} if simd else None,
        )
    work = 4 * challenges * votes * bits / 256
    return work / timing.cpu_seconds, work / timing.seconds


def main() -> None:
    baseline = numpy_rate()
    rows = [("NumPy, 256 nodes", f"{baseline:,.0f}", "1")]
    cases = [(256, 99, None), (256, 1, None), (256, 1000, None), (256, 99, "avx2")]
    for bits, votes, simd in [*cases, (37, 99, None), (1024, 99, None), (8192, 99, None)]:
        measured, _ = rate(bits, votes, simd)
        name = f"{bits} nodes, {votes} votes" + (f", {simd}" if simd else "")
        rows.append((name, f"{measured:,.0f}", f"{measured / baseline:.0f}"))
    headings = ["Case", "Evaluations a CPU second, scaled to 256 nodes", "Times NumPy"]
    print_table("HBN model, all 20 taps", headings, rows)
    print(f"\nTwo threads give {rate(256, 99, threads=2)[1] / rate(256, 99)[1]:.2f} times one.")


if __name__ == "__main__":
    main()
