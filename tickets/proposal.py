from collections.abc import Sequence
from dataclasses import dataclass

from tickets.flags import Flag


@dataclass(frozen=True)
class Line:
    """An utterance and its place in the transcript."""

    position: int
    role: str
    text: str


@dataclass(frozen=True)
class Proposal:
    """A ticket before it is checked and stored."""

    type: str
    priority: str
    summary: str
    evidence: Sequence[Line]
    flags: Sequence[Flag] = ()
