"""Turn what the model proposed, or its failure, into checked proposals. Nothing here is stored."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from tickets import flags
from tickets.flags import Flag
from tickets.making.by_rule import RuleRequests, without_transfers
from tickets.making.details import with_details
from tickets.making.heard import Heard
from tickets.making.matching import distinct, matched
from tickets.making.phrases import Opinion, Phrases
from tickets.making.proposal import Proposal, in_own_words
from tickets.making.ring_back import RecentTicket, continuing
from tickets.making.safety_net import SafetyNet, promised
from tickets.making.types import CALLBACK, Types
from tickets.verification.verifier import Verifier
from tickets.verification.wording import UNSUPPORTED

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
        heard, rules = case.heard, RuleRequests(case.heard, case.earlier, case.recent)
        earlier = rules.other_readings
        if found is None:
            flag = Flag(flags.MODEL_FAILED)
            unread = [Flag(flags.NOT_READ_TO_END)] if heard.over else []
            proposals = [each.flagged(*unread) for each in earlier if each.by_model]
        else:
            uncited = any(not each.evidence for each in found)
            flag = Flag(flags.NO_EVIDENCE if uncited else flags.MODEL_MISSED)
            usable = [_with_summary(each) for each in found if _is_request(each, heard)]
            proposals = distinct(usable, heard, lambda each: bool(self._doubts_on_type(each, case)))
        net = SafetyNet(heard, case.types, partial(self._opinion, case.types))
        by_rule, proposals = rules.absorb(net.completed(without_transfers(proposals, heard), flag))
        proposals, left_over = matched(proposals, earlier, heard)
        stale = [] if found is None else [Flag(flags.NOT_FOUND_AGAIN)]
        proposals += [each.flagged(*stale) for each in left_over]
        checked = [self._checked(each, case) for each in proposals]
        for index, each in enumerate(checked):
            checked[index] = _overruled(each, checked, case) or each
        by_rule = [with_details(each, heard, case.types) for each in by_rule]
        return [*by_rule, *continuing(checked, case.recent, self.phrases)]

    def _checked(self, proposal: Proposal, case: Case) -> Proposal:
        heard = case.heard
        proposal = with_details(proposal, heard, case.types)
        if proposal.by_model:
            known = [heard.caller_number, *(ticket.reference for ticket in case.recent)]
            verdict = self.verifier.verify(
                heard.transcript, proposal.summary, language=heard.language, known=known
            )
            proposal = replace(proposal, support=verdict.support).flagged(*verdict.flags)
            proposal = proposal.flagged(*self._doubts_on_type(proposal, case))
        return proposal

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


def _overruled(proposal: Proposal, others: Sequence[Proposal], case: Case) -> Proposal | None:
    """The caller's own words, if the summary is not borne out and misses a request that they named.

    Either sign alone is too often a false alarm, and only raises a flag.
    """
    heard = case.heard
    lines = [
        e for e in proposal.evidence if heard.cues(e).has_matter and not heard.cues(e).enquires
    ]
    named = [slug for line in lines for slug in heard.cues(line).plain_types if slug != CALLBACK]
    doubted = any(flag.code == UNSUPPORTED for flag in proposal.flags)
    if not (doubted and named and named[0] in case.types) or any(e.type in named for e in others):
        return None
    own = in_own_words(lines, named[0], Flag(flags.MODEL_MISSED))
    own = replace(own, reading_id=proposal.reading_id, ticket_id=proposal.ticket_id)
    return with_details(replace(own, handled=proposal.handled), heard, case.types)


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
