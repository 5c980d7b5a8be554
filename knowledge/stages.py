"""The stages of the work on a document, in order."""

from collections.abc import Callable
from enum import StrEnum

from django.utils.translation import gettext_lazy as _


class Stage(StrEnum):
    READING = "reading"
    RECOGNISING = "recognising"
    CUTTING = "cutting"
    EMBEDDING = "embedding"

    @property
    def label(self) -> str:
        return str(_LABELS[self])

    def percent(self, done: int, total: int) -> int:
        """A place on one bar for the whole work, so that the bar never goes back."""
        start, end = _PERCENT_RANGES[self]
        return start + (end - start) * done // max(total, 1)


Report = Callable[[Stage, int, int], None]  # The stage, the steps done, and all its steps.

_LABELS = {
    Stage.READING: _("Reading the file"),
    Stage.RECOGNISING: _("Reading the scanned pages"),
    Stage.CUTTING: _("Cutting it into passages"),
    Stage.EMBEDDING: _("Making the passages searchable"),
}
_PERCENT_RANGES = {
    Stage.READING: (3, 20),
    Stage.RECOGNISING: (20, 50),
    Stage.CUTTING: (50, 55),
    Stage.EMBEDDING: (55, 100),
}
