"""The work on one document: read it, check it, cut it, embed it and publish its passages."""

import logging
from dataclasses import asdict
from itertools import islice

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from base.hub import ModelUnavailable
from base.jobs import leases
from base.jobs.models import Job
from knowledge.blocks import Block
from knowledge.capped_reading import read_file
from knowledge.chunking import cut_passages
from knowledge.embedding import Vector, current_embedder, pack
from knowledge.limits import MAX_PASSAGES
from knowledge.models import Document, Passage
from knowledge.personal_data import find_personal_data
from knowledge.problems import Problem, UnreadableFile
from knowledge.progress import JOB_KIND, Progress, Superseded
from knowledge.stages import Stage

__all__ = ["JOB_KIND", "MAX_ATTEMPTS", "UNFINISHED", "run_job"]

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
UNFINISHED = (Document.Status.QUEUED, Document.Status.PROCESSING)

_PASSAGES_PER_STEP = 64


def run_job(job: Job) -> None:
    """Leave the document ready, held or failed. A crash publishes nothing; the job runs again."""
    try:
        with leases.renewing(job):
            _ingest(int(job.key), attempt=job.attempts)
    except BaseException:  # After Ctrl-C, the next run need not wait for the lease to end.
        leases.release(job)
        raise
    leases.finish(job)


def _ingest(pk: int, *, attempt: int) -> None:
    if (document := Document.objects.filter(pk=pk, status__in=UNFINISHED).first()) is None:
        return
    # Nothing matches once the document is deleted or edited, or another run has finished it.
    unfinished = Document.objects.filter(pk=pk, status__in=UNFINISHED, file=document.file.name)
    try:
        if attempt > MAX_ATTEMPTS:
            raise UnreadableFile(Problem.INTERRUPTED)
        _work_through(document, unfinished)
    except Superseded:
        return
    except UnreadableFile as error:
        logger.info("Document %d failed: %s (%s)", pk, error.problem, error.__cause__)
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
    unfinished.update(status=Document.Status.FAILED, error_code=problem, worked_at=timezone.now())


def _work_through(document: Document, unfinished: QuerySet[Document]) -> None:
    progress = Progress(unfinished)
    progress.report(Stage.READING)
    blocks, scan_notes = read_file(document.file.path, progress.report)

    personal_data = find_personal_data(blocks)
    unfinished.update(personal_data=personal_data, worked_at=timezone.now(), **asdict(scan_notes))
    if personal_data and unfinished.filter(confirmed_at=None).update(status=Document.Status.HELD):
        return

    _publish(document, unfinished, _make_passages(document, blocks, progress))


def _make_passages(document: Document, blocks: list[Block], progress: Progress) -> list[Passage]:
    progress.report(Stage.CUTTING)
    embedder = current_embedder()
    texts = list(islice(cut_passages(blocks, embedder.reads_whole), MAX_PASSAGES + 1))
    if not texts:
        raise UnreadableFile(Problem.EMPTY)
    if len(texts) > MAX_PASSAGES:
        raise UnreadableFile(Problem.TOO_LONG)

    vectors: list[Vector] = []
    for start in range(0, len(texts), _PASSAGES_PER_STEP):
        progress.report(Stage.EMBEDDING, start, len(texts))
        vectors += embedder.embed_passages(texts[start : start + _PASSAGES_PER_STEP])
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
def _publish(document: Document, unfinished: QuerySet[Document], passages: list[Passage]) -> None:
    now = timezone.now()
    if unfinished.update(
        status=Document.Status.READY, error_code="", published_at=now, worked_at=now
    ):
        document.passages.all().delete()
        Passage.objects.bulk_create(passages, batch_size=500)
