import os
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import CommandError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from base.commands import DatabaseCommand
from knowledge.models import DEFAULT_COLLECTION, Document
from knowledge.services import UploadRefused, add_document, confirm_document, ingest_now

# What Windows and Office leave in folders.
_LITTER_PREFIXES = (".", "~$", "thumbs.db", "desktop.ini", "__macosx")


@dataclass(frozen=True)
class Choices:
    collection: str
    allow_personal_data: bool


@dataclass(frozen=True)
class Outcome:
    file: str
    status: str
    passages: int = 0
    error: str | None = None
    held: bool = False
    warnings: tuple[str, ...] = ()


class Command(DatabaseCommand):
    help = "Add files, or every file in a folder, to the knowledge base. Needs no running server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", type=Path)
        parser.add_argument("--collection", default=DEFAULT_COLLECTION, help="Created if needed.")
        parser.add_argument("--json", action="store_true", help="Print a JSON line for each file.")
        parser.add_argument(
            "--allow-personal-data",
            action="store_true",
            help="Also use files that look like personal records. Agents may read them out.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        choices = Choices(options["collection"], options["allow_personal_data"])
        failures = 0
        for path in options["paths"]:
            for outcome in _ingest_path(path, choices):
                failures += outcome.error is not None
                if options["json"]:
                    self.write_json(asdict(outcome))
                else:
                    self.stdout.write(_describe(outcome))
        if failures:
            message = ngettext("%(count)s file failed.", "%(count)s files failed.", failures)
            raise CommandError(message % {"count": failures})


def _ingest_path(path: Path, choices: Choices) -> Iterator[Outcome]:
    try:
        if path.is_dir():
            yield from _ingest_folder(path, choices)
        elif path.is_file():
            yield _ingest_file(path, choices)
        else:
            yield _failure(path, _("There is no file or folder at this path."))
    except OSError as error:
        yield _failure(path, _("This file could not be copied: %(reason)s.") % {"reason": error})


def _ingest_folder(folder: Path, choices: Choices) -> Iterator[Outcome]:
    children = [
        child
        for child in sorted(folder.iterdir())
        if not child.name.lower().startswith(_LITTER_PREFIXES)
    ]
    if not children:
        yield _failure(folder, _("This folder has no files."))
    for child in children:
        # A linked folder may lead back here, and an empty one further down is no mistake.
        if not child.is_dir() or (not child.is_symlink() and any(child.iterdir())):
            yield from _ingest_path(child, choices)


def _ingest_file(path: Path, choices: Choices) -> Outcome:
    try:
        with path.open("rb") as file:
            added = add_document(path.name, File(file), collection=choices.collection)
        if choices.allow_personal_data:
            confirm_document(added.document, by="centralita ingest")
        document = ingest_now(added.document)
    except UploadRefused as refusal:
        return _failure(path, str(refusal))
    except Document.DoesNotExist:
        return _failure(path, _("Someone deleted this document while it was being read."))
    if document.status == Document.Status.FAILED:
        return _failure(path, document.error_message)
    if document.status == Document.Status.HELD:
        remedy = _("Confirm it on the Knowledge page, or repeat with --allow-personal-data.")
        return replace(_failure(path, f"{document.error_message} {remedy}"), held=True)
    return Outcome(
        _printable(path), "ready", document.passages.count(), warnings=tuple(document.warnings)
    )


def _failure(path: Path, error: str) -> Outcome:
    return Outcome(_printable(path), "failed", error=error)


def _printable(path: Path) -> str:
    """A name unpacked from a Windows archive may not be UTF-8."""
    return os.fsencode(path).decode(errors="replace")


def _describe(outcome: Outcome) -> str:
    if outcome.error is not None:
        return _("%(file)s: failed. %(reason)s") % {"file": outcome.file, "reason": outcome.error}
    ready = ngettext(
        "%(file)s: ready, %(count)s passage.",
        "%(file)s: ready, %(count)s passages.",
        outcome.passages,
    ) % {"file": outcome.file, "count": outcome.passages}
    return " ".join([ready, *outcome.warnings])
