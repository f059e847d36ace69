"""What every benchmark shares: running the program, timing it, and printing a table."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
PROGRAM = BUILD / "pufstation"


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str

    @property
    def result(self) -> Any:
        return json.loads(self.output)


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder on the build's disk, since /tmp may be memory."""
    with tempfile.TemporaryDirectory(dir=BUILD, prefix="bench-") as folder:
        yield Path(folder)


def time_process(
    arguments: Sequence[str], folder: Path, env: Mapping[str, str] | None = None
) -> Timing:
    """Runs any program under GNU time, whose figure for memory leaves this process's out."""
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%U %S %M", "-o", usage.name, *arguments],
            cwd=folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(f"{shlex.join(arguments)} failed: {done.stderr}")
        user, system, kilobytes = map(float, usage.read().split())
    return Timing(seconds, user + system, kilobytes * 1024 / 1e6, done.stdout)


def pufstation(
    command: str, folder: Path, repeats: int = 1, env: Mapping[str, str] | None = None
) -> Timing:
    """The fastest of `repeats` runs of a command, with --json, on the folder's database."""
    arguments = [str(PROGRAM), *shlex.split(command), "--json"]
    runs = [time_process(arguments, folder, env) for _ in range(repeats)]
    return min(runs, key=lambda timing: timing.seconds)


def cpu_seconds(work: Callable[[], object]) -> float:
    """For a baseline that runs in this process."""
    start = time.process_time()
    work()
    return time.process_time() - start


def print_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """In Markdown, as docs/performance.md has it."""
    print(f"\n## {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
