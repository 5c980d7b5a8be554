"""Tickets in the caller's own words, for whatever the model failed to read or overlooked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from tickets import flags
from tickets.flags import Flag
from tickets.making.caller_cues import withdraws
from tickets.making.heard import Heard, Line
from tickets.making.phrases import Opinion
from tickets.making.proposal import Proposal, in_own_words
from tickets.making.types import CALLBACK, Types
from tickets.models import TicketType

# Each costs an embedding, and the set wordings are still looked for in all.
_MOST_OPINIONS = 60


@dataclass(frozen=True)
class SafetyNet:
    heard: Heard
    types: Types
    opinion: Callable[[str], Opinion]

    def completed(self, proposals: Sequence[Proposal], flag: Flag) -> list[Proposal]:
        """`proposals`, and what they leave out. `flag` says why the model has not got it."""
        heard = self.heard
        result = [part for each in proposals for part in self._parted(each, proposals)]
        for line, slug in self._plain_requests():
            self._add(result, in_own_words([line], slug, flag))
        unread = flag.code != flags.MODEL_MISSED
        for lines in promised(heard):
            why = [flag, Flag(flags.PROMISED)] if unread else [Flag(flags.PROMISED)]
            if not heard.topics_of(lines) & heard.topics_of(_cited(result)):
                self._add(result, self._own_words(lines, CALLBACK, *why))
        if unread and heard.over and (not result or flag.code == flags.MODEL_FAILED):
            done = _cited(result) | heard.left_behind
            left = [line for line in self._open_lines if line not in done]
            for _, topic in groupby(left, lambda line: heard.topics[line.position]):
                self._add(result, self._own_words(list(topic), TicketType.OTHER, flag))
        return self._with_cut_off(result) if heard.over else result

    def _parted(self, proposal: Proposal, proposals: Sequence[Proposal]) -> list[Proposal]:
        """A weak model cites the whole call as one request, past a clear change of subject."""
        heard = self.heard
        matter = [line for line in proposal.evidence if line in self._open_lines]
        topics = [list(lines) for _, lines in groupby(matter, lambda e: heard.topics[e.position])]
        elsewhere = _cited([each for each in proposals if each is not proposal])
        parts = []
        for lines in topics[1:]:
            first, later = (self._own_words(each, proposal.type) for each in (topics[0], lines))
            cues = heard.cues(lines[0])
            asks = cues.wants or self.opinion(lines[0].text).is_request
            agreed = heard.reply_cues(lines[-1]).promises
            differs = later.type != first.type
            if elsewhere.isdisjoint(lines) and (
                (asks and differs) or (cues.changes_subject and (asks or agreed))
            ):
                parts.append(later.flagged(Flag(flags.MODEL_MISSED)))
        left = [line for line in proposal.evidence if line not in _cited(parts)]
        return [replace(proposal, evidence=left), *parts]

    def _plain_requests(self) -> list[tuple[Line, str]]:
        heard = self.heard
        worth_an_opinion = set(heard.unsettled[:_MOST_OPINIONS])
        requests: list[tuple[Line, str]] = []
        for line in heard.caller_lines:
            cues = heard.cues(line)
            if withdraws(line.text):
                requests = requests[:-1]
            elif line.position in heard.dealt_with:
                continue
            elif in_use := [slug for slug in cues.plain_types if slug in self.types]:
                requests += [(line, slug) for slug in in_use]
            elif cues.plain_types or (line in worth_an_opinion and cues.asserts):
                opinion = self.opinion(line.text)
                if cues.plain_types or opinion.is_request:
                    requests.append((line, opinion.type or TicketType.OTHER))
        return [(line, self._usable(slug, [line])) for line, slug in requests]

    def _add(self, proposals: list[Proposal], new: Proposal) -> None:
        """As a ticket of its own only if it is clearly about something else."""
        heard = self.heard
        cues = [heard.cues(line) for line in new.evidence]
        if citing := [each.type for each in proposals if new.positions & each.positions]:
            if len(citing) < len(cues[0].plain_types) and new.type not in citing:
                proposals.append(new)
            return
        in_so_many_words = any(each.plain_types and not each.joins_earlier for each in cues)
        another_thing = any(each.changes_subject for each in cues)
        for index, proposal in reversed(list(enumerate(proposals))):
            same_topic = heard.topics_of(new.evidence) & heard.topics_of(proposal.evidence)
            if same_topic and (new.type == proposal.type or not in_so_many_words):
                proposals[index] = proposal.citing(new.evidence)
                return
            if new.type == proposal.type and not another_thing:  # Said again, or a second one?
                second = Flag(flags.SECOND_REQUEST, new.summary)
                proposals[index] = proposal.citing(new.evidence).flagged(second)
                return
        proposals.append(new)

    @cached_property
    def _open_lines(self) -> list[Line]:
        """The unsettled lines, without the closing remarks."""
        heard, lines, begun = self.heard, [], set()
        unsettled = set(heard.unsettled)
        for line in heard.caller_lines:
            cues, topic = heard.cues(line), heard.topics[line.position]
            # "Bueno, ..." also opens a matter.
            if line in unsettled and not (cues.winds_up and topic in begun):
                lines.append(line)
            if cues.has_matter:
                begun.add(topic)
        return lines

    def _with_cut_off(self, proposals: list[Proposal]) -> list[Proposal]:
        heard, flag, open_lines = self.heard, Flag(flags.CUT_OFF), self._open_lines
        unanswered = [line for line in open_lines if not heard.replies[line.position]]
        lines = [line for line in unanswered if not heard.cues(line).only_asks]
        if not lines:
            return proposals
        if not proposals:
            return [self._own_words(open_lines, TicketType.OTHER, flag)]
        citing = (i for i, each in enumerate(proposals) if set(lines) & set(each.evidence))
        # Half a sentence does not show whether it began another request, so a person decides.
        index = next(citing, len(proposals) - 1)
        proposals[index] = proposals[index].citing(lines).flagged(flag)
        return proposals

    def _own_words(self, lines: Sequence[Line], otherwise: str, *why: Flag) -> Proposal:
        matter = [line.text for line in lines if line in self.heard.unsettled]
        named = (slug for line in lines[:1] for slug in self.heard.cues(line).plain_types)
        slug = next((each for each in named if each in self.types), None)
        slug = slug or (self.opinion(" ".join(matter)).type if matter else None) or otherwise
        return in_own_words(lines, self._usable(slug, lines), *why)

    def _usable(self, slug: str, lines: Sequence[Line]) -> str:
        """Words that led to a transfer sound like a callback, whatever else they ask for."""
        put_through = slug == CALLBACK and any(e.position in self.heard.transferred for e in lines)
        return slug if slug in self.types and not put_through else TicketType.OTHER


def promised(heard: Heard) -> list[list[Line]]:
    """For each topic on which the agent promised a follow-up, the caller's lines that led to it.

    An offer that the caller accepts is a promise too.
    """
    found, offered, unsettled = [], False, set(heard.unsettled) - heard.left_behind
    for _, topic in groupby(heard.caller_lines, lambda line: heard.topics[line.position]):
        lines = list(topic)
        led_to_it: list[Line] = []
        for count, line in enumerate(lines, 1):
            agent = heard.reply_cues(line)
            if agent.promises or (offered and heard.cues(line).accepts):
                matter = [each for each in lines[:count] if each in unsettled]
                led_to_it = sorted({*matter[:2], *matter[-2:]}) or [line]
            elif led_to_it and withdraws(line.text):
                led_to_it.append(line)
            offered = agent.offers
        if led_to_it:
            found.append(led_to_it)
    return found


def _cited(proposals: Sequence[Proposal]) -> set[Line]:
    return {line for proposal in proposals for line in proposal.evidence}
