"""A board's top level as yosys reads it, with nothing swapped: the PLL, the station and timed
fabrics together. Frames are made and read here from docs/wire-protocol.md alone."""

import random
import re
import struct
import subprocess
import zlib
from pathlib import Path

import project
from test_fabrics import ARBITER, HBN, RING, xor_network
from timed_bank import CELL_MODEL, write_netlist

IDENTITY = 0x0123456789ABCDEF
SESSION = 0xC0FFEE


def frame(kind, sequence, payload):
    body = struct.pack("<BI", kind, sequence) + payload
    body += struct.pack("<I", zlib.crc32(body))
    return b"\xc0" + body.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc") + b"\xc0"


def measure(sequence, fabric, challenge, chains=(0, 1), settle=0, taps=0, tuning=()):
    """One round of three votes, with one byte of outvoted count."""
    header = struct.pack("<I4B3HI", 0, fabric, *chains, 1, 3, 1, settle, taps)
    header += struct.pack("<8bH", *(*tuning, *[0] * 8)[:8], 1)
    return frame(0x02, sequence, header + challenge)


def reply(kind, sequence, payload):
    return frame(kind, sequence, struct.pack("<I", SESSION) + payload)


def readouts(sequence, responses, unsettled=0):
    unanimous = b"".join(response + b"\0" for response in responses)
    return reply(0x82, sequence, unanimous + struct.pack("<I", unsettled))


def mirrored(word):
    return int(f"{word:0256b}"[::-1], 2).to_bytes(32, "big")


def converse(folder, requests):
    board = project.boards()["qmtech_10cl006"]
    write_netlist(board.sources(folder, "compact", IDENTITY), board.name, folder)
    wire = b"".join(requests)
    (folder / "request.hex").write_text(wire.hex("\n"))
    options = [f"-Ptimed_board.RequestBytes={len(wire)}", f"-Ptimed_board.Replies={len(requests)}"]
    sources = [Path(__file__).with_name("timed_board.sv"), CELL_MODEL, "netlist.v"]
    subprocess.run(
        ["iverilog", "-g2012", *options, "-o", "bench", *sources], cwd=folder, check=True
    )
    output = subprocess.check_output(["vvp", "-n", "bench"], cwd=folder, text=True)
    received = bytes.fromhex("".join(re.findall(r"^received (\S+)$", output, re.MULTILINE)))
    return re.findall(rb"\xc0[^\xc0]+\xc0", received)


def test_a_whole_board_answers_through_its_pins(tmp_path):
    word = random.Random(1).getrandbits(256)
    # All cells are equally slow here, so tuning alone decides a race and a ring never settles.
    identity, hbn, early, late, ring = converse(
        tmp_path,
        [
            frame(0x01, 1, struct.pack("<I", SESSION)),
            measure(2, HBN, mirrored(word), taps=0b1010),
            measure(3, ARBITER, bytes(range(8)), chains=(1, 2), tuning=(-1, 1, -1)),
            measure(4, ARBITER, bytes(range(8)), chains=(1, 2), tuning=(1, -1, -1)),
            measure(5, RING, bytes(8), settle=2),
        ],
    )
    described = struct.pack("<BBQIHHB", 1, 0, IDENTITY, 48_000_000, 1984, 4095, 3)
    described += struct.pack("<BBHHBBB", ARBITER, 0, 64, 1, 3, 0, 31)
    described += struct.pack("<BBHHBBB", RING, 0, 64, 1, 2, 0, 0)
    described += struct.pack("<BBHHBBB", HBN, 0, 256, 256, 1, 20, 0)
    assert identity == reply(0x81, 1, described)
    assert hbn == readouts(2, [mirrored(xor_network(0, word, tap)) for tap in (2, 4)])
    assert early == readouts(3, [b"\x80"])
    assert late == readouts(4, [b"\x00"])
    assert ring in [readouts(5, [response], unsettled=3) for response in (b"\x00", b"\x80")]
