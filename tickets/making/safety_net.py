"""Tickets in the caller's own words, for whatever the model failed to read or overlooked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from tickets import flags
from tickets.flags import Flag
from tickets.making.cues import agent_cues, withdraws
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
        heard, result = self.heard, list(proposals)
        for line, slug in self._plain_requests():
            self._add(result, in_own_words([line], slug, flag))
        unread = flag.code != flags.MODEL_MISSED
        for lines in promised(heard):
            why = [flag, Flag(flags.PROMISED)] if unread else [Flag(flags.PROMISED)]
            if not self._topics(lines) & self._topics([e for p in result for e in p.evidence]):
                self._add(result, self._own_words(lines, CALLBACK, *why))
        if not result and unread and heard.over and heard.unsettled:
            result = [self._own_words(heard.unsettled, TicketType.OTHER, flag)]
        return self._with_cut_off(result) if heard.over else result

    def _plain_requests(self) -> list[tuple[Line, str]]:
        heard = self.heard
        worth_an_opinion = set(heard.unsettled[:_MOST_OPINIONS])
        requests: list[tuple[Line, str]] = []
        for line in heard.caller_lines:
            cues = heard.cues(line)
            if withdraws(line.text):
                requests = requests[:-1]
            elif cues.plain_type in self.types:
                requests.append((line, cues.plain_type))
            elif cues.plain_type or (line in worth_an_opinion and cues.asserts):
                opinion = self.opinion(line.text)
                if cues.plain_type or opinion.is_request:
                    requests.append((line, opinion.type or TicketType.OTHER))
        return requests

    def _add(self, proposals: list[Proposal], new: Proposal) -> None:
        """As a ticket of its own only if it is clearly about something else."""
        if any(new.positions & each.positions for each in proposals):
            return
        cues = [self.heard.cues(line) for line in new.evidence]
        in_so_many_words = any(each.plain_type and not each.joins_earlier for each in cues)
        another_thing = any(each.changes_subject for each in cues)
        for index, proposal in reversed(list(enumerate(proposals))):
            same_topic = self._topics(new.evidence) & self._topics(proposal.evidence)
            same_type = new.type == proposal.type and (same_topic or not another_thing)
            if same_type or (same_topic and not in_so_many_words):
                proposals[index] = proposal.citing(new.evidence)
                return
        proposals.append(new)

    def _with_cut_off(self, proposals: list[Proposal]) -> list[Proposal]:
        heard, flag = self.heard, Flag(flags.CUT_OFF)
        unanswered = [line for line in heard.unsettled if not heard.replies[line.position]]
        cues = {line: heard.cues(line) for line in unanswered}
        lines = [line for line, each in cues.items() if not (each.only_asks or each.winds_up)]
        if not lines:
            return proposals
        if not proposals:
            return [self._own_words(heard.unsettled, TicketType.OTHER, flag)]
        citing = (i for i, each in enumerate(proposals) if set(lines) & set(each.evidence))
        # Half a sentence does not show whether it began another request, so a person decides.
        index = next(citing, len(proposals) - 1)
        proposals[index] = proposals[index].citing(lines).flagged(flag)
        return proposals

    def _own_words(self, lines: Sequence[Line], otherwise: str, *why: Flag) -> Proposal:
        matter = [line.text for line in lines if line in self.heard.unsettled]
        slug = (self.opinion(" ".join(matter)).type if matter else None) or otherwise
        return in_own_words(lines, slug if slug in self.types else TicketType.OTHER, *why)

    def _topics(self, lines: Sequence[Line]) -> set[int | None]:
        return {self.heard.topics.get(line.position) for line in lines}


def promised(heard: Heard) -> list[list[Line]]:
    """For each topic on which the agent promised a follow-up, the caller's lines that led to it.

    An offer that the caller accepts is a promise too.
    """
    found, offered = [], False
    for _, topic in groupby(heard.caller_lines, lambda line: heard.topics[line.position]):
        lines = list(topic)
        led_to_it: list[Line] = []
        for count, line in enumerate(lines, 1):
            agent = agent_cues(heard.replies[line.position])
            if agent.promises or (offered and heard.cues(line).accepts):
                matter = [each for each in lines[:count] if each in heard.unsettled]
                led_to_it = sorted({*matter[:2], *matter[-2:]}) or [line]
            offered = agent.offers
        if led_to_it:
            found.append(led_to_it)
    return found
