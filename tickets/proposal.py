from collections.abc import Sequence
from dataclasses import dataclass, replace

from tickets.flags import NO_EVIDENCE, SECOND_REQUEST, Flag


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

    @property
    def positions(self) -> set[int]:
        return {line.position for line in self.evidence}


def merged(proposals: Sequence[Proposal]) -> list[Proposal]:
    """One proposal for each request. What may be a second one in the same words is flagged."""
    with_evidence = [each for each in proposals if Flag(NO_EVIDENCE) not in each.flags]
    kept: list[Proposal] = []
    for proposal in with_evidence or proposals[:1]:
        for index, earlier in enumerate(kept):
            if earlier.type == proposal.type and earlier.positions & proposal.positions:
                lines = sorted({*earlier.evidence, *proposal.evidence}, key=lambda e: e.position)
                kept[index] = replace(earlier, evidence=lines)
                break
            if proposal.positions <= earlier.positions:
                second = Flag(SECOND_REQUEST, proposal.summary)
                kept[index] = replace(earlier, flags=[*earlier.flags, second])
                break
        else:
            kept.append(proposal)
    return kept
