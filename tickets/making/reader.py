"""Turn what the model proposed, or its failure, into checked proposals. Nothing here is stored."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from agents.dialogue.facts import Fact, Kind
from base.language.questions import says_no
from base.language.text import bare_words
from tickets import flags
from tickets.flags import Flag
from tickets.making.extraction import CHOSEN_KINDS
from tickets.making.heard import Heard
from tickets.making.matching import distinct, matched
from tickets.making.phrases import Opinion, Phrases
from tickets.making.proposal import Proposal, in_own_words
from tickets.making.ring_back import RecentTicket, continuing
from tickets.making.safety_net import SafetyNet, promised
from tickets.making.types import Types
from tickets.verification.verifier import Verifier

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Case:
    """All that a pass knows."""

    heard: Heard
    types: Types
    earlier: Sequence[Proposal] = ()  # This call's stored readings.
    recent: Sequence[RecentTicket] = ()


@dataclass(frozen=True)
class Reader:
    """Blocks while the embedder and the entailment model work."""

    phrases: Phrases
    verifier: Verifier

    def read(self, case: Case, found: Sequence[Proposal] | None) -> list[Proposal]:
        """`found` is None if the model failed or is late, which never undoes an earlier pass."""
        heard = case.heard
        if found is None:
            flag = Flag(flags.MODEL_FAILED)
            unread = [Flag(flags.NOT_READ_TO_END)] if heard.over else []
            proposals = [each.flagged(*unread) for each in case.earlier if each.by_model]
        else:
            uncited = any(not each.evidence for each in found)
            flag = Flag(flags.NO_EVIDENCE if uncited else flags.MODEL_MISSED)
            usable = [_with_summary(each) for each in found if _is_request(each, heard)]
            proposals = distinct(usable, heard, lambda each: bool(self._doubts_on_type(each, case)))
        net = SafetyNet(heard, case.types, partial(self._opinion, case.types))
        proposals, left_over = matched(net.completed(proposals, flag), case.earlier, heard)
        stale = [] if found is None else [Flag(flags.NOT_FOUND_AGAIN)]
        proposals += [each.flagged(*stale) for each in left_over]
        checked = [self._checked(each, case) for each in proposals]
        return continuing(checked, case.recent, self.phrases)

    def _checked(self, proposal: Proposal, case: Case) -> Proposal:
        heard = case.heard
        proposal = replace(proposal, fields=_fields(proposal, case), support=1.0)
        if proposal.by_model:
            known = [heard.caller_number, *(ticket.reference for ticket in case.recent)]
            verdict = self.verifier.verify(
                heard.transcript, proposal.summary, language=heard.language, known=known
            )
            proposal = replace(proposal, support=verdict.support).flagged(*verdict.flags)
            proposal = proposal.flagged(*self._doubts_on_type(proposal, case))
        return proposal if heard.over else proposal.flagged(Flag(flags.IN_PROGRESS))

    def _doubts_on_type(self, proposal: Proposal, case: Case) -> list[Flag]:
        cues = [case.heard.cues(line) for line in proposal.evidence]
        if any(proposal.type in each.plain_types or each.two_matters for each in cues):
            return []
        matter = [line.text for line in proposal.evidence if case.heard.cues(line).has_matter]
        opinion = self._opinion(case.types, " ".join(matter)) if matter else None
        if opinion is None or opinion.type is None or not opinion.doubts(proposal.type):
            return []
        return [Flag(flags.OTHER_TYPE, case.types[opinion.type].name, opinion.type)]

    def _opinion(self, types: Types, words: str) -> Opinion:
        try:
            return self.phrases.opinion(words, {slug: each.phrases for slug, each in types.items()})
        except Exception:  # A ticket must not be lost for want of a second opinion.
            logger.exception("The example phrases could not be compared")
            return Opinion({}, is_request=False)


def _is_request(proposal: Proposal, heard: Heard) -> bool:
    """False if it cites only answered questions, or only courtesies that led to no promise."""
    if any(line in heard.unsettled for line in proposal.evidence):
        return True
    if any(heard.cues(line).has_matter for line in proposal.evidence):
        return any(set(lines) & set(proposal.evidence) for lines in promised(heard))
    return bool(proposal.evidence) and bool(heard.unsettled or promised(heard))


def _with_summary(proposal: Proposal) -> Proposal:
    if any(map(str.isalpha, proposal.summary)):
        return proposal
    return in_own_words(proposal.evidence, proposal.type, Flag(flags.MODEL_FAILED))


def _fields(proposal: Proposal, case: Case) -> dict[str, dict[str, Any]]:
    """Every value is one of the call's facts, so none can be invented or out of date."""
    heard = case.heard
    fields: dict[str, dict[str, Any]] = {}
    if heard.caller_number and not _refused_own_number(heard):
        fields["phone"] = {"value": heard.caller_number, "call_id": None, "position": None}
    required = case.types[proposal.type].required_fields if proposal.type in case.types else ()
    for kind in Kind:
        facts = sorted((f for f in heard.facts if f.kind is kind), key=lambda f: -f.position)
        if kind in CHOSEN_KINDS:
            facts = _about(proposal, facts) or (facts if kind in required else [])
        if facts and kind is not Kind.PROBLEM:
            value, position = facts[0].value, facts[0].position
            fields[kind.value] = {"value": value, "call_id": heard.call_id, "position": position}
    return fields


def _refused_own_number(heard: Heard) -> bool:
    ask = bare_words(heard.wording.ask_same_number)
    return any(
        ask in bare_words(heard.replies[before.position]) and says_no(answer.text)
        for before, answer in pairwise(heard.caller_lines)
    )


def _about(proposal: Proposal, facts: Sequence[Fact]) -> list[Fact]:
    chosen = [fact for fact in facts if proposal.chosen.get(fact.kind) == fact.value]
    cited = [fact for fact in facts if fact.position in proposal.positions]
    # A correction is rarely cited, and most likely belongs to what was.
    start = min(proposal.positions, default=0)
    return chosen or cited or [f for f in facts if f.revision > 1 and f.position > start]
