"""Add, retry, confirm and delete documents."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils import timezone

from base.jobs import leases
from base.jobs.models import Job
from knowledge.duplicates import rivals
from knowledge.figure_changes import Cause, Review, review_withdrawal
from knowledge.file_types import suffix_of
from knowledge.files import accepted_name, remove_after_commit, remove_unused, stored_copy
from knowledge.ingestion import UNFINISHED, run_job
from knowledge.jobs import JOB_KIND, forget_expiry
from knowledge.models import DEFAULT_COLLECTION, Collection, Document
from knowledge.placing import Placement, check_dates, collection_name
from knowledge.queueing import queue
from knowledge.versions import mend

if TYPE_CHECKING:
    from django.core.files import File

_POLL_S = 0.2


@dataclass(frozen=True)
class Added:
    document: Document
    duplicate: bool
    # A duplicate keeps its own: next year's dates would take this year's document out of use.
    dates_ignored: bool = False


def add_document(
    name: str,
    content: "File[Any]",
    *,
    collection: str = DEFAULT_COLLECTION,
    is_demo: bool = False,
    by: str = "",
) -> Added:
    """Store a file and queue it. The same bytes in a collection give the existing document."""
    name = accepted_name(name)
    placement = Placement(collection)
    return store_document(name, suffix_of(name), content, placement, is_demo=is_demo, by=by)


def upload_document(name: str, content: "File[Any]", placement: Placement, *, by: str) -> Added:
    """As `add_document`, for a person, who is asked what to do if the name is taken."""
    name = accepted_name(name)
    return store_document(name, suffix_of(name), content, placement, by=by, may_ask=True)


def store_document(
    name: str,
    suffix: str,
    content: "File[Any]",
    placement: Placement,
    *,
    by: str = "",
    is_demo: bool = False,
    may_ask: bool = False,
) -> Added:
    collection = collection_name(placement.collection)
    check_dates(placement.valid_from, placement.valid_until)
    dates = {"valid_from": placement.valid_from, "valid_until": placement.valid_until}
    with stored_copy(name, suffix, content) as stored, transaction.atomic():
        document, created = Document.objects.select_for_update().get_or_create(
            collection=Collection.objects.get_or_create(name=collection)[0],
            checksum=stored.checksum,
            defaults={
                **asdict(stored),
                **dates,
                "is_demo": is_demo,
                "status": Document.Status.UNDECIDED,
            },
        )
        earlier_file = str(document.file.name)
        if created:
            document.versions.create(number=1, author=by, **asdict(stored))
            if not (may_ask and rivals(document)):
                queue(document)
        else:
            document.is_demo = document.is_demo and is_demo
            document.save(update_fields=["is_demo"])
            if document.status == Document.Status.FAILED:
                mend(document, stored)
    remove_unused([earlier_file])
    other_dates = any(day and day != getattr(document, field) for field, day in dates.items())
    return Added(document, duplicate=not created, dates_ignored=other_dates)


@transaction.atomic
def retry_document(document: Document) -> None:
    """Queue a document again that failed, or that lacks pages. Any other is left as it is."""
    with suppress(Document.DoesNotExist):
        document.lock()
        if document.can_be_retried:
            queue(document)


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
            queue(document)


def delete_document(document: Document, *, by: str = "") -> None:
    """With all its versions. Approved answers that rested on its figures are suspended."""
    review = review_withdrawal(document) if document.is_in_use else Review()
    with transaction.atomic():
        # The lock stops a worker from adding passages between the deletions of the cascade.
        if stored := Document.objects.select_for_update().filter(pk=document.pk).first():
            review.record(stored, Cause.DELETED, by=by)
            Job.objects.filter(kind=JOB_KIND, key=str(stored.pk)).delete()
            forget_expiry(stored)
            remove_after_commit(stored)
            stored.delete()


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
