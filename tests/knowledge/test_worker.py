from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from base.jobs import leases
from base.jobs.models import Job
from centralita.celery import app
from knowledge.ingestion import MAX_ATTEMPTS, run_job
from knowledge.jobs import JOB_KIND
from knowledge.models import Document, Passage
from knowledge.problems import Problem
from knowledge.queueing import nudge_worker
from knowledge.services import delete_document, ingest_now, retry_document
from knowledge.tasks import ingest_due_documents
from tests.knowledge.samples import ingested, queued

pytestmark = pytest.mark.django_db


@pytest.fixture
def waiting_messages() -> Iterator:
    with app.connection_for_write() as broker:
        channel, queue = broker.default_channel, app.conf.task_default_queue
        channel.queue_purge(queue)
        yield lambda: channel.queue_declare(queue=queue).message_count
        channel.queue_purge(queue)


def claim_and_die() -> Job:
    job = leases.claim(JOB_KIND)
    Job.objects.update(available_at=timezone.now())
    return job


def test_a_bad_file_does_not_hold_up_the_next() -> None:
    queued("a", "a.pdf")
    queued()

    ingest_due_documents()

    assert dict(Document.objects.values_list("name", "status")) == {
        "a.pdf": "failed",
        "guia.md": "ready",
    }


def test_a_dead_workers_job_is_taken_up_and_a_second_run_is_harmless() -> None:
    document = queued()
    abandoned = claim_and_die()

    ingest_due_documents()
    published = list(document.passages.all())
    run_job(abandoned)

    assert len(published) == 5
    assert list(document.passages.all()) == published


def test_a_file_that_keeps_killing_the_worker_fails_and_can_be_retried() -> None:
    document = queued()
    for _ in range(MAX_ATTEMPTS):
        claim_and_die()

    assert ingest_now(document).error_code == Problem.INTERRUPTED

    retry_document(document)
    assert ingest_now(document).status == Document.Status.READY


def test_a_document_deleted_while_it_is_embedded_leaves_nothing(embedder, monkeypatch) -> None:
    document, embed = queued(), embedder.embed_passages

    def delete_then_embed(texts: list[str]):
        delete_document(document)
        return embed(texts)

    monkeypatch.setattr(embedder, "embed_passages", delete_then_embed)

    ingest_due_documents()

    assert (Document.objects.count(), Passage.objects.count(), Job.objects.count()) == (0, 0, 0)


def test_a_lost_file_is_reported_and_a_new_upload_mends_it() -> None:
    document = queued()
    Path(document.file.path).unlink()

    assert ingest_now(document).error_code == Problem.FILE_MISSING
    assert ingested().status == Document.Status.READY


@pytest.mark.django_db(transaction=True)
def test_ingest_now_waits_for_the_worker_that_holds_the_lease(waiting_messages) -> None:
    document = queued()
    job = leases.claim(JOB_KIND)

    def work() -> None:
        try:
            run_job(job)
        finally:
            connection.close()

    with ThreadPoolExecutor() as worker:
        worker.submit(work)
        assert ingest_now(document).passages.count() == 5


def test_messages_do_not_pile_up_while_no_worker_takes_them(
    waiting_messages, django_capture_on_commit_callbacks
) -> None:
    nudge_worker()
    assert waiting_messages() == 0

    with django_capture_on_commit_callbacks(execute=True):
        queued()
        assert waiting_messages() == 0
    assert waiting_messages() == 1

    nudge_worker()
    assert waiting_messages() == 1


def test_an_upload_succeeds_while_the_broker_is_down(
    refusing_port: int, monkeypatch, caplog, django_capture_on_commit_callbacks
) -> None:
    monkeypatch.setenv("CELERY_BROKER_WRITE_URL", f"redis://127.0.0.1:{refusing_port}")

    with django_capture_on_commit_callbacks(execute=True):
        queued()

    assert leases.due(JOB_KIND).count() == 1
    assert "Could not reach Celery's broker" in caplog.text
