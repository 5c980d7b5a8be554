"""The worker's jobs. A document is read, checked, cut, embedded and published."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from itertools import islice

from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from base.hub import ModelUnavailable
from base.jobs import leases
from base.jobs.models import Job
from knowledge.capped_reading import read_file
from knowledge.chunking import cut_passages
from knowledge.embedding import current_embedder
from knowledge.figure_changes import note_expiry
from knowledge.jobs import CORRECTION, EXPIRY
from knowledge.limits import MAX_PASSAGES
from knowledge.models import Correction, Document
from knowledge.personal_data import find_personal_data
from knowledge.problems import Problem, UnreadableFile
from knowledge.progress import Progress, Superseded
from knowledge.publishing import publish_correction, publish_version
from knowledge.stages import Stage

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
UNFINISHED = (Document.Status.QUEUED, Document.Status.PROCESSING)


def run_job(job: Job) -> None:
    """Leave the document ready, held or failed. A crash publishes nothing; the job runs again."""
    work, *subject = job.key.split(":")
    try:
        with leases.renewing(job):
            if work == CORRECTION:
                _correct(job, int(subject[0]))
            elif work == EXPIRY:
                _problem_in(job, lambda: note_expiry(int(subject[0])))
            else:
                _ingest(job, int(job.key))
    except BaseException:  # After Ctrl-C, the next run need not wait for the lease to end.
        leases.release(job)
        raise
    leases.finish(job)


def _problem_in(job: Job, work: Callable[[], None]) -> Problem | None:
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise UnreadableFile(Problem.INTERRUPTED)
        work()
    except Superseded:
        return None
    except UnreadableFile as error:
        logger.info("Job %s failed: %s (%s)", job, error.problem, error.__cause__)
        return error.problem
    except ModelUnavailable as error:
        logger.error("Job %s failed: %s", job, error)
        return Problem.NO_EMBEDDER
    except (InterfaceError, OperationalError):
        raise  # A busy or absent database is not the file's fault.
    except Exception:
        logger.exception("Job %s failed", job)
        return Problem.UNEXPECTED
    return None


def _ingest(job: Job, pk: int) -> None:
    if (document := Document.objects.filter(pk=pk, status__in=UNFINISHED).first()) is None:
        return
    # Nothing matches once the document is deleted or edited, or another run has finished it.
    unfinished = Document.objects.filter(
        pk=pk,
        status__in=UNFINISHED,
        file=document.file.name,
        version_number=document.version_number,
    )
    if problem := _problem_in(job, lambda: _work_through(document, unfinished)):
        failed = Document.Status.FAILED
        unfinished.update(status=failed, error_code=problem, worked_at=timezone.now())


def _work_through(document: Document, unfinished: QuerySet[Document]) -> None:
    progress = Progress(unfinished)
    progress.report(Stage.READING)
    blocks, scan_notes = read_file(document.file.path, progress.report)

    personal_data = find_personal_data(blocks)
    unfinished.update(personal_data=personal_data, worked_at=timezone.now(), **asdict(scan_notes))
    if personal_data and unfinished.filter(confirmed_at=None).update(status=Document.Status.HELD):
        return

    progress.report(Stage.CUTTING)
    embedder = current_embedder()
    texts = list(islice(cut_passages(blocks, embedder.reads_whole), MAX_PASSAGES + 1))
    if not texts:
        raise UnreadableFile(Problem.EMPTY)
    if len(texts) > MAX_PASSAGES:
        raise UnreadableFile(Problem.TOO_LONG)
    publish_version(unfinished, texts, embedder, progress)


def _correct(job: Job, pk: int) -> None:
    attached = Correction.objects.filter(pk=pk, passage__isnull=False, error_code="")
    if not (text := attached.values_list("pending_text", flat=True).first()):
        return
    waiting = attached.filter(pending_text=text)

    def work() -> None:
        embedder = current_embedder()
        if not embedder.reads_whole(text):
            raise UnreadableFile(Problem.PASSAGE_TOO_LONG)
        publish_correction(waiting, text, embedder)

    if problem := _problem_in(job, work):
        is_telling = problem in (Problem.PASSAGE_TOO_LONG, Problem.NO_EMBEDDER)
        waiting.update(error_code=problem if is_telling else Problem.NOT_CORRECTED)
