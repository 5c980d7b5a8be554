"""Choose a turn's passages so that those already prefilled stay where they are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from telemetry.trace import Passage

CANDIDATES = 10
_WANTED = 3
_MOST = 5
# On search's scale of 0 to 1.
_CLEARLY_BETTER = 0.1


@dataclass(frozen=True)
class Found:
    scores: Mapping[Passage, float]  # Best first.
    keywords_only: bool = False


def choose_passages(
    kept: Sequence[Passage],
    found: Found,
    *,
    final: bool,
    fit: Callable[[Sequence[Passage]], bool],
) -> list[Passage]:
    """New passages go at the end, since a change anywhere else throws the prefill away."""
    best = list(found.scores)[:_WANTED]
    if final and not kept:
        return best
    new = next((passage for passage in best if passage not in kept), None)
    if new is None:
        return list(kept)
    best_kept = max((found.scores.get(passage, 0) for passage in kept), default=0)
    clearly_better = found.scores[new] > best_kept + _CLEARLY_BETTER
    # While the caller speaks there is time for more, one at a time so that each prefill is short.
    time_to_spare = not final and sum(passage in best for passage in kept) < _WANTED - 1
    if not (clearly_better or time_to_spare):
        return list(kept)
    chosen = [*kept, new]
    while len(chosen) > 1 and (len(chosen) > _MOST or not fit(chosen)):
        if not clearly_better:
            return list(kept)
        # The latest of those that no longer matter, which costs the fewest tokens to redo.
        spare = [passage for passage in chosen[:-1] if passage not in best] or chosen[:-1]
        chosen.remove(spare[-1])
    return chosen
