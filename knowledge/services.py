"""Everything that changes the set of documents."""

import hashlib
import logging
import time
import uuid
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils.translation import gettext as _

from base.jobs import leases
from base.jobs.models import Job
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
from knowledge.readers import ACCEPTED_SUFFIXES, problem_with_name
from knowledge.tasks import ingest_due_documents
from knowledge.text import clean_line

if TYPE_CHECKING:
    from django.core.files import File

__all__ = [
    "ACCEPTED_SUFFIXES",
    "DEFAULT_COLLECTION",
    "MAX_FILE_BYTES",
    "Added",
    "UploadRefused",
    "add_document",
    "delete_document",
    "ingest_now",
    "nudge_worker",
    "retry_document",
]

logger = logging.getLogger(__name__)

_BROKER_TIMEOUT_S = 2
_POLL_S = 0.2


class UploadRefused(Exception):
    """The message is the translated reason."""


@dataclass(frozen=True)
class Added:
    document: Document
    duplicate: bool


def add_document(
    name: str, content: "File[Any]", *, collection: str = DEFAULT_COLLECTION, is_demo: bool = False
) -> Added:
    """Store a file and queue it. The same bytes in a collection give the existing document."""
    name, collection = _document_name(name), _collection_name(collection)
    if problem := problem_with_name(name) or _problem_with_size(content.size):
        raise UploadRefused(problem.message)
    checksum = hashlib.sha256()
    for chunk in content.chunks():
        checksum.update(chunk)

    # The copy comes first, so that the database is not locked while it is written.
    upload = Document()
    upload.file.save(uuid.uuid4().hex + PurePosixPath(name).suffix.lower(), content, save=False)
    unused_file = upload.file.name
    try:
        with transaction.atomic():
            document, created = Document.objects.select_for_update().get_or_create(
                collection=Collection.objects.get_or_create(name=collection)[0],
                checksum=checksum.hexdigest(),
                defaults={
                    "name": name,
                    "file": upload.file.name,
                    "size_bytes": content.size,
                    "is_demo": is_demo,
                },
            )
            replaced_file = "" if created else _add_again(document, name, upload, is_demo=is_demo)
            if created:
                _queue(document)
        unused_file = replaced_file
    finally:
        if unused_file:
            upload.file.storage.delete(unused_file)
    return Added(document, duplicate=not created)


@transaction.atomic
def retry_document(document: Document) -> None:
    """Queue a failed document again. Any other is left as it is."""
    if Document.objects.filter(pk=document.pk, status=Document.Status.FAILED).update(
        status=Document.Status.QUEUED, error_code=""
    ):
        document.status, document.error_code = Document.Status.QUEUED, ""
        _queue(document)


@transaction.atomic
def delete_document(document: Document) -> None:
    # The lock stops a worker from adding passages between the two deletions of the cascade.
    if stored := Document.objects.select_for_update().filter(pk=document.pk).first():
        Job.objects.filter(kind=JOB_KIND, key=str(stored.pk)).delete()
        stored.delete()
        transaction.on_commit(lambda: stored.file.delete(save=False), robust=True)


def ingest_now(document: Document) -> Document:
    """Do the work here, or wait for the worker that has it. Returns it ready or failed.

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


def _add_again(document: Document, name: str, upload: Document, *, is_demo: bool) -> str:
    """Returns the name of the stored copy that is no longer needed."""
    unused_file = str(upload.file.name)
    document.is_demo = document.is_demo and is_demo
    if document.status == Document.Status.FAILED:
        # The cause may have been a wrong extension or a lost file.
        unused_file = str(document.file.name)
        document.name, document.file = name, upload.file.name
    document.save(update_fields=["is_demo", "name", "file"])
    retry_document(document)
    return unused_file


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
