"""Runs the program inside `pufstation emulate`."""

import json
import shlex

from driver import PROGRAM


def inside(options, command):
    """The command line that runs `pufstation COMMAND` in an emulation with these options."""
    return f"emulate {options} -- {shlex.quote(str(PROGRAM))} {command}"


def script(station, options, text, **more):
    """Runs shell lines in one emulation, where $P is the program."""
    return station.run(f"emulate {options} -- sh -ec", text, env={"P": str(PROGRAM)}, **more)


def json_objects(text):
    decoder, objects = json.JSONDecoder(), []
    while text := text.lstrip():
        value, end = decoder.raw_decode(text)
        objects.append(value)
        text = text[end:]
    return objects


def logged(station, board):
    """What was done to a board, from the file that `--log usb.log` wrote."""
    lines = (station.folder / "usb.log").read_text().splitlines()
    return [line.split(" ", 1)[1] for line in lines if line.startswith(f"{board} ")]
