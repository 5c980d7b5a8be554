"""Keep each request to one ticket, within a pass and from one pass to the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from base.language.text import bare_words
from tickets import flags
from tickets.flags import Flag
from tickets.making.heard import Heard, Line
from tickets.making.proposal import Proposal


def distinct(
    proposals: Sequence[Proposal], heard: Heard, doubts_type: Callable[[Proposal], bool]
) -> list[Proposal]:
    """One proposal for each request. What may be a second one, and is not kept, is flagged."""
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda each: not _matter(each, heard)):
        index = _repeated_at(kept, proposal, heard)
        if index is None:
            index = _continued_at(kept, proposal, heard, doubts_type)
        if index is None:
            kept.append(proposal)
            continue
        earlier = kept[index].citing(proposal.evidence)
        another = proposal.summary != earlier.summary and _matter(proposal, heard)
        flagged = any(flag.code == flags.SECOND_REQUEST for flag in earlier.flags)
        second = [Flag(flags.SECOND_REQUEST, proposal.summary)] if another and not flagged else []
        kept[index] = earlier.flagged(*second)
    return kept


def matched(
    proposals: Sequence[Proposal], earlier: Sequence[Proposal], heard: Heard
) -> tuple[list[Proposal], list[Proposal]]:
    """`proposals`, each with the stored reading that it replaces, and the readings left over."""
    topics = heard.topics_of
    pairs = sorted(
        (
            (not shared, new.type != old.type, index, place)
            for index, new in enumerate(proposals)
            for place, old in enumerate(earlier)
            if (shared := _core(new, heard) & _core(old, heard))
            or (new.type == old.type and topics(new.evidence) & topics(old.evidence))
            or new.positions <= old.positions
        ),
    )
    places: dict[int, int] = {}
    for *_, index, place in pairs:
        if index not in places and place not in places.values():
            places[index] = place
    result = [
        replace(new, reading_id=earlier[places[index]].reading_id) if index in places else new
        for index, new in enumerate(proposals)
    ]
    return result, [old for place, old in enumerate(earlier) if place not in places.values()]


def found_again(line: Line, heard: Heard) -> Line | None:
    """A stored line as it stands now: Retell may have moved it, lengthened it or revised it."""
    words = bare_words(line.text)
    holding = [each for each in heard.caller_lines if words in bare_words(each.text)]
    in_place = [each for each in heard.caller_lines if each.position == line.position]
    # A short line turns up inside many others.
    candidates = in_place if in_place and len(words) < 20 else holding or in_place
    return min(candidates, key=lambda each: abs(each.position - line.position), default=None)


def _repeated_at(kept: Sequence[Proposal], proposal: Proposal, heard: Heard) -> int | None:
    core = _core(proposal, heard)
    sharing = [index for index, each in enumerate(kept) if core & each.positions]
    for index, each in enumerate(kept):
        if bare_words(each.summary) == bare_words(proposal.summary):
            return index
    if kept and not _matter(proposal, heard):  # A name or a number is no request by itself.
        return sharing[0] if sharing else len(kept) - 1
    if not core <= {position for each in kept for position in each.positions}:
        return None
    # One utterance can hold two requests, if it says so: "and also...".
    two = len(sharing) == 1 and any(heard.cues(line).two_matters for line in proposal.evidence)
    return None if two else sharing[0]


def _continued_at(
    kept: Sequence[Proposal],
    proposal: Proposal,
    heard: Heard,
    doubts_type: Callable[[Proposal], bool],
) -> int | None:
    """A model may cut one story in two. With no change of subject, each part must hold up alone."""
    for index, earlier in enumerate(kept):
        if not heard.topics_of(proposal.evidence) <= heard.topics_of(earlier.evidence):
            continue
        for part, other in ((proposal, earlier), (earlier, proposal)):
            own = (line for line in part.evidence if line not in other.evidence)
            presses = any(heard.cues(line).presses for line in own)
            two = any(heard.cues(line).two_matters for line in part.evidence)
            if not (presses or two) and (part.type == other.type or doubts_type(part)):
                return index
    return None


def _matter(proposal: Proposal, heard: Heard) -> set[int]:
    return {line.position for line in proposal.evidence if heard.cues(line).has_matter}


def _core(proposal: Proposal, heard: Heard) -> set[int]:
    """Two requests may both cite the line in which the caller gave their name."""
    return _matter(proposal, heard) or proposal.positions
