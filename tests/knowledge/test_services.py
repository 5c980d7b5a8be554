from pathlib import Path

import pytest
from django.core.files.base import ContentFile

from base.jobs.models import Job
from knowledge.export import passage_records
from knowledge.limits import MAX_FILE_BYTES
from knowledge.models import Collection, Document, Passage
from knowledge.problems import Problem, Refused
from knowledge.services import add_document, delete_document, ingest_now, retry_document
from tests.knowledge.samples import GUIDE, ingested, queued

pytestmark = pytest.mark.django_db


def stored_files(uploads: Path) -> list[Path]:
    return [path for path in uploads.rglob("*") if path.is_file()]


def test_a_document_goes_from_queued_to_ready(embedder) -> None:
    document = queued()
    assert document.status == Document.Status.QUEUED

    ingest_now(document)

    assert (document.status, document.error_message) == (Document.Status.READY, "")
    assert [passage.embedder for passage in document.passages.all()] == [embedder.name] * 5
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("name", "size", "reason"),
    [
        ("a.exe", 1, "This type of file"),
        ("a.DOC", 1, "old Word"),
        ("a.pdf", 0, "no text"),
        ("a.pdf", MAX_FILE_BYTES + 1, "larger than 25 MB"),
    ],
)
def test_a_refused_upload_leaves_nothing(name: str, size: int, reason: str, uploads: Path) -> None:
    with pytest.raises(Refused, match=reason):
        add_document(name, ContentFile(b"x" * size))

    assert not Collection.objects.exists()
    assert stored_files(uploads) == []


@pytest.mark.parametrize("collection", [" ", "x" * 101])
def test_a_collection_needs_a_usable_name(collection: str) -> None:
    with pytest.raises(Refused, match="collection needs a name"):
        queued(collection=collection)


def test_an_awkward_name_is_made_storable_and_keeps_its_type() -> None:
    document = queued(name="C:\\Mis documentos\\\0" + "ñ" * 300 + ".MD")

    assert document.name == "ñ" * 252 + ".MD"


def test_the_same_bytes_are_a_duplicate_only_within_a_collection(uploads: Path) -> None:
    first = queued()

    again = add_document("copia.md", ContentFile(GUIDE.encode()))
    elsewhere = add_document("guia.md", ContentFile(GUIDE.encode()), collection="ventas")

    assert (again.document, again.duplicate, again.document.name) == (first, True, "guia.md")
    assert not elsewhere.duplicate
    assert len(stored_files(uploads)) == 2


def test_uploading_a_failed_file_under_its_right_name_retries_it(uploads: Path) -> None:
    failed = ingested(name="guia.pdf")
    assert "damaged" in failed.error_message

    fixed = ingested(name="guia.md")

    assert (fixed.pk, fixed.name, fixed.status) == (failed.pk, "guia.md", Document.Status.READY)
    assert stored_files(uploads) == [Path(fixed.file.path)]


@pytest.mark.parametrize("order", [(True, False), (False, True)])
def test_a_file_that_a_user_uploaded_is_never_demo_data(order: tuple[bool, bool]) -> None:
    for is_demo in order:
        add_document("guia.md", ContentFile(GUIDE.encode()), is_demo=is_demo)

    assert not Document.objects.get().is_demo


def test_only_a_failed_document_is_retried() -> None:
    failed, ready = ingested("a", "a.pdf"), ingested()

    retry_document(failed)
    retry_document(ready)

    assert (failed.status, failed.error_code) == (Document.Status.QUEUED, "")
    assert list(Job.objects.values_list("key", flat=True)) == [str(failed.pk)]


def test_deleting_removes_the_file_and_may_be_repeated(
    uploads: Path, django_capture_on_commit_callbacks
) -> None:
    document = ingested()

    with django_capture_on_commit_callbacks(execute=True):
        delete_document(document)
        delete_document(document)

    assert not Passage.objects.exists()
    assert stored_files(uploads) == []


@pytest.mark.parametrize("problem", Problem)
def test_every_problem_has_a_finished_message(problem: Problem) -> None:
    message = Document(error_code=problem).error_message

    assert message.endswith(".")
    assert "%" not in message


def test_passages_are_exported_by_collection() -> None:
    ingested("Uno.", "a.txt")
    ingested("Dos.", "b.txt", "ventas")

    assert list(passage_records("ventas")) == [{"document": "b.txt", "text": "Dos."}]
    assert [record["text"] for record in passage_records(None)] == ["Uno.", "Dos."]
    with pytest.raises(Collection.DoesNotExist):
        passage_records("otra")


def test_uploading_a_ready_document_again_does_not_read_it_again() -> None:
    ingested()
    Document.objects.update(lacked_tesseract=True, unread_pages=[2])

    assert queued().status == Document.Status.READY
    assert not Job.objects.exists()


def test_a_second_reading_that_fails_loses_no_passage() -> None:
    document = ingested()
    before = list(passage_records(None))
    Document.objects.update(lacked_tesseract=True, unread_pages=[2])
    Path(document.file.path).unlink()

    retry_document(document)

    assert ingest_now(document).status == Document.Status.FAILED
    assert list(passage_records(None)) == before != []
