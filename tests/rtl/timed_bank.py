"""Simulates fabric_bank in Icarus, as yosys reads it, with a delay for each way through a LUT."""

import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import project

CELL_MODEL = Path(__file__).with_name("timed_lut.sv")
CYCLE_PS = 20_833
CLOSING_PS = 8 * CYCLE_PS

# Picoseconds, from a cell's name and its inputs {d, c, b, a} after they have changed.
Delays = Callable[[str, int], int]


@dataclass(frozen=True)
class Launch:
    fabric: int
    challenge: int  # position 1 in the lowest bit, as in the response
    chains: int = 1  # a mask
    tuning: Sequence[int] = ()
    tap: int = 1
    hold_ps: int = 3 * CYCLE_PS
    run_ps: int = 3 * CYCLE_PS

    def task_call(self) -> str:
        tuning = int.from_bytes(bytes(step % 256 for step in self.tuning), "little")
        closing = min(self.run_ps, CLOSING_PS)
        return (
            f"launch({self.fabric}, {self.chains}, 64'h{tuning:x}, 256'h{self.challenge:x}, "
            f"{self.tap - 1}, {self.hold_ps}, {self.run_ps - closing}, {closing});"
        )


@dataclass(frozen=True)
class Outcome:
    response: int | None  # None if a bit is unknown
    settled: bool


def write_netlist(sources: list[Path], top: str, folder: Path, rtl: Path = project.RTL) -> None:
    """Writes netlist.v. The logic around the PUF cells stays unmapped, and so takes no time."""
    tidy = ["opt", "splitnets", "clean -purge", f"rename -top {top}"]
    commands = [*project.elaborate(sources, top), *tidy, f'write_verilog "{folder}/netlist.v"']
    project.run_yosys(commands, rtl)


class TimedBank:
    """An image of the given rows of images.svh. `miswire` is (file, text, its replacement)."""

    def __init__(
        self, folder: Path, rows: Sequence[str], miswire: tuple[str, str, str] | None = None
    ) -> None:
        self._folder = folder
        rtl = shutil.copytree(project.RTL, folder / "rtl")
        (rtl / "images.svh").write_text("".join(f'`FABRIC("standard", {row})\n' for row in rows))
        if miswire:
            name, right, wrong = miswire
            source = rtl / "fabrics" / name
            assert source.read_text().count(right) == 1
            source.write_text(source.read_text().replace(right, wrong))
        packages = [file for file in project.station_sources() if "_pkg" in file.name]
        write_netlist(packages + project.fabric_sources(rtl), "fabric_bank", folder, rtl)
        self.cells: list[str] = re.findall(r"\) \\(\S+u_lut) ", (folder / "netlist.v").read_text())

    def run(self, delays: Delays, launches: Sequence[Launch]) -> list[Outcome]:
        lines = [
            f"defparam u_bank.\\{cell} .Delays = 256'h"
            + "".join(f"{delays(cell, way):04x}" for way in reversed(range(16)))
            + ";"
            for cell in self.cells
        ]
        lines += ["initial begin", *(launch.task_call() for launch in launches), "$finish; end"]
        (self._folder / "stimulus.svh").write_text("\n".join(lines) + "\n")
        sources: list[Path | str] = [Path(__file__).with_suffix(".sv"), CELL_MODEL, "netlist.v"]
        subprocess.run(
            ["iverilog", "-g2012", "-o", "bench", *sources], cwd=self._folder, check=True
        )
        output = subprocess.check_output(["vvp", "-n", "bench"], cwd=self._folder, text=True)
        outcomes = [
            Outcome(None if "x" in response.lower() else int(response, 16), settled == "1")
            for response, settled in re.findall(r"^sampled (\S+) (\S)$", output, re.MULTILINE)
        ]
        assert len(outcomes) == len(launches), output
        return outcomes
