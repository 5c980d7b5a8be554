import os
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import CommandError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from base.commands import DatabaseCommand
from knowledge.duplicates import keep_both, rivals, twins
from knowledge.files import accepted_name, checksum_of
from knowledge.limits import MAX_FILE_BYTES
from knowledge.models import DEFAULT_COLLECTION, Document, Validity
from knowledge.placing import collection_name
from knowledge.problems import Refused
from knowledge.services import add_document, confirm_document, ingest_now
from knowledge.versions import replace_file

# What Windows and Office leave in folders.
_LITTER_PREFIXES = (".", "~$", "thumbs.db", "desktop.ini", "__macosx")
_AUTHOR = "centralita ingest"


@dataclass(frozen=True)
class Run:
    collection: str
    allow_personal_data: bool
    paths: list[Path]
    # Two files of one name that are given together are both wanted.
    documents: set[int] = field(default_factory=set)

    def includes(self, source_path: str) -> bool:
        file = Path(source_path)
        return any(file.is_relative_to(path.resolve()) for path in self.paths) and file.is_file()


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
        run = Run(options["collection"], options["allow_personal_data"], options["paths"])
        failures = 0
        for path in run.paths:
            for outcome in _ingest_path(path, run):
                failures += outcome.error is not None
                if options["json"]:
                    self.write_json(asdict(outcome))
                else:
                    self.stdout.write(_describe(outcome))
        if failures:
            message = ngettext("%(count)s file failed.", "%(count)s files failed.", failures)
            raise CommandError(message % {"count": failures})


def _ingest_path(path: Path, run: Run) -> Iterator[Outcome]:
    try:
        if path.is_dir():
            yield from _ingest_folder(path, run)
        elif path.is_file():
            yield _ingest_file(path, run)
        else:
            yield _failure(path, _("There is no file or folder at this path."))
    except OSError as error:
        yield _failure(path, _("This file could not be copied: %(reason)s.") % {"reason": error})


def _ingest_folder(folder: Path, run: Run) -> Iterator[Outcome]:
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
            yield from _ingest_path(child, run)


def _ingest_file(path: Path, run: Run) -> Outcome:
    try:
        with path.open("rb") as file:
            document, is_new_version = _store(path, File(file), run)
        if run.allow_personal_data:
            confirm_document(document, by=_AUTHOR)
        ingest_now(document)
    except Refused as refusal:
        return _failure(path, str(refusal))
    except Document.DoesNotExist:
        return _failure(path, _("Someone deleted this document while it was being read."))
    error = document.error_message
    if document.serves_earlier_version:
        error += " " + _("The agents go on using the earlier version until this one is ready.")
    if document.status == Document.Status.FAILED:
        return _failure(path, error)
    if document.status == Document.Status.HELD:
        remedy = _("Confirm it on the Knowledge page, or repeat with --allow-personal-data.")
        return replace(_failure(path, f"{error} {remedy}"), held=True)
    warnings = (*document.warnings, *_remarks(document, is_new_version=is_new_version))
    return Outcome(_printable(path), "ready", document.passages.count(), warnings=warnings)


def _store(path: Path, content: "File[Any]", run: Run) -> tuple[Document, bool]:
    """The document, and whether the file is a new version of it."""
    source = _printable(path.resolve())
    if document := _replaced_by(path, content, source, run):
        replace_file(document, path.name, content, based_on=document.checksum, by=_AUTHOR)
    is_new_version = document is not None
    if document is None:
        document = add_document(path.name, content, collection=run.collection, by=_AUTHOR).document
        keep_both(document)  # Someone may have uploaded it, and left that question open.
    if document.pk not in run.documents:
        Document.objects.filter(pk=document.pk).update(source_path=source)
    run.documents.add(document.pk)
    return document, is_new_version


def _replaced_by(path: Path, content: "File[Any]", source: str, run: Run) -> Document | None:
    """The one document of its name, or among several the one that came from the same place."""
    documents = Document.objects.filter(collection__name=collection_name(run.collection))
    named = documents.filter(name=accepted_name(path.name)).exclude(pk__in=run.documents)
    candidates = list(named.filter(source_path=source)) or [
        document
        for document in named.exclude(status=Document.Status.UNDECIDED)
        if not run.includes(document.source_path)
    ]
    if len(candidates) != 1 or content.size > MAX_FILE_BYTES:
        return None
    return None if documents.filter(checksum=checksum_of(content)).exists() else candidates[0]


def _remarks(document: Document, *, is_new_version: bool) -> Iterator[str]:
    if is_new_version and document.version_number > 1:
        yield _("It replaces the earlier file, as version %(number)s.") % {
            "number": document.version_number
        }
    if not document.is_in_use:
        validity = Validity(document.validity or Validity.EXPIRED)
        yield _("Its dates keep it out of use: %(reason)s.") % {"reason": validity.label.lower()}
    if twin := twins(document).filter(collection=document.collection).first():
        yield _("%(name)s already has this very text.") % {"name": twin.name}
    elif rivals(document):
        yield _("Another document of this name stays in the collection.")
    if document.corrections.undecided().exists():
        yield _("A correction no longer fits, and waits for a decision on the Knowledge page.")
    if document.figure_changes.unchecked().exists():
        yield _("A changed figure is still given elsewhere. Check it on the Knowledge page.")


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
