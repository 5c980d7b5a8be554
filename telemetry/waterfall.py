"""Lay a call's turns out on one time scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from telemetry.models import Turn

SPAN_LABELS: dict[str, str | Promise] = {
    "retrieval": _("Searching the documents"),
    "prompt": _("Building the prompt"),
    "prefill": _("Waiting for the first token"),
    "decode": _("Writing the answer"),
}


@dataclass(frozen=True)
class Bar:
    name: str
    label: str | Promise
    duration_ms: float
    left: float  # In percent of the scale.
    width: float


@dataclass(frozen=True)
class Row:
    turn: Turn
    bars: list[Bar]


class Waterfall:
    """Bars stop at the first sentence, because from then on the caller is not waiting."""

    legend = SPAN_LABELS.items()

    def __init__(self, turns: Sequence[Turn]) -> None:
        self.scale_ms = max(map(_waited_ms, turns), default=0) or 1
        self.rows = [Row(turn, self._bars(turn)) for turn in turns]
        waits = [turn.first_sentence_ms for turn in turns if turn.first_sentence_ms is not None]
        self.median_first_sentence_ms = median(waits) if waits else None
        self.slowest_first_sentence_ms = max(waits, default=None)
        counted = [turn for turn in turns if turn.prompt_tokens and turn.cached_tokens is not None]
        prompt_tokens = sum(turn.prompt_tokens or 0 for turn in counted)
        cached_tokens = sum(turn.cached_tokens or 0 for turn in counted)
        self.cached_percent = 100 * cached_tokens / prompt_tokens if counted else None

    def _bars(self, turn: Turn) -> list[Bar]:
        waited_ms, percent = _waited_ms(turn), 100 / self.scale_ms
        return [
            Bar(
                span["name"],
                SPAN_LABELS.get(span["name"], span["name"]),
                span["duration_ms"],
                span["start_ms"] * percent,
                max(0, min(span["duration_ms"], waited_ms - span["start_ms"])) * percent,
            )
            for span in turn.spans
        ]


def _waited_ms(turn: Turn) -> float:
    if turn.first_sentence_ms is not None:
        return turn.first_sentence_ms
    return float(max((span["start_ms"] + span["duration_ms"] for span in turn.spans), default=0))
