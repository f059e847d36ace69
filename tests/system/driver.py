"""Drives the built program as a user would."""

import json
import os
import shlex
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PUFSTATION_BUILD", ROOT / "build"))
PROGRAM = BUILD / "pufstation"
DATA = ROOT / "tests" / "data"
FIELD_DATA = ROOT.parent / "shared" / "reference" / "field-data"


def wait_until(condition, seconds=120):
    """Returns the first true value of `condition()`. The limit only keeps a fault from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


class Station:
    """A folder with its own pufstation.db. A command is one string, then any literal arguments."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.database = self.folder / "pufstation.db"
        self.socket = self.folder / "pufstation.db.sock"
        self._started = []

    @staticmethod
    def command_line(command, *arguments):
        return [str(PROGRAM), *shlex.split(command), *map(str, arguments)]

    def run(self, command, *arguments, status=0, env=None, **options):
        """Waits for the command and checks its exit status, unless `status` is None."""
        done = subprocess.run(
            self.command_line(command, *arguments),
            cwd=self.folder,
            capture_output=True,
            text=True,
            env={**os.environ, **(env or {})},
            timeout=900,
            **options,
        )
        assert status is None or done.returncode == status, (done.returncode, done.stderr)
        return done

    def json(self, command, *arguments, **options):
        return json.loads(self.run(command, *arguments, "--json", **options).stdout)

    def refused(self, command, *arguments, status=2, **options):
        """The one line with which a mistake is refused, having changed nothing."""
        before = self._contents()
        done = self.run(command, *arguments, status=status, **options)
        assert done.stdout == ""
        assert len(done.stderr.splitlines()) == 1, done.stderr
        assert self._contents() == before
        return done.stderr

    def start(self, command, *arguments, **options):
        """Starts the command in the background; it is killed when the test ends."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        process = subprocess.Popen(
            self.command_line(command, *arguments), cwd=self.folder, **options
        )
        self._started.append(process)
        return process

    @contextmanager
    def daemon(self):
        """A daemon that must stop cleanly. Its log is daemon.log in the folder."""
        log = self.folder / "daemon.log"
        with log.open("w") as stream:
            process = self.start("daemon", stderr=stream)
        wait_until(lambda: "serving" in log.read_text())
        yield process
        process.send_signal(signal.SIGTERM)
        assert process.wait(120) == 0, log.read_text()

    def sql(self, query, *parameters):
        with closing(sqlite3.connect(self.database, timeout=60)) as connection, connection:
            return connection.execute(query, parameters).fetchall()

    def readouts(self, run):
        """Every readout of a run, in an order and form that do not depend on how it is stored."""
        return self.sql(
            "SELECT board, delay, challenge_number, round, challenge, response, outvoted "
            "FROM readouts WHERE run = ? ORDER BY 1, 2, 3, 4",
            run,
        )

    def close(self):
        for process in self._started:
            process.kill()
            process.communicate()

    def _contents(self):
        return self.database.read_bytes() if self.database.is_file() else None
