"""Why a document cannot be used. The code is stored, and its message is translated when shown."""

from enum import StrEnum

from django.utils.translation import gettext_lazy as _

from knowledge.limits import MAX_FILE_MB


class Problem(StrEnum):
    UNSUPPORTED = "unsupported"
    OLD_FORMAT = "old_format"
    TOO_LARGE = "too_large"
    TOO_LONG = "too_long"
    EMPTY = "empty"
    SCAN = "scan"
    PASSWORD = "password"
    DAMAGED = "damaged"
    FILE_MISSING = "file_missing"
    NO_EMBEDDER = "no_embedder"
    INTERRUPTED = "interrupted"
    UNEXPECTED = "unexpected"

    @property
    def message(self) -> str:
        return str(_MESSAGES[self]) % {"megabytes": MAX_FILE_MB}


class UnreadableFile(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


_MESSAGES = {
    Problem.UNSUPPORTED: _(
        "This type of file cannot be read. Save it as PDF, Word (.docx), Excel (.xlsx), CSV, "
        "HTML, Markdown or text, and upload that."
    ),
    Problem.OLD_FORMAT: _(
        "This file is in an old Word or Excel format. Open it, save it as .docx or .xlsx, and "
        "upload that."
    ),
    Problem.TOO_LARGE: _(
        "This file is larger than %(megabytes)s MB. Remove its pictures or split it, and upload "
        "it again."
    ),
    Problem.TOO_LONG: _(
        "This document is too long. Split it into smaller files, and upload those."
    ),
    Problem.EMPTY: _("This file has no text. Check that it is the right one, and upload it again."),
    Problem.SCAN: _(
        "This file is a scan or a picture, with no text that can be read. Upload the original "
        "document, or a copy saved with text recognition (OCR)."
    ),
    Problem.PASSWORD: _(
        "This file is protected by a password. Save a copy without the password, and upload that."
    ),
    Problem.DAMAGED: _(
        "This file is damaged, or is not of the type that its name says. Open it, save a new "
        "copy, and upload that."
    ),
    Problem.FILE_MISSING: _("The stored file is missing from the server. Upload it again."),
    Problem.NO_EMBEDDER: _(
        "The search model could not be loaded. Ask whoever runs the server to check its log, "
        "and then try again."
    ),
    Problem.INTERRUPTED: _(
        "Reading this file was interrupted several times, perhaps for lack of memory. Split it "
        "into smaller files, or try again."
    ),
    Problem.UNEXPECTED: _(
        "Something went wrong while reading this file. Try again, and if it fails again, ask "
        "whoever runs the server to check its log."
    ),
}
