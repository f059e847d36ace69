"""Import and export, beside NumPy's and pypuf's own readers and writers; and the report."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import BUILD, Timing, print_table, pufstation, scratch, time_process
from numpy.typing import NDArray

Bits = NDArray[np.uint8]
RANDOM = np.random.default_rng(1)
PYPUF_PYTHON = str(BUILD / "venv" / "bin" / "python")

LOAD_COLUMNS = "import numpy; numpy.loadtxt('in', 'i1', delimiter=',', skiprows=1)"
# Splitting the text alone, with no decoding: less than any Python importer must do.
SPLIT_ROWS = "import csv; sum(1 for row in csv.reader(open('in')))"
PYPUF_SAVE = """
import time, pypuf.io
crps = pypuf.io.ChallengeResponseSet.load({!r})
start = time.perf_counter()
crps.save("theirs.npz")
print(time.perf_counter() - start)
"""


def bits(rows: int, width: int) -> Bits:
    return RANDOM.integers(0, 2, (rows, width), dtype=np.uint8)


def digits(values: Bits) -> Bits:
    letters: Bits = np.frombuffer(b"0123456789abcdef", np.uint8)[values]
    return letters


def hexadecimal(rows: int, width: int) -> Bits:
    return digits(RANDOM.integers(0, 16, (rows, width // 4), dtype=np.uint8))


def joined(*fields: Bits) -> bytes:
    comma = np.full((len(fields[0]), 1), ord(","), np.uint8)
    table = np.hstack([part for field in fields for part in (field, comma)])
    table[:, -1] = ord("\n")
    return table.tobytes()


def fleet_table(boards: int, challenges: int, width: int) -> bytes:
    names = np.frombuffer(b"".join(b"%04d" % board for board in range(boards)), np.uint8)
    return b"board,challenge,response\n" + joined(
        names.reshape(boards, 4).repeat(challenges, axis=0),
        np.tile(digits(bits(challenges, width)), (boards, 1)),
        digits(bits(boards * challenges, width)),
    )


def text_cases() -> Iterator[tuple[str, bytes, str, str]]:
    header = b"challenge,response\n"
    rows = 1_000_000
    for width in (37, 64):
        table = joined(digits(bits(rows, width)), digits(bits(rows, 1)))
        yield f"{width}-bit strings, 1-bit responses", header + table, "", SPLIT_ROWS
    table = joined(hexadecimal(3 * rows, 64), digits(bits(3 * rows, 1)))
    yield "64-bit hexadecimal, 1-bit responses", header + table, "", SPLIT_ROWS
    table = joined(*np.hsplit(digits(bits(rows // 2, 65)), 65))
    label = b"," * 64 + b"Label\n"
    yield "65 columns of 0/1", label + table, "", LOAD_COLUMNS
    signs = table.replace(b"1", b"-1").replace(b"0", b"1")
    yield "65 columns of +1/-1", label + signs, "", LOAD_COLUMNS
    yield "3 boards, 1,024-bit strings", fleet_table(3, 12_000, 1024), "", SPLIT_ROWS
    table = fleet_table(2000, 70, 256)
    yield "2,000 boards, 256-bit strings", table, "", SPLIT_ROWS
    quoted = b'"' + table.replace(b",", b'","').replace(b"\n", b'"\n"')[:-1]
    yield "the same, every cell quoted", quoted, "", SPLIT_ROWS
    yield "bare 8,192-bit responses", joined(hexadecimal(30_000, 8192)), "--rows rounds", SPLIT_ROWS
    yield "bare 8-bit responses", joined(digits(bits(6 * rows, 8))), "--rows challenges", SPLIT_ROWS


def import_afresh(arguments: str, folder: Path) -> Timing:
    for file in folder.glob("pufstation.db*"):
        file.unlink()
    return pufstation(f"import --run r {arguments}", folder)


def bench_text(folder: Path) -> None:
    rows = []
    for name, content, flags, baseline in text_cases():
        (folder / "in").write_bytes(content)
        ours = min(import_afresh(f"in {flags}", folder).seconds for _ in range(2))
        theirs = time_process([sys.executable, "-c", baseline], folder).seconds
        size = len(content) / 1e6
        peer = "numpy.loadtxt" if baseline == LOAD_COLUMNS else "csv.reader"
        rows.append([name, f"{size:.0f}", f"{size / ours:.0f}", f"{size / theirs:.0f} ({peer})"])
    print_table("Importing text", ["File", "MB", "MB/s", "Baseline, MB/s"], rows)


def row(job: str, ours: Timing, peer: str, seconds: float) -> list[str]:
    return [job, f"{ours.seconds:.2f}", f"{ours.peak_megabytes:.0f}", f"{seconds:.2f} ({peer})"]


def pypuf_rows(folder: Path) -> list[list[str]]:
    signs = 1 - 2 * bits(1_000_000, 65).astype(np.int8)
    np.savez(folder / "in.npz", challenges=signs[:, :64], information=signs[:, 64:])
    import_afresh("in.npz", folder)
    export = pufstation("export --run r --format pypuf --out out --force", folder, repeats=2)
    file = export.result["files"][0]
    saving = float(time_process([PYPUF_PYTHON, "-c", PYPUF_SAVE.format(file)], folder).output)
    loading = f"import numpy; dict(numpy.load({file!r}))"
    loaded = time_process([sys.executable, "-c", loading], folder).seconds
    return [
        row("Export a million pairs for pypuf", export, "pypuf's save", saving),
        row("Import them", import_afresh(file, folder), "numpy.load, storing nothing", loaded),
    ]


def npz_rows(folder: Path) -> list[list[str]]:
    np.savez(
        folder / "in.npz",
        challenges=RANDOM.integers(0, 256, (32_768, 32), dtype=np.uint8),
        responses=RANDOM.integers(0, 256, (218, 1, 2, 32_768, 32), dtype=np.uint8),
        challenge_bits=256,
        response_bits=256,
        delays=[8],
    )
    copying = "import numpy; numpy.savez('theirs.npz', **numpy.load('in.npz'))"
    copied = time_process([sys.executable, "-c", copying], folder).seconds
    stored = import_afresh("in.npz", folder)
    export = pufstation("export --run r --format npz --out out.npz", folder)
    return [
        row("Import a 457 MB npz", stored, "numpy.load and savez", copied),
        row("Export it", export, "the same", copied),
    ]


def main() -> None:
    with scratch() as folder:
        bench_text(folder)
        rows = pypuf_rows(folder) + npz_rows(folder)
        print_table("NumPy files", ["Job", "Seconds", "Peak MB", "Baseline, seconds"], rows)


if __name__ == "__main__":
    main()
