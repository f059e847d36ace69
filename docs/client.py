"""A client of the pufstation daemon. docs/daemon.md shows how to run it."""

import socket
import struct
import sys
from typing import Any

import proto.quality_pb2 as quality_pb2
import proto.runs_pb2 as runs_pb2
import proto.station_pb2 as station_pb2


def call(path: str, command: Any, result: Any) -> Any:
    """Sends one command to the daemon at `path`, and fills in and returns `result`."""
    request = station_pb2.Request()
    request.command.Pack(command)
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as replies:
        connection.connect(path)
        connection.sendall(struct.pack(">I", request.ByteSize()) + request.SerializeToString())
        reply = station_pb2.Reply()
        while not reply.HasField("outcome"):  # until then, reply.job has the progress
            (length,) = struct.unpack(">I", replies.read(4))
            reply.ParseFromString(replies.read(length))
    if reply.outcome.exit_status != 0:
        raise RuntimeError(reply.outcome.error)
    reply.outcome.result.Unpack(result)
    return result


if __name__ == "__main__":
    collect = runs_pb2.CollectRequest(
        run="from-python", boards={"boards": "model:8"}, puf={"puf": "hbn"}, challenges="random:50"
    )
    call(sys.argv[1], collect, runs_pb2.CollectResult())
    analyze = quality_pb2.AnalyzeQualityRequest(run={"run": "from-python"})
    quality = call(sys.argv[1], analyze, quality_pb2.AnalyzeQualityResult())
    print(f"inter distance {quality.inter_distance:.3f} ({quality.provenance.origin})")
