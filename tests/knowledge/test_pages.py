from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from base.jobs import leases
from base.jobs.models import Job
from knowledge.jobs import JOB_KIND
from knowledge.models import Document
from knowledge.tasks import ingest_due_documents
from tests.knowledge.samples import CLASS_LIST, GUIDE, ingested, queued

pytestmark = pytest.mark.django_db

STOPPED = "the worker, the program that reads them, is stopped"


def a_minute_passes() -> None:
    earlier = timezone.now() - timedelta(minutes=1)
    Job.objects.update(available_at=earlier)
    Document.objects.exclude(worked_at=None).update(worked_at=earlier)


def test_several_files_are_uploaded_with_no_script(admin_client) -> None:
    files = [SimpleUploadedFile(name, GUIDE.encode()) for name in ("a.md", "b.doc", "c.md")]

    page = admin_client.post("/knowledge/upload/", {"files": files}, follow=True).text

    assert "b.doc: This file is in an old Word" in page
    assert "c.md was already here, as a.md." in page
    assert Document.objects.get().name == "a.md"


def test_the_pages_show_the_stage_and_the_progress(admin_client, embedder, monkeypatch) -> None:
    document, embed, seen = queued(), embedder.embed_passages, []

    def look_then_embed(texts: list[str]):
        seen.extend(admin_client.get(f"/knowledge/{end}").text for end in ("", f"{document.pk}/"))
        return embed(texts)

    monkeypatch.setattr(embedder, "embed_passages", look_then_embed)

    ingest_due_documents()

    assert len(seen) == 2
    for page in seen:
        assert "Making the passages searchable" in page
        assert "0 of 5 done" in page
        assert '<progress max="100" value="55">' in page
    assert "searchable" not in admin_client.get("/knowledge/").text


def test_a_stopped_worker_is_named_once_a_document_has_waited(admin_client) -> None:
    document = queued()
    assert STOPPED not in admin_client.get("/knowledge/").text

    a_minute_passes()

    assert STOPPED in admin_client.get("/knowledge/").text
    assert STOPPED in admin_client.get(f"/knowledge/{document.pk}/").text


def test_a_busy_worker_is_not_called_stopped_and_a_killed_one_is(admin_client) -> None:
    queued()
    queued("Otro.")
    a_minute_passes()
    job = leases.claim(JOB_KIND)
    Document.objects.filter(pk=job.key).update(status=Document.Status.PROCESSING)
    assert STOPPED not in admin_client.get("/knowledge/").text

    a_minute_passes()

    page = admin_client.get("/knowledge/").text
    assert STOPPED in page
    assert "Left half done" in page
    assert "Reading the file" not in page


def test_a_worker_between_two_documents_is_not_called_stopped(admin_client) -> None:
    queued("Otro.")
    a_minute_passes()
    ingested()

    assert STOPPED not in admin_client.get("/knowledge/").text


def test_only_the_text_that_was_looked_at_is_confirmed(admin_client) -> None:
    document = ingested(CLASS_LIST, "grupo.csv")
    url = f"/knowledge/{document.pk}/"
    assert "Ana Ríos" not in admin_client.get(url).text

    admin_client.post(f"{url}confirm/", {"checksum": "of an earlier text"})
    assert Document.objects.get().status == Document.Status.HELD

    admin_client.post(f"{url}confirm/", {"checksum": document.checksum})
    ingest_due_documents()
    page = admin_client.get(url).text
    assert "admin confirmed on" in page
    assert "Ana Ríos" in page


def test_a_document_that_lacks_pages_says_so_and_can_be_read_again(admin_client) -> None:
    document = ingested()
    Document.objects.update(unread_pages=[2, 5], lacked_tesseract=True)
    assert "Pages missing" in admin_client.get("/knowledge/").text
    assert "Pages 2, 5 are scans" in admin_client.get(f"/knowledge/{document.pk}/").text

    admin_client.post(f"/knowledge/{document.pk}/retry/")
    ingest_due_documents()

    assert (Document.objects.get().warnings, document.passages.count()) == ([], 5)


def test_the_original_is_downloaded_and_never_shown(admin_client) -> None:
    document = queued("<script>a()</script>", "guía.html")

    response = admin_client.get(f"/knowledge/{document.pk}/file/")

    assert response.content == b"<script>a()</script>"
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''gu%C3%ADa.html"


@pytest.mark.parametrize("path", ["write/", "{}/edit/", "{}/file/"])
def test_a_reader_can_neither_write_nor_open_the_original(staff_client, path: str) -> None:
    assert staff_client.get("/knowledge/" + path.format(queued().pk)).status_code == 403
