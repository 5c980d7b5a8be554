"""Start the servers that a benchmark needs, on loopback and in a scratch folder."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from centralita.environment import without_settings

# The installation's own data must never be touched.
_PRIVATE = ("DATABASE_URL", "REDIS_URL", "QDRANT_URL", "CENTRALITA_ENGINES_FILE")
_PAGES_MARK = "invented.txt"
_PYTHON = [sys.executable, "-P", "-m"]


class BenchFailed(Exception):
    pass


@dataclass(frozen=True)
class Rig:
    url: str
    pid: int
    environment: Mapping[str, str]
    socket_paths: Mapping[str, str]

    def socket_url(self, design: str) -> str:
        return self.url.replace("http", "ws", 1) + self.socket_paths[design]

    def turns(self) -> dict[str, list[dict[str, Any]]]:
        """The traces, by call."""
        calls = map(json.loads, _centralita(self.environment, "export", "calls").splitlines())
        return {call["call_id"]: call["turns"] for call in calls}

    def resident_mib(self) -> float:
        kib = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])
        return round(int(kib) / 1024, 1)


@contextmanager
def centralita_server(
    folder: Path, log: Path, variables: Mapping[str, str], *options: str
) -> Iterator[Rig]:
    environment = _environment(folder) | {
        # Out of reach, so that the first thing spoken is always the model's first sentence.
        "CENTRALITA_HOLDING_AFTER_S": "600",
        "CENTRALITA_APOLOGY_AFTER_S": "600",
        **variables,
    }
    with _running(
        [*_PYTHON, "centralita.bench.child", "serve", *options], environment, log
    ) as process:
        url = _first_line(process, log)
        agents = json.loads(_centralita(environment, "agents", "--json"))
        paths = {agent["slug"]: agent["websocket_path"] for agent in agents}
        yield Rig(url, process.pid, environment, paths)


def measured_apart(
    part: str, folder: Path, log: Path, *arguments: object, **variables: str
) -> dict[str, Any]:
    command = [*_PYTHON, "centralita.bench.child", part, *map(str, arguments)]
    with _running(command, _environment(folder) | variables, log) as process:
        output, _ = process.communicate()
    if process.returncode:
        raise BenchFailed(f"The {part} could not be measured. See {log}.")
    return dict(json.loads(output))


def timed_pages(folder: Path, calls: int, requests: int, log: Path) -> dict[str, Any]:
    """`folder` is filled, unless an earlier run did that."""
    mark = folder / _PAGES_MARK
    if folder.exists() and not mark.exists() and any(folder.iterdir()):
        raise BenchFailed(f"{folder} is not empty, and is not a folder that bench has kept.")
    folder.mkdir(parents=True, exist_ok=True)
    mark.write_text("`centralita bench --parts pages` invented all the data in this folder.\n")
    environment = without_settings(os.environ) | {"CENTRALITA_DATA": str(folder)}
    command = [*_PYTHON, "centralita.bench.child", "pages", str(calls), str(requests)]
    with _running(command, environment, log) as process:
        output, _ = process.communicate()
    if process.returncode:
        raise BenchFailed(f"The pages could not be timed. See {log}.")
    return dict(json.loads(output))


@contextmanager
def instant_model_server(log: Path) -> Iterator[str]:
    with _running([*_PYTHON, "centralita.bench.instant_model"], os.environ, log) as process:
        yield _first_line(process, log)


@contextmanager
def ollama_server(program: str, weights: Path, folder: Path, log: Path) -> Iterator[str]:
    """Serves the same weights, unquantised, as the model `bench`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    environment = os.environ | {
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(folder / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_KEEP_ALIVE": "-1",
        "OLLAMA_CONTEXT_LENGTH": "4096",
    }
    source = folder / "weights"
    source.mkdir(parents=True)
    for file in filter(Path.is_file, weights.iterdir()):  # Ollama refuses the hub cache's links.
        shutil.copyfile(file, source / file.name)
    (folder / "Modelfile").write_text(f"FROM {source}\n")
    with _running([program, "serve"], environment, log) as process:
        while not _answers(f"http://{address}"):
            if process.poll() is not None:
                raise BenchFailed(f"Ollama did not start. See {log}.")
            time.sleep(0.2)
        with log.open("a") as output:
            create = [program, "create", "bench", "-f", str(folder / "Modelfile")]
            if subprocess.call(create, env=environment, stdout=output, stderr=output):
                raise BenchFailed(f"Ollama could not import the model. See {log}.")
        yield f"http://{address}/v1"


def _environment(data: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _PRIVATE}
    unlimited = {"CENTRALITA_CAPACITY": "0", "CENTRALITA_DRAIN_S": "0", "CENTRALITA_RETELL_IPS": ""}
    return inherited | unlimited | {"CENTRALITA_DATA": str(data)}


@contextmanager
def _running(
    command: list[str], environment: Mapping[str, str], log: Path
) -> Iterator[subprocess.Popen[str]]:
    with (
        log.open("a") as errors,
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


def _first_line(process: subprocess.Popen[str], log: Path) -> str:
    assert process.stdout is not None
    for line in process.stdout:
        if line.startswith("http://"):
            return line.strip()
    raise BenchFailed(f"A server did not start. See {log}.")


def _answers(url: str) -> bool:
    with suppress(httpx.HTTPError):
        return httpx.get(url, trust_env=False).is_success
    return False


def _centralita(environment: Mapping[str, str], *arguments: str) -> str:
    command = [*_PYTHON, "centralita", *arguments]
    return subprocess.check_output(command, env=environment, encoding="utf-8")
