"""The work on one document: read it, cut it, embed it and publish its passages."""

import logging
from itertools import islice

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from base.hub import ModelUnavailable
from base.jobs import leases
from base.jobs.models import Job
from knowledge.chunking import cut_passages
from knowledge.embedding import current_embedder, pack
from knowledge.limits import MAX_PASSAGES
from knowledge.models import Document, Passage
from knowledge.problems import Problem, UnreadableFile
from knowledge.readers import read_blocks

logger = logging.getLogger(__name__)

JOB_KIND = "knowledge.ingest"
MAX_ATTEMPTS = 3
UNFINISHED = (Document.Status.QUEUED, Document.Status.PROCESSING)


def run_job(job: Job) -> None:
    """Leave the document ready or failed. A crash publishes nothing, and the job is run again."""
    try:
        with leases.renewing(job):
            _ingest(int(job.key), attempt=job.attempts)
    except BaseException:  # After Ctrl-C, the next run need not wait for the lease to end.
        leases.release(job)
        raise
    leases.finish(job)


def _ingest(pk: int, *, attempt: int) -> None:
    unfinished = Document.objects.filter(pk=pk, status__in=UNFINISHED)
    unfinished.update(status=Document.Status.PROCESSING)
    if (document := unfinished.first()) is None:
        return
    try:
        if attempt > MAX_ATTEMPTS:
            raise UnreadableFile(Problem.INTERRUPTED)
        _publish(document, _make_passages(document))
    except UnreadableFile as error:
        logger.info("Document %d failed: %s (%r)", pk, error.problem, error.__cause__)
        problem = error.problem
    except ModelUnavailable as error:
        logger.error("Document %d failed: %s", pk, error)
        problem = Problem.NO_EMBEDDER
    except (InterfaceError, OperationalError):
        raise  # A busy or absent database is not the file's fault.
    except Exception:
        logger.exception("Document %d failed", pk)
        problem = Problem.UNEXPECTED
    else:
        return
    unfinished.update(status=Document.Status.FAILED, error_code=problem)


def _make_passages(document: Document) -> list[Passage]:
    try:
        with document.file.open("rb") as file:
            data = file.read()
    except FileNotFoundError as error:
        raise UnreadableFile(Problem.FILE_MISSING) from error
    blocks = read_blocks(document.name, data)

    embedder = current_embedder()
    texts = list(islice(cut_passages(blocks, embedder.reads_whole), MAX_PASSAGES + 1))
    if not texts:
        raise UnreadableFile(Problem.EMPTY)
    if len(texts) > MAX_PASSAGES:
        raise UnreadableFile(Problem.TOO_LONG)

    vectors = embedder.embed_passages(texts)
    return [
        Passage(
            document=document,
            position=position,
            text=text,
            vector=pack(vector),
            embedder=embedder.name,
        )
        for position, (text, vector) in enumerate(zip(texts, vectors, strict=True))
    ]


@transaction.atomic
def _publish(document: Document, passages: list[Passage]) -> None:
    # Nothing matches if the document was deleted meanwhile, or another run got here first.
    if Document.objects.filter(pk=document.pk, status__in=UNFINISHED).update(
        status=Document.Status.READY, error_code="", published_at=timezone.now()
    ):
        Passage.objects.bulk_create(passages, batch_size=500)
