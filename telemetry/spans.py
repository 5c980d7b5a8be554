"""Read the spans of a stored turn."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from telemetry.models import Turn

_STEPS: dict[str, str | Promise] = {
    "reconnect": _("Reconnecting"),
    "waiting": _("Waiting for the server"),
    "retrieval": _("Searching the documents"),
    "prompt": _("Building the prompt"),
    "queue": _("Queueing for the model"),
    "prefill": _("Reading the prompt"),
    "decode": _("Writing the answer"),
    "guards": _("Checking the words"),
    "sending": _("Sending the words"),
}
_AHEAD: dict[str, str | Promise] = {
    "summary": _("Summarising old turns"),
    "prefill_history": _("Caching the conversation"),
    "early_retrieval": _("Searching on the words so far"),
    "prefill_passages": _("Caching the passages"),
    "aborted_draft": _("Drafts thrown away"),
}
# Of a browser call. On the phone, Retell does all this.
_SPEECH: dict[str, str | Promise] = {
    "first_audio": _("From the last word to the first sound"),
    "end_of_speech": _("Waiting for the end of speech"),
    "partial_recognition": _("Recognising the words so far"),
    "recognition": _("Recognising the words"),
    "synthesis": _("Making the voice"),
}
_LABELS = _STEPS | _AHEAD | _SPEECH
STEP_NAMES, AHEAD_NAMES, SPEECH_NAMES = tuple(_STEPS), tuple(_AHEAD), tuple(_SPEECH)


def label_of(name: str, turn: Turn) -> str | Promise:
    if name == "prefill" and not any(span["name"] == "queue" for span in turn.spans):
        return _("Queueing and reading the prompt")
    return _LABELS.get(name, name)


def end_ms(span: Mapping[str, Any]) -> float:
    return float(span["start_ms"] + span["duration_ms"])


def waited_ms(turn: Turn) -> float:
    """Until the first sentence. If none came, until the turn was given up."""
    if turn.first_sentence_ms is not None:
        return turn.first_sentence_ms
    return max([0, *map(end_ms, turn.spans)])


def shares_of_wait_ms(turn: Turn) -> defaultdict[str, float]:
    """By the span's name, the time that it took while the caller was waiting."""
    until_ms, shares = waited_ms(turn), defaultdict[str, float](float)
    for span in turn.spans:
        shares[span["name"]] += max(0, min(end_ms(span), until_ms) - max(span["start_ms"], 0))
    return shares
