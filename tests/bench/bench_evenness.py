"""Every command on shapes that nothing was tuned to, by itself and through the daemon."""

import shlex
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import PROGRAM, print_table, pufstation, scratch, time_process


@dataclass(frozen=True)
class Shape:
    name: str
    flags: str
    simd: str = "avx512"


# Each holds about 10^9 response bits; the last a quarter of that.
SHAPES = [
    Shape("218 boards, 256 bits", "model:218 --puf hbn --challenges random:10240"),
    Shape("the same, AVX2", "model:218 --puf hbn --challenges random:10240", "avx2"),
    Shape("3 boards", "model:3 --puf hbn --challenges random:737280"),
    Shape("2,000 boards", "model:2000 --puf hbn --challenges random:1120"),
    Shape("37 bits", "model:218 --puf hbn --bits 37 --challenges random:71680"),
    Shape("1,024 bits", "model:218 --puf hbn --bits 1024 --challenges random:2560"),
    Shape("8,192 bits", "model:218 --puf hbn --bits 8192 --challenges random:320"),
    Shape("1-bit responses", "model:218 --puf arbiter --challenges random:655360"),
]

COMMANDS = [
    "analyze quality --run a",
    "analyze entropy --run a",
    "analyze chips --run a",
    "analyze predict --run a --model none",
    "check",
    "export --run a --format npz --out a.npz",
    "import --run b a.npz",
    "merge pufstation.db --db merged.db",
]

SMALL_COMMANDS = [
    "collect --run {fresh} --boards model:3 --puf hbn --challenges random:20 --votes 9",
    "collect --run {fresh} --boards verilator:1 --puf arbiter --challenges random:20 --votes 9",
    "runs",
    "status",
    "boards --boards model:3",
    "analyze quality --run small",
    "analyze bitflip --run flips",
    "analyze entropy --run small",
    "analyze delay --run sweep",
    "analyze chips --run small",
    "analyze predict --run small",
    "check",
    "export --run small --format csv --out {fresh}.csv",
    "study --puf arbiter --instances 10 --base-challenges 1000",
    "authenticate --boards model:3",
    "identify --boards model:3",
]


@contextmanager
def daemon(folder: Path) -> Iterator[None]:
    process = subprocess.Popen([PROGRAM, "daemon"], cwd=folder, stderr=subprocess.DEVNULL)
    while not (folder / "pufstation.db.sock").exists():
        time.sleep(0.01)
    try:
        yield
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait()


def large() -> None:
    rows = []
    for shape in SHAPES:
        env = {"PUFSTATION_SIMD": shape.simd}
        with scratch() as folder:
            flags = f"--run a --votes 1 --boards {shape.flags}"
            collect = pufstation(f"collect {flags}", folder, 1, env)
            timings = [collect, *(pufstation(command, folder, 1, env) for command in COMMANDS)]
        gigabits = collect.result["readouts"] * collect.result["response_bits"] / 1e9
        rows.append([shape.name, *(f"{timing.cpu_seconds / gigabits:.2f}" for timing in timings)])
    names = [command.split(" --")[0].removeprefix("analyze ").split()[0] for command in COMMANDS]
    print_table("CPU seconds for 10^9 stored bits", ["Shape", "collect", *names], rows)


def milliseconds(command: str, folder: Path) -> str:
    runs = [
        time_process([str(PROGRAM), *shlex.split(command.format(fresh=time.time_ns()))], folder)
        for _ in range(5)
    ]
    return f"{1000 * min(run.seconds for run in runs):.0f}"


def small() -> None:
    with scratch() as folder:
        hbn = "--boards model:8 --puf hbn --challenges random:100 --votes 9"
        pufstation(f"collect --run small {hbn}", folder)
        pufstation(f"collect --run sweep {hbn} --delays 7-9", folder)
        pufstation("collect --run flips --boards model:8 --puf br --challenges flip:100", folder)
        pufstation("enroll --boards model:3 --puf hbn", folder)
        alone = [milliseconds(command, folder) for command in SMALL_COMMANDS]
        with daemon(folder):
            served = [milliseconds(command, folder) for command in SMALL_COMMANDS]
    print_table(
        "Small commands, in milliseconds",
        ["Command", "By itself", "Through the daemon"],
        [[f"`{row[0]}`", *row[1:]] for row in zip(SMALL_COMMANDS, alone, served, strict=True)],
    )


if __name__ == "__main__":
    small()
    large()
