"""A transcript as lines of a bounded length, each on the caller's side or the agent's."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from base.language.text import one_line, storable
from telemetry.trace import Utterance

_LONGEST_LINE = 600  # Reading numbers is quadratic, and holds the GIL while it runs.
_MOST_LINES = 4000
_CALLER_ROLES = ("user", "caller", "client", "customer", "human", "cliente", "usuario", "")
_AGENT_ROLE = re.compile(r"\b(?:agente?|assistant|asistente|ai|bot|operator|transfer_target)$")
_NOT_SPEECH = re.compile(r"system|developer|tool.*|node_transition|dtmf")


@dataclass(frozen=True, slots=True)
class Line:
    by_agent: bool
    text: str
    speaker: str = ""  # A role that we do not know is taken as the name of one of the callers.

    @property
    def utterance(self) -> Utterance:
        return Utterance("agent" if self.by_agent else "user", self.text)


def is_speech(role: str) -> bool:
    return not _NOT_SPEECH.fullmatch(role.lower())


def lines_of(transcript: Sequence[Utterance], most_characters: int) -> tuple[list[Line], bool]:
    """The lines, and whether they are the whole call."""
    lines: list[Line] = []
    left = most_characters
    for utterance in transcript:
        role = one_line(unicodedata.normalize("NFKC", storable(utterance.role[:40]))).strip(".:")
        if not is_speech(role):
            continue
        by_agent = bool(_AGENT_ROLE.search(role.lower()))
        speaker = "" if by_agent or role.lower() in _CALLER_ROLES else role
        text = one_line(storable(utterance.content[:left]))
        lines += (Line(by_agent, piece, speaker) for piece in _pieces(text))
        left -= len(utterance.content)
        if left < 0 or len(lines) > _MOST_LINES:
            return lines, False
    return lines, True


def _pieces(text: str) -> Iterator[str]:
    while len(text) > _LONGEST_LINE:
        pauses = (text.rfind(mark, _LONGEST_LINE // 2, _LONGEST_LINE) for mark in (". ", ", ", " "))
        end = next((pause + 1 for pause in pauses if pause > 0), _LONGEST_LINE)
        yield text[:end].strip()
        text = text[end:].strip()
    if text:
        yield text
