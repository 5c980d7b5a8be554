"""Ring one person, and never twice. The attempt is committed before Retell hears of it."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from agents.account.models import Link
from agents.outbound.campaigns import lifecycle, pacing, schedule, settling
from agents.outbound.campaigns.obstacles import Obstacle, obstacles_to_dialling
from agents.outbound.campaigns.reports import note_call
from agents.outbound.campaigns.retell_calls import TIMEOUT_S, Failed, Refusal, RetellCalls
from agents.outbound.leads.gate import may_dial
from agents.outbound.models import Attempt, Campaign, Lead, Outcome, Pace
from agents.outbound.outcomes.objections import RETELL_HEARD_IT
from agents.outbound.outcomes.reading import BAD_NUMBER

logger = logging.getLogger(__name__)

# A dialler that stalls for longer after the gate's answer does not send.
SEND_WITHIN = timedelta(seconds=5)
# By then its sender has had an answer or has died, and Retell has had time to list the call.
UNANSWERED_AFTER = SEND_WITHIN + timedelta(seconds=TIMEOUT_S + 5)
# Retell honours a key for an hour. This leaves room for a wrong clock.
RESEND_WITHIN = timedelta(minutes=10)

_OBSTACLES = {
    Refusal.BAD_KEY: Obstacle.BAD_KEY,
    Refusal.PAYMENT: Obstacle.PAYMENT,
    Refusal.GONE: Obstacle.GONE,
    Refusal.REJECTED: Obstacle.REJECTED,
}
_ENDINGS = {
    Refusal.BAD_NUMBER: (Outcome.WRONG_NUMBER, BAD_NUMBER),
    Refusal.DO_NOT_CALL: (Outcome.OPTED_OUT, RETELL_HEARD_IT),
}


@dataclass(frozen=True)
class Permit:
    """The gate has just allowed this attempt, and it is stored."""

    attempt: Attempt
    campaign: Campaign
    link: Link
    at: datetime


def dial_next(campaign: Campaign) -> bool:
    """False if nothing could be done for now."""
    now, pace = timezone.now(), Pace.current()
    # Looked at here without the lock, which on SQLite stops every other writer.
    if not schedule.due_leads(campaign, now).exists() or pacing.hold_on(campaign, pace, now):
        return False
    api = RetellCalls()
    if not pacing.knows_lines(pace, timezone.now()):
        try:
            pacing.count_lines(api)
        except Failed as failure:
            _react(campaign, failure)
            return False
    if permit := reserve(campaign):
        send(permit, api)
        return True
    return schedule.sift(campaign) > 0


@transaction.atomic
def reserve(campaign: Campaign) -> Permit | None:
    """The first due lead's attempt, if the gate allows it at this moment."""
    pace, now = Pace.lock(), timezone.now()
    if not (ready := _ready(campaign.pk, pace, now)):
        return None
    campaign, link = ready
    lead = schedule.due_leads(campaign, now).select_for_update().first()
    if lead is None or schedule.wanted_times([lead], campaign).get(lead.pk, now) > now:
        return None
    if not _gate_allows(lead, campaign, pace, now):
        return None
    attempt = Attempt.objects.create(lead=lead, started_at=now, ask_at=now + UNANSWERED_AFTER)
    pacing.note_dial(campaign, now)
    return Permit(attempt, campaign, link, now)


@transaction.atomic
def reserve_again(unanswered: Attempt) -> Permit | None:
    """The same attempt with the same key, on the terms of a new one."""
    pace, now = Pace.lock(), timezone.now()
    asking = Attempt.objects.filter(pk=unanswered.pk, state=Attempt.State.ASKING)
    attempt = asking.filter(sends=unanswered.sends).select_for_update().first()
    if attempt is None or not timedelta(0) <= now - attempt.started_at < RESEND_WITHIN:
        return None
    if not (ready := _ready(attempt.lead.campaign_id, pace, now)):
        return None
    campaign, link = ready
    # The gate must not count the attempt against itself. No other transaction sees this.
    asking.update(state=Attempt.State.REFUSED)
    allowed = _gate_allows(attempt.lead, campaign, pace, now)
    if allowed:
        attempt.sends, attempt.ask_at = attempt.sends + 1, now + UNANSWERED_AFTER
        pacing.note_dial(campaign, now)
    attempt.save(update_fields=["state", "sends", "ask_at"])
    return Permit(attempt, campaign, link, now) if allowed else None


def send(permit: Permit, api: RetellCalls) -> None:
    """After a crash anywhere in here, the attempt is found unanswered and followed up."""
    if timezone.now() - permit.at > SEND_WITHIN:
        return
    try:
        call_id = api.place(permit.attempt, permit.link)
    except Failed as failure:
        with transaction.atomic():
            Pace.lock()
            _note_failure(permit, failure)
            _react(permit.campaign, failure)
    else:
        note_call(permit.attempt.key, call_id)
        pacing.note_success(permit.campaign)


def _ready(campaign_pk: int, pace: Pace, now: datetime) -> tuple[Campaign, Link] | None:
    """Read afresh under the lock, so that no call follows a pause."""
    running = Campaign.objects.filter(pk=campaign_pk, status=Campaign.Status.RUNNING)
    campaign = running.select_related("agent__published").first()
    if campaign is None or pacing.wait_s(pace, now):
        return None
    if obstacles := obstacles_to_dialling(campaign):
        lifecycle.hold_up(campaign, obstacles[0])
        return None
    return campaign, Link.objects.get(agent=campaign.agent)


def _gate_allows(lead: Lead, campaign: Campaign, pace: Pace, now: datetime) -> bool:
    has_room = pacing.hold_on(campaign, pace, now) is None
    return may_dial(lead, now, engine_has_room=has_room).allowed


def _note_failure(permit: Permit, failure: Failed) -> None:
    attempt = permit.attempt
    # A refusal of a repeated request says nothing of the first one.
    only_request = Attempt.objects.filter(pk=attempt.pk, state=Attempt.State.ASKING, sends=1)
    if failure.refusal is Refusal.UNSURE or not only_request.exists():
        return
    if ending := _ENDINGS.get(failure.refusal):
        settling.close_without_call(attempt.pk, Attempt.State.REFUSED, *ending)
        return
    only_request.update(state=Attempt.State.REFUSED, ask_at=None)
    if failure.refusal is Refusal.REJECTED:  # If the lead is the cause, the others can go first.
        Lead.objects.filter(pk=attempt.lead_id).update(due_at=timezone.now())


def _react(campaign: Campaign, failure: Failed) -> None:
    logger.warning("Campaign %s: a request to Retell failed (%s)", campaign.pk, failure.refusal)
    if obstacle := _OBSTACLES.get(failure.refusal):
        lifecycle.hold_up(campaign, obstacle, failure.said if obstacle is Obstacle.REJECTED else "")
    elif failure.refusal not in _ENDINGS:
        pacing.back_off(failure.refusal)
