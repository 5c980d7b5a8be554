"""Write and edit documents in the browser. They are stored and read like any uploaded file."""

from dataclasses import dataclass

from django.core.files.base import ContentFile

from base.language.encoding import decode_text
from knowledge.file_types import NOTE_SUFFIX
from knowledge.models import DEFAULT_COLLECTION, Document
from knowledge.services import Added, replace_content, store_document
from knowledge.text import clean_line


@dataclass(frozen=True)
class Draft:
    text: str
    title: str = ""  # An uploaded text file has none, and keeps its name.


def write_document(draft: Draft, *, collection: str = DEFAULT_COLLECTION) -> Added:
    content = _content(draft, titled=True)
    return store_document(clean_line(draft.title), NOTE_SUFFIX, content, collection=collection)


def draft_of(document: Document) -> Draft:
    """Raises `FileNotFoundError` if the stored file is lost."""
    with document.file.open("rb") as file:
        text = decode_text(file.read())
    if not document.is_written:
        return Draft(text)
    title, _, text = text.partition("\n")
    return Draft(text, title)


def edit_document(document: Document, draft: Draft, *, based_on: str) -> None:
    """`based_on` is the checksum that the document had when the writer opened it."""
    name = clean_line(draft.title) if document.is_written else document.name
    replace_content(document, name, _content(draft, titled=document.is_written), based_on=based_on)


def _content(draft: Draft, *, titled: bool) -> "ContentFile[bytes]":
    lines = [clean_line(draft.title)] if titled else []
    return ContentFile("\n".join([*lines, *draft.text.splitlines()]).encode())
