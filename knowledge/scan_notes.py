"""What staff should know about the scanned pages of a document that is in use."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

_PAGES_NAMED = 12


@dataclass
class ScanNotes:
    from_scan: bool = False
    unread_pages: list[int] = field(default_factory=list)
    lacked_tesseract: bool = False

    def warnings(self) -> list[str]:
        warnings = []
        if self.unread_pages:
            more = ["…"] if len(self.unread_pages) > _PAGES_NAMED else []
            pages = ", ".join([*map(str, self.unread_pages[:_PAGES_NAMED]), *more])
            unread = ngettext(
                "Page %(pages)s is a scan or a picture, and was not read.",
                "Pages %(pages)s are scans or pictures, and were not read.",
                len(self.unread_pages),
            )
            warnings.append(f"{unread % {'pages': pages}} {self._remedy()}")
        if self.from_scan:
            warnings.append(
                _(
                    "Text from a scan can be misread. Check the prices and dates in the "
                    "passages, where [?] marks a figure that was not clear."
                )
            )
        return warnings

    def _remedy(self) -> str:
        if self.lacked_tesseract:
            return _(
                "If that text matters, ask whoever runs the server to install Tesseract, and "
                "then try again."
            )
        return _("If that text matters, upload a sharper scan or write it in a new document.")
