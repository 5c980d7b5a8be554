"""Tell from a file's name whether it can be read."""

from pathlib import PurePosixPath

from knowledge.problems import Problem

TEXT_SUFFIXES = (".md", ".markdown", ".txt")
ACCEPTED_SUFFIXES = (".pdf", ".docx", ".xlsx", ".csv", ".tsv", ".html", ".htm", *TEXT_SUFFIXES)
NOTE_SUFFIX = ".note"  # Of the stored copy of a document that was written in the browser.

_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".webp", ".bmp", ".gif")


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def problem_with_name(name: str) -> Problem | None:
    suffix = suffix_of(name)
    if suffix in ACCEPTED_SUFFIXES:
        return None
    if suffix in _PICTURE_SUFFIXES:
        return Problem.PICTURE
    return Problem.OLD_FORMAT if suffix in (".doc", ".xls") else Problem.UNSUPPORTED
