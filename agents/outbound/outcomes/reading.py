"""How a call that we made came out, from the person's words and Retell's reason. No model."""

from dataclasses import dataclass, replace
from datetime import datetime

from django.utils import timezone

from agents.dialogue.outbound.signs import Sign
from agents.dialogue.outbound.standing import PUT_OFF
from agents.outbound.leads.calendar import zone_of
from agents.outbound.models import Lead, Outcome
from agents.outbound.outcomes.objections import RETELL_HEARD_IT, block
from agents.outbound.outcomes.stored import Evidence, StoredCall
from telemetry.models import Call
from telemetry.reasons import ending_for
from telemetry.vitals import Ending

BAD_NUMBER = "invalid_destination"
_MOST_EVIDENCE = 3
_MACHINES = ("voicemail_reached", "ivr_reached")
_RETELL_HEARD_LATER = "user_requested_callback"
_NOBODY_THERE = ("dial_no_answer", "dial_busy", "user_declined", "inactivity")
_BY_SIGN = {
    Sign.MACHINE: Outcome.VOICEMAIL,
    Sign.WRONG_NUMBER: Outcome.WRONG_NUMBER,
    Sign.ABSENT: Outcome.CALL_BACK,
    Sign.LATER: Outcome.CALL_BACK,
    Sign.NOT_INTERESTED: Outcome.NOT_INTERESTED,
    Sign.ANNOYED: Outcome.NOT_INTERESTED,
    Sign.INTERESTED: Outcome.INTERESTED,
    Sign.CURIOUS: Outcome.INTERESTED,
}


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    # [{"position", "text"}] for the person's words, or [{"reason"}] for Retell's.
    evidence: Evidence
    call_back_at: datetime | None = None  # None too for a call back at no time in particular.
    needs_review: bool = False


def read_outcome(
    call_id: str,
    *,
    lead: Lead,
    disconnection_reason: str,
    in_voicemail: bool | None,
    ended_at: datetime | None,
) -> Result:
    """Repeatable. It writes nothing, except that an opt-out blocks the lead's number."""
    call = Call.objects.filter(pk=call_id).first()
    stored = StoredCall(call, we_rang=True) if call else None
    reason = disconnection_reason or (call.disconnection_reason if call else "")
    opt_out = stored.opt_out if stored else []
    if opt_out or reason == RETELL_HEARD_IT:
        block([lead.phone], call_id, opt_out)
        return Result(Outcome.OPTED_OUT, opt_out or [{"reason": reason}])
    # A recorded greeting can sound like anything, but it does not answer twice.
    if (reason in _MACHINES or in_voicemail) and not (stored and _has_conversed(stored)):
        said = reason if reason in _MACHINES else _MACHINES[0]
        return Result(Outcome.VOICEMAIL, [{"reason": said}])
    if stored is None or not stored.remarks:
        return _without_words(reason)
    standing = stored.standing
    if standing.is_settled or (standing.remarks and reason != _RETELL_HEARD_LATER):
        result = Result(
            _BY_SIGN[standing.sign],
            stored.evidence(standing.positions),
            needs_review=not standing.is_settled,
        )
        return _with_time(result, stored, lead, ended_at) if standing.sign in PUT_OFF else result
    return _unsettled(stored, reason)


def _has_conversed(stored: StoredCall) -> bool:
    standing = stored.standing
    decided = standing.sign in (Sign.INTERESTED, Sign.NOT_INTERESTED)
    return decided and standing.remarks[0] is not stored.remarks[0]


def _with_time(result: Result, stored: StoredCall, lead: Lead, ended_at: datetime | None) -> Result:
    """Counted from the turn that read it back, so that both give the same time."""
    standing, call = stored.standing, stored.call
    turn = call.turns.filter(position__in=standing.remarks[-1].positions).last()
    ended_at = ended_at or call.last_seen_at
    said_at = min(turn.started_at, ended_at) if turn else ended_at
    when = standing.when(timezone.localtime(said_at, zone_of(lead)), call.language)
    return replace(result, call_back_at=when.at if when else None)


def _without_words(reason: str) -> Result:
    evidence: Evidence = [{"reason": reason}] if reason else []
    if reason == BAD_NUMBER:
        return Result(Outcome.WRONG_NUMBER, evidence)
    if reason == _RETELL_HEARD_LATER:
        return Result(Outcome.CALL_BACK, evidence)
    if ending_for(reason, had_socket=True) is Ending.TRANSFERRED:
        return Result(Outcome.NOT_INTERESTED, evidence, needs_review=True)
    plain = reason in (*_NOBODY_THERE, "user_hangup", "agent_hangup")
    return Result(Outcome.NO_ANSWER, evidence, needs_review=not plain)


def _unsettled(stored: StoredCall, reason: str) -> Result:
    """Someone who talked and left is not rung again. Someone whom we cut off is."""
    call = stored.call
    ending = ending_for(reason, had_socket=True) or call.ending
    talk = [at for each in stored.remarks if each.sign is not Sign.HELLO for at in each.positions]
    if reason == _RETELL_HEARD_LATER or not talk or Ending.DROPPED in (ending, call.ending):
        return replace(_without_words(reason), needs_review=True)
    outcome = Outcome.INTERESTED if ending == Ending.TRANSFERRED else Outcome.NOT_INTERESTED
    return Result(outcome, stored.evidence(talk[-_MOST_EVIDENCE:]), needs_review=True)
