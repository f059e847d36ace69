"""Talks to a board through unmodified libftdi, sharing no code with the host or the emulator.

Usage: libftdi_client.py [MISTAKE]. Prints the replies to a Hello and to one Measure as JSON.
"""

import ctypes
import json
import struct
import sys
import time
import zlib

INTERFACE_B = 2
RTS_CTS = 0x100
SESSION = 0x00DBC0AA  # holds both bytes that need escaping
CHALLENGES = bytes(range(256)) * 6  # 48 of 256 bits, so the reply spans several packets

ftdi = ctypes.CDLL("libftdi1.so.2")
ftdi.ftdi_new.restype = ctypes.c_void_p
libusb = ctypes.CDLL("libusb-1.0.so.0")


def encode(kind, sequence, payload):
    body = struct.pack("<BI", kind, sequence) + payload
    body += struct.pack("<I", zlib.crc32(body))
    return b"\xc0" + body.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc") + b"\xc0"


def decode(wire):
    bodies = [
        p.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb") for p in wire.split(b"\xc0")
    ]
    return [
        {"type": body[0], "payload": body[5:-4].hex()}
        for body in bodies
        if len(body) >= 9 and body[-4:] == struct.pack("<I", zlib.crc32(body[:-4]))
    ]


def open_board(mistake):
    context = ctypes.c_void_p(ftdi.ftdi_new())
    assert ftdi.ftdi_set_interface(context, INTERFACE_B) == 0
    assert ftdi.ftdi_usb_open_desc(context, 0x0403, 0x6010, b"Arrow USB Blaster", b"SIM-0002") == 0
    assert ftdi.ftdi_set_baudrate(context, 3_000_000 if mistake == "baud" else 6_000_000) == 0
    assert ftdi.ftdi_set_line_property(context, 8, 0, 2 if mistake == "parity" else 0) == 0
    if mistake != "flow":
        assert ftdi.ftdi_setflowctrl(context, RTS_CTS) == 0
    assert ftdi.ftdi_setrts(context, 1) == 0
    if mistake == "unclaimed":
        handle = ctypes.cast(context, ctypes.POINTER(ctypes.c_void_p))[1]  # ftdi_context.usb_dev
        assert libusb.libusb_release_interface(ctypes.c_void_p(handle), 1) == 0
    return context


def main(mistake=None):
    context = open_board(mistake)
    # The HBN, one chain, no outvoted counts, one vote and round, at tap 8.
    header = struct.pack("<IBBBBHHHI8xH", 0, 3, 0, 1, 0, 1, 1, 0, 1 << 7, len(CHALLENGES) // 32)
    request = encode(1, 1, struct.pack("<I", SESSION)) + encode(2, 2, header + CHALLENGES)
    written = ftdi.ftdi_write_data(context, request, len(request))
    wire, buffer = b"", ctypes.create_string_buffer(4096)
    deadline = time.monotonic() + (0.5 if mistake else 60)
    while written > 0 and len(decode(wire)) < 2 and time.monotonic() < deadline:
        count = ftdi.ftdi_read_data(context, buffer, len(buffer))
        assert count >= 0
        wire += buffer.raw[:count]
    ftdi.ftdi_free(context)
    print(json.dumps({"written": written > 0, "frames": decode(wire), "sent": CHALLENGES.hex()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
