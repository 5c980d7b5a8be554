"""Give an ended call its outcome, and act on it."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from agents import slots
from agents.outbound.campaigns import lifecycle, schedule
from agents.outbound.campaigns.obstacles import Obstacle
from agents.outbound.leads import do_not_call
from agents.outbound.leads.due import reconsider
from agents.outbound.models import Attempt, DoNotCall, Lead, Outcome, Pace
from agents.outbound.models.leads import SETTLED
from agents.outbound.outcomes.reading import BAD_NUMBER, read_outcome
from base.staff.models import User
from telemetry.models import Call

UNCONFIRMED = "unconfirmed"  # In place of Retell's reason, when it never said what happened.

FAULTS_IN_A_ROW = 3
_UNPAID = ("no_valid_payment", "credit_exhausted", "budget_reached")
_FAULTS = (
    *("error_", "telephony_provider_", "sip_routing_error", "dial_failed", "network_blocked"),
    *("marked_as_spam", "scam_detected", "registered_call_timeout", BAD_NUMBER, UNCONFIRMED),
)


@transaction.atomic
def settle(pk: int) -> None:
    """Repeatable: a later report has it read again. A person's correction stands."""
    attempt = _locked(pk)
    if attempt is None or attempt.ended_at is None:
        return
    is_news = attempt.state != Attempt.State.OVER
    attempt.state, attempt.read_at = Attempt.State.OVER, None
    result = read_outcome(
        attempt.call_id,
        lead=attempt.lead,
        disconnection_reason=attempt.disconnection_reason,
        in_voicemail=attempt.in_voicemail,
        ended_at=attempt.ended_at,
    )
    # An objection that nobody has seen yet outweighs even that.
    objects = result.outcome == Outcome.OPTED_OUT
    seen = Outcome.OPTED_OUT in (attempt.outcome, attempt.corrected_from)
    if attempt.corrected_at is None or (objects and not seen):
        attempt.corrected_at, attempt.corrected_by, attempt.corrected_from = None, "", ""
        attempt.evidence, attempt.needs_review = result.evidence, result.needs_review
        _apply(attempt, result.outcome, result.call_back_at)
    else:
        attempt.save()
    if is_news:
        _pause_on_faults(attempt)


@transaction.atomic
def close_without_call(pk: int, state: Attempt.State, outcome: Outcome, reason: str) -> None:
    """For an attempt that has no call to read. It does nothing if one has turned up."""
    attempt = _locked(pk)
    if attempt is None or attempt.state != Attempt.State.ASKING:
        return
    attempt.state, attempt.ended_at, attempt.ask_at = state, timezone.now(), None
    attempt.disconnection_reason, attempt.evidence = reason, [{"reason": reason}]
    attempt.needs_review = reason == UNCONFIRMED
    _apply(attempt, outcome, None)
    _pause_on_faults(attempt)


@transaction.atomic
def correct(
    pk: int, outcome: Outcome, call_back_at: datetime | None, *, seen: str, by: User
) -> bool:
    """Or confirm it. False if it is no longer the outcome that the person saw."""
    attempt = _locked(pk)
    if attempt is None or not attempt.outcome or attempt.outcome not in (seen, outcome):
        return False
    attempt.corrected_from = attempt.corrected_from or attempt.outcome
    attempt.corrected_by, attempt.corrected_at = by.get_username(), timezone.now()
    attempt.needs_review = False
    _apply(attempt, outcome, call_back_at)
    return True


def _locked(pk: int) -> Attempt | None:
    """The call before the attempt, as a webhook locks them."""
    Pace.lock()
    attempts = Attempt.objects.filter(pk=pk)
    Call.objects.select_for_update().filter(pk__in=attempts.values("call_id")).first()
    return attempts.select_for_update(of=["self"]).select_related("lead__campaign").first()


def _apply(attempt: Attempt, outcome: Outcome, call_back_at: datetime | None) -> None:
    changed, lead = outcome != attempt.outcome, attempt.lead
    if changed and attempt.outcome == Outcome.WRONG_NUMBER:  # It had closed them too.
        reconsider(Lead.objects.filter(phone=lead.phone))
    attempt.outcome = outcome
    attempt.call_back_at = call_back_at if outcome == Outcome.CALL_BACK else None
    attempt.save()
    if changed and outcome == Outcome.OPTED_OUT:
        do_not_call.block(
            lead.phone,
            source=DoNotCall.Source.STAFF if attempt.corrected_by else DoNotCall.Source.CALL,
            call_id=attempt.call_id,
            evidence=" ".join(each["text"] for each in _words(attempt)),
            by=attempt.corrected_by,
        )
    if changed and outcome == Outcome.INTERESTED:
        slots.lead_interested(lead, attempt.call_id, _words(attempt))

    outcomes = list(lead.attempts.exclude(outcome="").values_list("outcome", flat=True))
    lead.outcome = ([each for each in outcomes if each in SETTLED] or outcomes)[-1]
    schedule.reschedule(lead, timezone.now())
    if lead.due_at and not lead.campaign.leads.exclude(pk=lead.pk).exclude(due_at=None).exists():
        lifecycle.carry_on(lead.campaign)


def _words(attempt: Attempt) -> list[dict[str, Any]]:
    return [each for each in attempt.evidence if "text" in each]


def _pause_on_faults(attempt: Attempt) -> None:
    """A broken address or trunk would otherwise spend an attempt on every lead."""
    campaign, reason = attempt.lead.campaign, attempt.disconnection_reason
    if attempt.started_at < campaign.status_at:
        return
    if reason in _UNPAID:
        lifecycle.hold_up(campaign, Obstacle.PAYMENT)
    elif reason.startswith(_FAULTS):
        ended = Attempt.objects.filter(
            lead__campaign=campaign, started_at__gte=campaign.status_at, ended_at__isnull=False
        )
        latest = ended.order_by("-ended_at").values_list("disconnection_reason", flat=True)
        if sum(each.startswith(_FAULTS) for each in latest[:FAULTS_IN_A_ROW]) == FAULTS_IN_A_ROW:
            lifecycle.hold_up(campaign, Obstacle.FAILING)
