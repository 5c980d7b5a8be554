"""Every write to the record of calls."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Max, QuerySet
from django.utils import timezone

from base.language.text import storable
from telemetry import trace
from telemetry.models import LONGEST_OPENING, SLOW_TURN, Call, RemovedCall, Turn, Utterance
from telemetry.reasons import ending_for
from telemetry.vitals import Ending, Vitals

# How long Retell gets to reconnect before a call with no socket counts as ended.
RECONNECT_WINDOW = timedelta(seconds=30)
_MOST_SOCKETS = 20
_LONGEST_REASON = 100


def was_removed(call_id: str) -> bool:
    """Ask before making a call's row: one that was erased, blocked or expired stays away."""
    return RemovedCall.objects.filter(pk=call_id).exists()


def record_connection(
    call_id: str,
    *,
    agent: str,
    agent_name: str,
    language: str,
    at: datetime,
    prompt_version: str = "",
    prompt_published_at: datetime | None = None,
) -> None:
    if was_removed(call_id):
        return
    answered_by = {
        "agent": agent,
        "agent_name": agent_name,
        "language": language,
        "prompt_version": prompt_version,
        "prompt_published_at": prompt_published_at,
    }
    Call.objects.get_or_create(call_id=call_id, defaults=answered_by | {"started_at": at})
    # A webhook may have made the row before the first socket opened.
    Call.objects.filter(pk=call_id, connections=0).update(**answered_by)
    Call.objects.filter(pk=call_id).update(connections=F("connections") + 1)
    _unreported().filter(pk=call_id).update(
        status=Call.Status.ONGOING, connected=True, ending="", last_seen_at=at
    )


@transaction.atomic
def record_socket(
    call_id: str, vitals: Vitals, opened_at: datetime | None, closed_at: datetime
) -> None:
    if call := Call.objects.select_for_update().filter(pk=call_id).first():
        socket = {
            "opened_at": opened_at and opened_at.isoformat(),
            "closed_at": closed_at.isoformat(),
            "close_code": vitals.close_code,
            "pong_ms": vitals.pong_ms,
            "loop_lag_ms": vitals.loop_lag_ms,
            "server_stopped": vitals.server_stopped,
        }
        call.sockets = [*call.sockets, socket][-_MOST_SOCKETS:]
        call.save(update_fields=["sockets"])


def record_disconnection(call_id: str, at: datetime, ending: Ending = Ending.CALLER) -> None:
    _unreported().filter(pk=call_id).update(connected=False, last_seen_at=at, ending=ending)


@transaction.atomic
def record_report(
    call_id: str,
    *,
    disconnection_reason: str,
    latency: Mapping[str, Any],
    ended_at: datetime | None,
) -> bool:
    """End a call for good, as Retell says that it ended. False if there is no such call.

    Repeatable, and a report that lacks something erases nothing. No sweep will see the call
    again, so whoever calls this starts the work that follows a call.
    """
    call = Call.objects.select_for_update().filter(pk=call_id).first()
    if call is None:
        return False
    reason = storable(disconnection_reason)[:_LONGEST_REASON] or call.disconnection_reason
    ending = ending_for(reason, had_socket=call.connections > 0)
    # Retell takes a server that shuts down politely for an agent that hangs up.
    if ending is Ending.AGENT and call.sockets and call.sockets[-1].get("server_stopped"):
        ending = Ending.DROPPED
    Call.objects.filter(pk=call_id).update(
        status=Call.Status.ENDED,
        connected=False,
        reported_at=call.reported_at or timezone.now(),
        ending=ending or call.ending or Ending.OTHER,
        disconnection_reason=reason,
        retell_latency=dict(latency or call.retell_latency),
        last_seen_at=max(call.started_at, ended_at or call.last_seen_at),
    )
    return True


def record_dropped_spans(call_id: str, count: int) -> None:
    Call.objects.filter(pk=call_id).update(spans_dropped=count)


def record_details(
    call_id: str,
    *,
    direction: str,
    caller_number: str,
    variables: dict[str, str],
    simulated: bool,
    web: bool = False,
) -> None:
    Call.objects.filter(pk=call_id).update(
        direction=direction,
        caller_number=caller_number,
        variables=variables,
        simulated=simulated,
        web=web,
    )


def replace_transcript(call_id: str, transcript: Sequence[trace.Utterance]) -> None:
    """Rewrite the stored transcript from its first difference on."""
    if was_removed(call_id):
        return
    stored = Utterance.objects.filter(call_id=call_id)
    unchanged = 0
    for old, new in zip(stored.values_list("role", "content"), transcript, strict=False):
        if old != (new.role, new.content):
            break
        unchanged += 1
    stored.filter(position__gte=unchanged).delete()
    Utterance.objects.bulk_create(
        Utterance(call_id=call_id, position=position, role=new.role, content=new.content)
        for position, new in enumerate(transcript[unchanged:], unchanged)
    )
    said = (each.content.strip() for each in transcript if each.role == "user")
    opening = next(filter(None, said), "")[:LONGEST_OPENING]
    Call.objects.filter(pk=call_id).exclude(opening=opening).update(opening=opening)


def record_facts(call_id: str, facts: list[dict[str, Any]]) -> None:
    Call.objects.filter(pk=call_id).update(facts=facts)


def record_turn(call_id: str, turn: trace.TurnTrace) -> None:
    if was_removed(call_id):
        return
    fields = asdict(replace(turn, spans=turn.all_spans())) | {"failure": turn.failure or ""}
    del fields["arrived_s"]
    Turn.objects.create(call_id=call_id, number=_number_of(call_id, turn), **fields)
    totals = Turn.objects.filter(call_id=call_id).aggregate(
        turn_count=Max("number", default=0),
        slow_turns=Count("number", filter=SLOW_TURN, distinct=True),
        slowest_ms=Max("first_sentence_ms"),
    )
    Call.objects.filter(pk=call_id).update(**totals)


def renew_calls(connected: Collection[str]) -> None:
    _unreported().filter(pk__in=connected).update(last_seen_at=timezone.now())


def sweep_calls(after_call: Callable[[str], None]) -> None:
    """End the calls that no process has renewed for too long."""
    now = timezone.now()
    overdue = Call.objects.filter(
        status=Call.Status.ONGOING, last_seen_at__lt=now - RECONNECT_WINDOW
    )
    for call_id, orphaned, seen_at in overdue.values_list("pk", "connected", "last_seen_at"):
        with transaction.atomic():
            ended = overdue.filter(pk=call_id).update(status=Call.Status.ENDED, connected=False)
            if ended and orphaned:  # Its server died before it could see the socket close.
                Call.objects.filter(pk=call_id).update(ending=Ending.DROPPED)
                record_socket(call_id, Vitals(server_stopped=True), None, seen_at)
                after_call(call_id)


def _unreported() -> QuerySet[Call]:
    return Call.objects.filter(reported_at=None)


def _number_of(call_id: str, turn: trace.TurnTrace) -> int | None:
    if turn.position is None:
        return None
    numbered = Turn.objects.filter(call_id=call_id, number__isnull=False).order_by("-pk")
    number, position = numbered.values_list("number", "position").first() or (0, None)
    return (number or 0) + (position != turn.position)
