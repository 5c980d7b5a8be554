"""The backup format: a ZIP file with a manifest, a file of lines for each table, and the files.

Every later release must read it. Raise FORMAT only for what an earlier one would misread.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.management import CommandError
from django.utils.translation import gettext as _
from jsonschema import Draft202012Validator

from base.commands import MigrationName, unknown_migrations

FORMAT = 1
MANIFEST = "centralita-backup.json"
# Of the data folder. The rest of it is derived, or is about one machine.
SECRET_KEY, METRICS_TOKEN, ENGINES, UPLOADS = (
    "secret-key",
    "metrics-token",
    "engines.toml",
    "uploads",
)

_UNREADABLE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, RuntimeError)
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer", "minimum": 0}
_TEXTS = {"type": "array", "items": _TEXT}


def _object(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


_SHAPE = _object(
    format={"const": FORMAT},
    version=_TEXT,
    made_at=_TEXT,
    migrations=_TEXTS | {"minItems": 1},
    tables={
        "type": "object",
        "additionalProperties": _object(columns=_TEXTS, rows=_NUMBER, last_id=_NUMBER),
    },
    files=_TEXTS | {"contains": {"const": SECRET_KEY}},
)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    last_id: int


@dataclass
class Manifest:
    version: str  # Of the code that wrote it. The migrations alone decide who can read it.
    made_at: str
    migrations: list[str]  # As "app.name".
    tables: dict[str, Table] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)  # Relative to the data folder.

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self), indent=1)

    @property
    def migration_names(self) -> set[MigrationName]:
        return {each.partition(".")[::2] for each in self.migrations}

    @property
    def contents(self) -> str:
        tables = {
            "agents": "agents_agent",
            "documents": "knowledge_document",
            "calls": "telemetry_call",
            "tickets": "tickets_ticket",
        }
        return _(
            "Agents: %(agents)d. Documents: %(documents)d. Calls: %(calls)d. Tickets: %(tickets)d."
        ) % {key: self.tables[t].rows if t in self.tables else 0 for key, t in tables.items()}


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_member(name: str) -> str:
    return f"files/{name}"


def is_backup(file: Path) -> bool:
    """By its first member, so that one which was cut short counts."""
    with file.open("rb") as stream:
        head = stream.read(100)
    return head.startswith(b"PK") and file_member(SECRET_KEY).encode() in head


def secret_key_in(file: Path) -> bytes | None:
    """It tells whose backup it is. None if it cannot be read."""
    try:
        with ZipFile(file) as archive:
            return archive.read(file_member(SECRET_KEY))
    except (*_UNREADABLE, KeyError, OSError):
        return None


@contextmanager
def opened(file: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads all of it first, and raises CommandError unless this release can restore it."""
    ours = is_backup(file)
    try:
        with ZipFile(file) as archive:
            ours = ours or MANIFEST in archive.namelist()
            manifest = _manifest(json.loads(archive.read(MANIFEST)), file)
            members = {*map(table_member, manifest.tables), *map(file_member, manifest.files)}
            whole = members <= set(archive.namelist()) and archive.testzip() is None
    except (*_UNREADABLE, KeyError, OSError):
        whole = False
    if not whole and not ours:
        raise CommandError(_("%(file)s is not a backup of Centralita.") % {"file": file})
    if not whole or not all(map(_may_be_restored, manifest.files)):
        raise damaged(file)
    with ZipFile(file) as archive:
        yield archive, manifest


def damaged(file: Path) -> CommandError:
    message = _("%(file)s is damaged or incomplete. Copy it again, or use another backup.")
    return CommandError(message % {"file": file})


def _manifest(data: Any, file: Path) -> Manifest:
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise _newer(file, data.get("version", "?"))
    if not Draft202012Validator(_SHAPE).is_valid(data):
        raise damaged(file)
    tables = {n: Table(t["columns"], t["rows"], t["last_id"]) for n, t in data["tables"].items()}
    manifest = Manifest(data["version"], data["made_at"], data["migrations"], tables, data["files"])
    if unknown_migrations(manifest.migration_names):
        raise _newer(file, manifest.version)
    return manifest


def _newer(file: Path, version: str) -> CommandError:
    message = _("%(file)s comes from a newer Centralita (%(version)s). Install that, then restore.")
    return CommandError(message % {"file": file, "version": version})


def _may_be_restored(name: str) -> bool:
    parts = PurePosixPath(name).parts
    is_upload = len(parts) > 1 and parts[0] == UPLOADS and ".." not in parts
    return is_upload or name in (SECRET_KEY, METRICS_TOKEN, ENGINES)
