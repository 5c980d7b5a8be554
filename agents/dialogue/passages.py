"""Choose a turn's passages so that those already prefilled stay where they are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from agents.dialogue.hearing import Hunch
from telemetry.trace import Passage

CANDIDATES = 10
_WANTED = 3
_MOST = 5
# On search's scale of 0 to 1.
_CLEARLY_BETTER = 0.1
# A passage this far below the best seldom holds the answer, and takes as long to prefill.
_FAR_BEHIND = 0.3


class Moment(Enum):
    MID_PHRASE = auto()
    MAY_BE_OVER = auto()
    REQUEST = auto()


@dataclass(frozen=True)
class Query:
    text: str
    earlier: Sequence[str] = ()  # What the caller said before, which a follow-up leans on.
    collections: Sequence[str] = ()
    language: str = "es"


@dataclass(frozen=True)
class Found:
    scores: Mapping[Passage, float]  # Best first.
    keywords_only: bool = False
    approved: str = ""  # An approved answer, to be spoken as written.
    hunch: Hunch | None = None  # From the query's vector, if it had one.


def choose_passages(
    kept: Sequence[Passage],
    found: Found,
    *,
    moment: Moment,
    fit: Callable[[Sequence[Passage]], bool],
) -> list[Passage]:
    """New passages go at the end, since a change anywhere else throws the prefill away."""
    least = max(found.scores.values(), default=0) - _FAR_BEHIND
    best = [passage for passage, score in found.scores.items() if score >= least][:_WANTED]
    # With none found, the documents do not answer, whatever the first words suggested.
    if not (best or found.keywords_only) or (moment is Moment.REQUEST and not kept):
        return best
    new = [passage for passage in best if passage not in kept]
    best_kept = max((found.scores.get(passage, 0) for passage in kept), default=0)
    better = [passage for passage in new if found.scores[passage] > best_kept + _CLEARLY_BETTER]
    if not better:
        # If more words are sure to come, there is time for one more of the best.
        chosen = [*kept, *new[:1]]
        has_room = len(chosen) == 1 or (len(chosen) <= _MOST and fit(chosen))
        return chosen if moment is Moment.MID_PHRASE and has_room else list(kept)
    # A slow engine misses most partial transcripts, so a near tie cannot wait for the next.
    close = found.scores[better[0]] - _CLEARLY_BETTER
    tied = [passage for passage in better[1:] if found.scores[passage] >= close]
    chosen = [*kept, better[0], *(tied if kept else ())]
    while len(chosen) > 1 and (len(chosen) > _MOST or not fit(chosen)):
        # The latest of those that no longer matter, which costs the fewest tokens to redo.
        others = [passage for passage in chosen if passage != better[0]]
        chosen.remove(([passage for passage in others if passage not in best] or others)[-1])
    return chosen
