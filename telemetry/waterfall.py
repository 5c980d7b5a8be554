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
AHEAD_LABELS: dict[str, str | Promise] = {
    "summary": _("Summarising old turns"),
    "prefill_history": _("Caching the conversation"),
    "early_retrieval": _("Searching on the words so far"),
    "prefill_passages": _("Caching the passages"),
    "aborted_draft": _("Drafts thrown away"),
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
    ahead_ms: list[tuple[str | Promise, float]]  # The total for each kind of work ahead.


class Waterfall:
    """Bars run from the request to the first sentence, which is when the caller waits."""

    legend = SPAN_LABELS.items()

    def __init__(self, turns: Sequence[Turn]) -> None:
        self.scale_ms = max(map(_waited_ms, turns), default=0) or 1
        self.rows = [Row(turn, self._bars(turn), _ahead_ms(turn)) for turn in turns]
        waits = [turn.first_sentence_ms for turn in turns if turn.first_sentence_ms is not None]
        self.median_first_sentence_ms = median(waits) if waits else None
        self.slowest_first_sentence_ms = max(waits, default=None)
        counted = [turn for turn in turns if turn.prompt_tokens and turn.cached_tokens is not None]
        prompt_tokens = sum(turn.prompt_tokens or 0 for turn in counted)
        cached_tokens = sum(turn.cached_tokens or 0 for turn in counted)
        self.cached_percent = 100 * cached_tokens / prompt_tokens if counted else None

    def _bars(self, turn: Turn) -> list[Bar]:
        waited_ms, percent = _waited_ms(turn), 100 / self.scale_ms
        bars = []
        for span in turn.spans:
            if label := SPAN_LABELS.get(span["name"]):
                start_ms = max(0, span["start_ms"])
                end_ms = min(span["start_ms"] + span["duration_ms"], waited_ms)
                place = start_ms * percent, max(0, end_ms - start_ms) * percent
                bars.append(Bar(span["name"], label, span["duration_ms"], *place))
        return bars


def _ahead_ms(turn: Turn) -> list[tuple[str | Promise, float]]:
    return [
        (label, sum(durations))
        for name, label in AHEAD_LABELS.items()
        if (durations := [span["duration_ms"] for span in turn.spans if span["name"] == name])
    ]


def _waited_ms(turn: Turn) -> float:
    if turn.first_sentence_ms is not None:
        return turn.first_sentence_ms
    return float(max([0, *(span["start_ms"] + span["duration_ms"] for span in turn.spans)]))
