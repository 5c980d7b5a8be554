"""Everything that changes the set of documents."""

import hashlib
import logging
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from base.jobs import leases
from base.jobs.models import Job
from knowledge.file_types import ACCEPTED_SUFFIXES, problem_with_name, suffix_of
from knowledge.ingestion import JOB_KIND, UNFINISHED, run_job
from knowledge.limits import MAX_FILE_BYTES
from knowledge.models import (
    DEFAULT_COLLECTION,
    MAX_COLLECTION_NAME_CHARS,
    MAX_DOCUMENT_NAME_CHARS,
    Collection,
    Document,
)
from knowledge.problems import Problem
from knowledge.tasks import ingest_due_documents
from knowledge.text import clean_line

if TYPE_CHECKING:
    from django.core.files import File

__all__ = [
    "ACCEPTED_SUFFIXES",
    "DEFAULT_COLLECTION",
    "MAX_FILE_BYTES",
    "Added",
    "EditedMeanwhile",
    "UploadRefused",
    "add_document",
    "confirm_document",
    "delete_document",
    "ingest_now",
    "nudge_worker",
    "replace_content",
    "retry_document",
    "store_document",
]

logger = logging.getLogger(__name__)

_BROKER_TIMEOUT_S = 2
_POLL_S = 0.2


class UploadRefused(Exception):
    """The message is the translated reason."""


class EditedMeanwhile(UploadRefused):
    pass


@dataclass(frozen=True)
class Added:
    document: Document
    duplicate: bool


def add_document(
    name: str, content: "File[Any]", *, collection: str = DEFAULT_COLLECTION, is_demo: bool = False
) -> Added:
    """Store a file and queue it. The same bytes in a collection give the existing document."""
    name = _document_name(name)
    if problem := problem_with_name(name):
        raise UploadRefused(problem.message)
    return store_document(name, suffix_of(name), content, collection=collection, is_demo=is_demo)


def store_document(
    name: str, suffix: str, content: "File[Any]", *, collection: str, is_demo: bool = False
) -> Added:
    """As `add_document`, for content whose type is not in its name."""
    collection = _collection_name(collection)
    checksum, file = _copy(content, suffix)
    unused_file = file
    try:
        with transaction.atomic():
            document, created = Document.objects.select_for_update().get_or_create(
                collection=Collection.objects.get_or_create(name=collection)[0],
                checksum=checksum,
                defaults={
                    "name": name,
                    "file": file,
                    "size_bytes": content.size,
                    "is_demo": is_demo,
                },
            )
            replaced_file = "" if created else _add_again(document, name, file, is_demo=is_demo)
            if created:
                _queue(document)
        unused_file = replaced_file
    finally:
        if unused_file:
            default_storage.delete(unused_file)
    return Added(document, duplicate=not created)


def replace_content(document: Document, name: str, content: "File[Any]", *, based_on: str) -> None:
    """Queue the document with other content, unless its checksum is no longer `based_on`.

    Raises `Document.DoesNotExist` if it is deleted meanwhile.
    """
    checksum, file = _copy(content, document.suffix)
    unused_file = file
    try:
        with transaction.atomic():
            _lock(document)
            if checksum == document.checksum:
                return
            _check_replacement(document, checksum, based_on)
            replaced_file = str(document.file.name)
            document.name, document.file = name, file
            document.checksum, document.size_bytes = checksum, content.size
            # It is now the school's own, and nobody has vouched for the new text.
            document.is_demo, document.confirmed_at, document.confirmed_by = False, None, ""
            document.save()
            _queue_again(document)
        unused_file = replaced_file
    finally:
        default_storage.delete(unused_file)


@transaction.atomic
def retry_document(document: Document) -> None:
    """Queue a document again that failed, or that lacks pages. Any other is left as it is."""
    with suppress(Document.DoesNotExist):
        _lock(document)
        if document.can_be_retried:
            _queue_again(document)


@transaction.atomic
def confirm_document(document: Document, *, by: str) -> None:
    """Let the agents use this content although it looks, or turns out to look, like records."""
    waiting = Document.objects.filter(
        pk=document.pk,
        checksum=document.checksum,
        status__in=[Document.Status.HELD, *UNFINISHED],
        confirmed_at=None,
    )
    if waiting.update(confirmed_at=timezone.now(), confirmed_by=by):
        document.refresh_from_db()
        if document.status == Document.Status.HELD:
            _queue_again(document)


@transaction.atomic
def delete_document(document: Document) -> None:
    # The lock stops a worker from adding passages between the two deletions of the cascade.
    if stored := Document.objects.select_for_update().filter(pk=document.pk).first():
        Job.objects.filter(kind=JOB_KIND, key=str(stored.pk)).delete()
        stored.delete()
        transaction.on_commit(lambda: stored.file.delete(save=False), robust=True)


def ingest_now(document: Document) -> Document:
    """Do the work here, or wait for the worker that has it. Returns it ready, held or failed.

    Raises `Document.DoesNotExist` if it is deleted meanwhile.
    """
    document.refresh_from_db()
    while document.status in UNFINISHED:
        if job := leases.claim(JOB_KIND, str(document.pk)):
            run_job(job)
        elif Job.objects.filter(kind=JOB_KIND, key=str(document.pk)).exists():
            time.sleep(_POLL_S)
        elif Document.objects.filter(pk=document.pk, status__in=UNFINISHED).exists():
            leases.enqueue(JOB_KIND, str(document.pk))
        document.refresh_from_db()
    return document


def nudge_worker() -> None:
    """Send one message if jobs are due and none is waiting. A broker's failure is only logged."""
    if not leases.due(JOB_KIND).exists():
        return
    app = ingest_due_documents.app
    no_waiting = {
        "max_retries": 0,
        "socket_timeout": _BROKER_TIMEOUT_S,
        "socket_connect_timeout": _BROKER_TIMEOUT_S,
    }
    try:
        with app.connection_for_write(transport_options=no_waiting) as broker:
            queue = broker.default_channel.queue_declare(queue=app.conf.task_default_queue)
            if not queue.message_count:
                ingest_due_documents.apply_async(connection=broker)
    except Exception as error:  # noqa: BLE001 - each transport has errors of its own.
        logger.warning("Could not reach Celery's broker, so documents have to wait: %s", error)


def _queue(document: Document) -> None:
    leases.enqueue(JOB_KIND, str(document.pk))
    transaction.on_commit(nudge_worker, robust=True)


def _queue_again(document: Document) -> None:
    """Any passages that it has stay in use until new ones are published."""
    document.status, document.error_code = Document.Status.QUEUED, ""
    document.save(update_fields=["status", "error_code"])
    _queue(document)


def _lock(document: Document) -> None:
    document.refresh_from_db(from_queryset=Document.objects.select_for_update())


def _copy(content: "File[Any]", suffix: str) -> tuple[str, str]:
    """The checksum and the stored name. Call it first, so that no lock is held while it writes."""
    if problem := _problem_with_size(content.size):
        raise UploadRefused(problem.message)
    checksum = hashlib.sha256()
    for chunk in content.chunks():
        checksum.update(chunk)
    upload = Document()
    upload.file.save(uuid.uuid4().hex + suffix, content, save=False)
    return checksum.hexdigest(), str(upload.file.name)


def _add_again(document: Document, name: str, file: str, *, is_demo: bool) -> str:
    """Returns the name of the stored copy that is no longer needed."""
    unused_file = file
    document.is_demo = document.is_demo and is_demo
    if document.status == Document.Status.FAILED:
        # The cause may have been a wrong extension or a lost file.
        unused_file = str(document.file.name)
        document.name, document.file = name, file
        _queue_again(document)
    document.save(update_fields=["is_demo", "name", "file"])
    return unused_file


def _check_replacement(document: Document, checksum: str, based_on: str) -> None:
    if document.checksum != based_on:
        raise EditedMeanwhile(
            _(
                "Someone changed this document while you were editing it. Saving again replaces "
                "their changes with your text."
            )
        )
    if twin := Document.objects.filter(collection=document.collection, checksum=checksum).first():
        raise UploadRefused(_("%(name)s already has this very text.") % {"name": twin.name})


def _problem_with_size(size_bytes: int) -> Problem | None:
    if size_bytes > MAX_FILE_BYTES:
        return Problem.TOO_LARGE
    return None if size_bytes else Problem.EMPTY


def _document_name(name: str) -> str:
    path = PurePosixPath(clean_line(name).replace("\\", "/"))
    return path.stem[: MAX_DOCUMENT_NAME_CHARS - len(path.suffix)] + path.suffix


def _collection_name(name: str) -> str:
    name = clean_line(name)
    if not 0 < len(name) <= MAX_COLLECTION_NAME_CHARS:
        raise UploadRefused(
            _("A collection needs a name of 1 to %(limit)s characters.")
            % {"limit": MAX_COLLECTION_NAME_CHARS}
        )
    return name
