"""The processes of a throwaway installation. A drill kills them, and starts them again."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_START_WITHIN_S = 300


class DrillFailed(Exception):
    """The drill itself could not run."""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@dataclass
class Part:
    name: str
    command: Sequence[str | Path]
    port: int
    folder: Path
    logs: Path
    environment: Mapping[str, str] | None = None
    user: str | None = None
    # A command that succeeds once it is up, if its port is not enough.
    probe: Sequence[str | Path] = ()
    process: subprocess.Popen[bytes] | None = None

    @property
    def log(self) -> Path:
        return self.logs / f"{self.name}.log"

    def keep_up(self) -> None:
        """Returns once it is listening."""
        deadline_s = time.monotonic() + _START_WITHIN_S
        starts = 0
        while True:
            if self.process is None or self.process.poll() is not None:
                time.sleep(min(starts, 1))
                starts += 1
                self._start()
            if self._answers():
                return
            if starts > 10 or time.monotonic() > deadline_s:
                raise DrillFailed(f"The {self.name} did not start. See {self.log}.")
            time.sleep(0.1)

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()

    def stop(self) -> None:
        if self.process is not None:
            # On SIGTERM, PostgreSQL would wait for its clients.
            self.process.send_signal(signal.SIGQUIT if self.name == "database" else signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(60)
            self.kill()

    def _start(self) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.environment,
                user=self.user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl+C is for the drill, which stops them in order.
            )

    def _answers(self) -> bool:
        if self.probe:
            return not subprocess.call(self.probe, stdout=subprocess.DEVNULL)
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))


def postgresql_programs() -> Path | None:
    """Debian keeps them off the path."""
    debians = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")))
    initdb = debians[-1] if debians else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


def postgresql(folder: Path, logs: Path) -> Part:
    """With one superuser, `drill`, whose password is in `password` beside the data."""
    if (programs := postgresql_programs()) is None:
        raise DrillFailed("PostgreSQL is not installed. Install it, or use --embedded.")
    initdb, port = programs / "initdb", free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    if user:
        for path in (folder, folder / "password"):
            shutil.chown(path, user)
    # Small log segments, so that a full disk is felt at once.
    options = "-D data -U drill -A scram-sha-256 --pwfile=password -E UTF8 --wal-segsize=1 -N"
    done = subprocess.run(
        [initdb, *options.split()], cwd=folder, user=user, capture_output=True, check=False
    )
    if done.returncode:
        raise DrillFailed(f"initdb failed: {done.stderr.decode(errors='replace')}")
    where = ["-h", "127.0.0.1", "-p", str(port)]
    command: list[str | Path] = [programs / "postgres", "-D", "data", "-k", "", *where]
    probe: list[str | Path] = [programs / "pg_isready", "-U", "drill", "-d", "postgres", *where]
    return Part("database", command, port, folder, logs, user=user, probe=probe)


def redis(folder: Path, logs: Path, password: str) -> Part:
    if (program := shutil.which("redis-server")) is None:
        raise DrillFailed("Redis is not installed. Install it, or use --embedded.")
    port, file = free_port(), folder / "redis.conf"
    file.touch(mode=0o600)
    file.write_text(f'bind 127.0.0.1\nport {port}\nsave ""\nrequirepass {password}\n')
    return Part("redis", [program, file], port, folder, logs)
