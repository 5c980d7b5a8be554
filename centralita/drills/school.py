"""A throwaway installation. It shares nothing with the real one but the downloaded models."""

import json
import os
import re
import secrets
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import httpx
import psycopg
from django.conf import settings

from centralita.drills import parts
from centralita.drills.disk import Disk
from centralita.drills.parts import DrillFailed, Part, free_port
from centralita.environment import without_settings

_PYTHON = [sys.executable, "-P", "-m"]
_KEPT = ("CENTRALITA_EMBEDDING_MODEL", "CENTRALITA_ENTAILMENT_MODEL")
_SET_UP = """
from base.commands import migrate_if_needed; migrate_if_needed()
from agents.models import Agent
print(Agent.objects.create(slug="drill", name="Aitana", prompt="Eres Aitana.").websocket_path)
"""
_ADD_DOCUMENT = """
from django.core.files.base import ContentFile
from knowledge.services import add_document
add_document("{name}.txt", ContentFile(b"El aula {name} abre por la tarde."))
"""


class School:
    def __init__(self, stack: ExitStack, disk: Disk, logs: Path, *, embedded: bool) -> None:
        self.disk, self.key = disk, secrets.token_hex(16)
        self._folder = disk.folder
        model_port, port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{port}"
        self._client = stack.enter_context(
            httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        )
        inherited = without_settings(os.environ) | {
            k: v for k, v in os.environ.items() if k in _KEPT
        }
        self._environment = inherited | {
            "CENTRALITA_DATA": str(disk.folder / "data"),
            "CENTRALITA_ENGINE": "openai",
            "CENTRALITA_ENGINE_URL": f"http://127.0.0.1:{model_port}/v1",
            "CENTRALITA_TOKENIZER": settings.FALLBACK_MODEL,
            "CENTRALITA_DRAIN_S": "0",
            "CENTRALITA_BACKUP_KEEP": "0",
            "CENTRALITA_METRICS_TOKEN": self.key,
            "RETELL_API_KEY": self.key,
            "RETELL_BASE_URL": f"http://127.0.0.1:{model_port}",  # Anything but the real one.
        }
        model = [*_PYTHON, "centralita.drills.model", str(model_port)]
        self.parts = {"engine": Part("engine", model, model_port, disk.folder, logs, inherited)}
        if not embedded:
            (folder := disk.folder / "postgresql").mkdir(mode=0o700)
            (folder / "password").write_text(self.key)
            self.parts["database"] = database = parts.postgresql(folder, logs)
            self.parts["redis"] = redis = parts.redis(disk.folder, logs, self.key)
            self._environment |= {
                "DATABASE_URL": f"postgresql://drill:{self.key}@127.0.0.1:{database.port}/postgres",
                "REDIS_URL": f"redis://:{self.key}@127.0.0.1:{redis.port}/0",
            }
        for part in self.parts.values():
            stack.callback(part.stop)
            part.keep_up()
        self.socket_url = f"ws://127.0.0.1:{port}{self._shell(_SET_UP)}"
        serve = [*_PYTHON, "centralita", "serve", "--port", str(port)]
        self.parts["server"] = Part("server", serve, port, disk.folder, logs, self._environment)
        stack.callback(self.parts["server"].stop)
        self.parts["server"].keep_up()

    def is_ready(self) -> bool:
        if (server := self.parts["server"]).process is None or server.process.poll() is not None:
            raise DrillFailed(f"The server has stopped by itself. See {server.log}.")
        try:
            return self._client.get("/readyz").is_success
        except httpx.HTTPError:
            return False

    def writes_waiting(self) -> int:
        metrics = self._client.get("/metrics", headers={"Authorization": f"Bearer {self.key}"})
        found = re.search(r"^centralita_writer_backlog (\d+)", metrics.text, re.MULTILINE)
        return int(found[1]) if found else 0

    def worker_pid(self) -> int | None:
        """Of the one that this server has started, once it has reached the broker."""
        server = self.parts["server"].process
        for (data,) in self.sql(
            "SELECT CAST(data AS TEXT) FROM jobs_beat WHERE name LIKE 'worker@%'"
        ):
            pid = int(json.loads(data)["pid"])
            ps = subprocess.run(
                ["ps", "-o", "ppid=", "-p", str(pid)], capture_output=True, check=False
            )
            if server is not None and ps.stdout.strip() == str(server.pid).encode():
                return pid
        return None

    def add_document(self) -> None:
        self._shell(_ADD_DOCUMENT.format(name=secrets.token_hex(4)))

    def has_work_left(self) -> bool:
        return bool(
            self.sql(
                "SELECT 1 FROM jobs_job UNION SELECT 1 FROM knowledge_document "
                "WHERE status <> 'ready' UNION SELECT 1 FROM telemetry_call WHERE connected"
            )
        )

    def tickets(self) -> dict[int, tuple[str, list[str]]]:
        """By number, each one's call and the words that it rests on."""
        rows = self.sql("SELECT id, call_id, CAST(evidence AS TEXT) FROM tickets_ticket")
        return {
            number: (call_id, [line["text"] for line in json.loads(evidence)])
            for number, call_id, evidence in rows
        }

    def sql(self, query: str) -> list[Any]:
        url, file = self._environment.get("DATABASE_URL"), self._folder / "data/centralita.sqlite3"
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(file, timeout=60)
        ) as database:
            return list(database.execute(query).fetchall())

    def _shell(self, code: str) -> str:
        command = [*_PYTHON, "centralita", "shell", "--no-imports", "-c", code]
        done = subprocess.run(
            command, env=self._environment, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise DrillFailed(f"A command failed in the drill's installation:\n{done.stderr}")
        return done.stdout.strip()


@contextmanager
def throwaway_school(logs: Path, *, embedded: bool, mount: bool) -> Iterator[School]:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="centralita-drill-")))
        scratch.chmod(0o711)  # PostgreSQL may run as another user.
        disk = stack.enter_context(closing(Disk(scratch / "disk", mount=mount)))
        yield School(stack, disk, logs, embedded=embedded)
