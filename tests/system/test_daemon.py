"""Jobs outlive clients, and no client can harm one."""

import os
import pty
import random
import signal
import socket
import stat
import struct

from driver import Station, wait_until

ENDLESS = "collect --run long --boards model:4 --puf hbn --challenges random:50000 --votes 999"
SMALL = "collect --boards model:3 --puf hbn --challenges random:40 --votes 3 --seed 1"


def job(station):
    return next((job for job in station.json("status")["jobs"] if job["run"] == "long"), None)


def has_stored_more_than(station, readouts):
    return (status := job(station)) and status["done"] > readouts and status


def connect(station):
    client = socket.socket(socket.AF_UNIX)
    client.connect(
        f"/proc/self/fd/{(folder := os.open(station.folder, os.O_PATH))}/{station.socket.name}"
    )
    os.close(folder)
    return client


def test_commands_give_the_same_results_through_the_daemon(station, tmp_path):
    alone = Station(tmp_path / "alone")
    alone.run(f"{SMALL} --run a")
    with station.daemon():
        assert stat.S_IMODE(station.socket.stat().st_mode) == 0o600
        station.run(f"{SMALL} --run a")
        assert station.json("analyze quality --run a") == alone.json("analyze quality --run a")
        assert "there is no run" in station.run("analyze quality --run b", status=2).stderr
        states = [(job["command"], job["state"]) for job in station.json("status")["jobs"]]
        assert states[0] == ("collect", "done") and states[-1] == ("analyze quality", "failed")
        assert "already serves" in station.run("daemon", status=1).stderr
    assert not station.socket.exists()
    assert station.readouts("a") == alone.readouts("a")
    log = (station.folder / "daemon.log").read_text().upper()
    assert not any(response[:16] in log for *_, response, _ in station.readouts("a"))


def test_a_job_outlives_its_client_and_is_cancelled_by_name(station):
    with station.daemon():
        client = station.start(ENDLESS)
        wait_until(lambda: has_stored_more_than(station, 0))
        client.kill()
        client.wait()
        before = job(station)["done"]
        later = wait_until(lambda: has_stored_more_than(station, before))
        assert later["state"] == "running" and later["per_second"] > 0 and later["seconds_left"] > 0
        assert [board["serial"] for board in later["per_board"]] == [f"SIM-000{n}" for n in "1234"]

        cancelled = station.json("cancel --run long")["job"]
        assert cancelled["state"] == "cancelled"
        assert station.json("runs")["runs"][0]["readouts"] == cancelled["done"]
        assert "no such job" in station.run("cancel", status=2).stderr


def test_sigterm_stores_what_was_measured_and_tells_the_client(station):
    with station.daemon():
        client = station.start(ENDLESS)
        seen = wait_until(lambda: has_stored_more_than(station, 0))
    assert "--resume" in client.communicate()[1] and client.returncode == 1
    assert station.json("runs")["runs"][0]["readouts"] >= seen["done"]
    assert station.json("status") == {"daemon": False, "jobs": [], "incomplete_runs": ["long"]}


def test_a_killed_daemons_socket_is_in_nobodys_way(station):
    daemon = station.start("daemon")
    wait_until(station.socket.exists)
    daemon.kill()
    daemon.wait()
    station.run(f"{SMALL} --run a")
    with station.daemon():
        assert station.json("status")["daemon"]


def test_silent_dead_and_nonsensical_clients_harm_no_job(station):
    rng = random.Random(1)
    with station.daemon():
        station.run(ENDLESS, "--detach")
        silent = [connect(station) for _ in range(300)]
        for length in [0, 1, 50, 5000]:
            with connect(station) as client:
                client.sendall(struct.pack(">I", length) + rng.randbytes(length))
                assert client.recv(4096)
        with connect(station) as client:
            client.sendall(b"GET / HTTP/1.1\r\n\r\n")
            assert b"exceeds the limit" in client.recv(4096)
        with connect(station) as client:
            client.sendall(struct.pack(">I", 1000) + b"half")
        before = job(station)["done"]
        assert wait_until(lambda: has_stored_more_than(station, before))["state"] == "running"
    for client in silent:
        client.close()


def test_status_is_live_on_a_terminal(station):
    with station.daemon():
        station.run(ENDLESS, "--detach")
        screen, terminal = pty.openpty()
        status = station.start("status", stdout=terminal)
        shown = b""
        while shown.count(b"Job 1, collect long: running") < 2:
            shown += os.read(screen, 65536)
        assert b"SIM-0004 (simulated)" in shown
        status.send_signal(signal.SIGINT)
        assert status.wait() == 0
        os.close(screen)
        os.close(terminal)


def test_the_socket_works_in_a_folder_deeper_than_a_socket_address(tmp_path):
    station = Station(tmp_path / ("deep" * 40))
    with station.daemon():
        assert station.json("status")["daemon"]
    assert "no daemon answers" in station.run("status --socket gone.sock", status=1).stderr


def test_a_socket_never_stands_in_for_another_database(station):
    station.run(f"{SMALL} --run a")
    with station.daemon():
        refusal = station.refused("delete --run a --yes --db other.db --socket pufstation.db.sock")
        assert "not" in refusal and "other.db" in refusal
        assert station.json("runs --db pufstation.db --socket pufstation.db.sock")["runs"]


def test_standard_input_is_the_clients_even_with_a_daemon(station):
    with station.daemon():
        station.run("import --run a /dev/stdin", input="challenge,response\n0011,1\n0101,0\n")
    assert len(station.readouts("a")) == 2
