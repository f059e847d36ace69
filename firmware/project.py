"""A board's FPGA project: its settings and sources, and the PUF cells that yosys finds in them."""

import json
import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FIRMWARE = Path(__file__).resolve().parent
RTL = FIRMWARE.parent / "rtl"
VENDOR_STUBS = FIRMWARE / "common/vendor_stubs.sv"
LUT = "cyclone10lp_lcell_comb"

# The numbers in a row of images.svh, with the limits that rtl/station_pkg.sv sets them.
COLUMNS = [
    ("id", 1, 255),
    ("variant", 0, 255),
    ("challenge width", 1, 256),
    ("response width", 1, 256),
    ("count of chains", 1, 8),
    ("count of taps", 0, 32),
    ("tuning range", 0, 127),
    ("hold time", 1, 255),
    ("run time", 1, 65535),
]
MOST_FABRICS = 4


class ProjectError(Exception):
    """One line for the user: the cause, then the next step."""


def image_names(table: Path = RTL / "images.svh") -> list[str]:
    """Also checks the rows, as SystemVerilog would cut a value that is too large without a word."""
    ids: dict[str, list[int]] = {}
    for image, kind, text in re.findall(
        r'^`FABRIC\("(.*)", *(\w+),(.*)\)', table.read_text(), re.M
    ):
        values = [int(value) for value in text.split(",")]
        for (column, least, most), value in zip(COLUMNS, values, strict=True):
            if not least <= value <= most:
                raise ProjectError(f"{table}: give {kind} a {column} from {least} to {most}")
        ids.setdefault(image, []).append(values[0])
        if not 1 <= len(image) <= 8:
            raise ProjectError(f"{table}: give the image {image} a name of 1 to 8 characters")
        if len(ids[image]) > min(MOST_FABRICS, len(set(ids[image]))):
            raise ProjectError(
                f"{table}: an image holds at most {MOST_FABRICS} fabrics, of different ids; "
                f"move {kind} out of {image}"
            )
    return list(ids)


def station_sources() -> list[Path]:
    return [(RTL / name).resolve() for name in (RTL / "station.f").read_text().split()]


def fabric_sources(rtl: Path = RTL) -> list[Path]:
    """Packages come before the modules that use them."""
    return sorted((rtl / "fabrics").glob("*.sv"), key=lambda f: ("_pkg" not in f.name, f.name))


@dataclass(frozen=True)
class Board:
    name: str
    folder: Path
    settings: dict[str, Any]

    def file(self, suffix: str) -> Path:
        return self.folder / f"{self.name}.{suffix}"

    @property
    def part(self) -> str:
        return str(re.findall(r"-name DEVICE (\S+)", self.file("qsf").read_text())[0])

    @property
    def pins(self) -> list[tuple[str, str]]:
        """(ball, port) for each line of the pin file."""
        pattern = r"^set_location_assignment PIN_(\S+) -to (\S+)"
        return re.findall(pattern, self.file("qsf").read_text(), re.MULTILINE)

    @property
    def images(self) -> list[str]:
        return [i for i in image_names() if i not in self.settings.get("too_large_images", [])]

    def sources(self, folder: Path, image: str, identity: int) -> list[Path]:
        """All that is synthesised, including the package that this writes into `folder`."""
        package = folder / "build_pkg.sv"
        package.write_text(
            "package build_pkg;\n"
            f'  localparam logic [63:0] Image = 64\'("{image}");\n'
            f"  localparam logic [63:0] Identity = 64'h{identity:016x};\n"
            "endpackage\n"
        )
        instrument = FIRMWARE / "common/instrument.sv"
        return [package, *station_sources(), *fabric_sources(), instrument, self.file("sv")]


def boards() -> dict[str, Board]:
    return {
        file.parent.name: Board(file.parent.name, file.parent, tomllib.loads(file.read_text()))
        for file in sorted(FIRMWARE.glob("*/board.toml"))
    }


def elaborate(sources: list[Path], top: str) -> list[str]:
    """Yosys commands that flatten a design and optimise nothing."""
    quoted = " ".join(f'"{source}"' for source in sources)
    return [
        f'read_verilog -sv -lib "{VENDOR_STUBS}"',
        f"read_verilog -sv {quoted}",
        f"hierarchy -check -top {top}",
        "proc -noopt",
        "flatten",
    ]


def run_yosys(commands: list[str], includes: Path = RTL) -> None:
    """Runs in the folder of included files, as its -I cannot take a path with spaces."""
    try:
        result = subprocess.run(
            ["yosys", "-q", "-s", "/dev/stdin"],
            input="\n".join(commands) + "\n",
            cwd=includes,
            capture_output=True,
            text=True,
        )
    except FileNotFoundError:
        raise ProjectError("yosys is not on PATH; install the package yosys") from None
    if result.returncode != 0:
        raise ProjectError(f"yosys failed: {result.stderr.strip().splitlines()[-1]}")


def read_netlist(file: Path, top: str) -> dict[str, Any]:
    module: dict[str, Any] = json.loads(file.read_text())["modules"][top]
    return module


def is_puf_cell(cell: dict[str, Any]) -> bool:
    return bool(cell["type"] == LUT and cell["parameters"].get("dont_touch") == "on")


def puf_cells(netlist: dict[str, Any]) -> list[str]:
    """The instantiated LUTs, named as Quartus names them."""
    return [
        cell["attributes"]["hdlname"].replace(" ", "|")
        for cell in netlist["cells"].values()
        if is_puf_cell(cell)
    ]
