"""Work a ticket out from its readings, leaving alone whatever a person has set."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from base.language.text import bare_words
from tickets import flags
from tickets.deadlines import end_of
from tickets.fields import LABELS
from tickets.flags import Flag
from tickets.models import Priority, Reading, Ticket
from tickets.verification import wording as checks

_CONFIDENCE_LEFT_BY_A_FLAG = 0.7
_ABOUT_THE_SUMMARY = {
    *checks.TITLES,
    *(flags.NO_EVIDENCE, flags.MODEL_FAILED, flags.MODEL_MISSED, flags.PROMISED),
}


def compose(ticket: Ticket) -> None:
    """Call it in the transaction that changed the ticket or its readings, and then save."""
    readings = list(
        ticket.readings.select_related("type", "call").order_by("call__started_at", "pk")
    )
    raised = [flag for reading in readings for flag in reading.flags]
    if readings:
        _take_from(readings, ticket)
    if "owner" not in ticket.edited:
        ticket.owner = ticket.type.owner
    if "due_at" not in ticket.edited:
        ticket.due_at = end_of(
            timezone.localdate(ticket.created_at) + timedelta(days=ticket.type.deadline_days)
        )
    missing = _missing(ticket)
    ticket.flags = [*(flag for flag in raised if not _settled(flag, ticket)), *missing]
    codes = [flag.code for flag in (*raised, *missing)]
    if readings:
        ticket.flags_raised = sorted({*codes, *(ticket.flags_raised if ticket.edited else ())})
    if ticket.support is not None:
        left = _CONFIDENCE_LEFT_BY_A_FLAG ** len(ticket.flag_data)
        ticket.confidence = round((1 if "summary" in ticket.edited else ticket.support) * left, 3)


def settle_summary(ticket: Ticket) -> None:
    """A person has rewritten it."""
    ticket.flags = [flag for flag in ticket.flags if flag.code not in _ABOUT_THE_SUMMARY]


def _take_from(readings: Sequence[Reading], ticket: Ticket) -> None:
    if "type" not in ticket.edited:
        ticket.type = next((each for each in readings if each.by_model), readings[0]).type
    if "priority" not in ticket.edited:
        priorities = [ticket.type.priority, *(each.priority for each in readings)]
        # A reading's "normal" only means that the caller gave no reason to hurry.
        raised = [each for each in priorities[1:] if each in (Priority.HIGH, Priority.URGENT)]
        ticket.priority = max([priorities[0], *raised], key=Priority.values.index)
    if "summary" not in ticket.edited:
        distinct = {bare_words(each.summary): each.summary for each in readings}
        ticket.summary = " ".join(distinct.values())
    fields: dict[str, dict[str, Any]] = {}
    for reading in readings:
        for name, field in reading.fields.items():
            # The number that they rang from does not replace one that they gave.
            if field["position"] is not None or name not in fields:
                fields[name] = field
    sources = {name: ticket.fields if name in ticket.edited else fields for name in LABELS}
    ticket.fields = {name: source[name] for name, source in sources.items() if name in source}
    ticket.evidence = list(
        {
            (line["call_id"], line["position"]): line for each in readings for line in each.evidence
        }.values()
    )
    ticket.support = min((r.support for r in readings if r.support is not None), default=None)
    ticket.caller_number = ticket.caller_number or readings[0].call.caller_number


def _missing(ticket: Ticket) -> list[Flag]:
    empty = [name for name in ticket.type.required_fields if name not in ticket.fields]
    missing = [Flag(flags.MISSING_FIELD, kind=name) for name in empty if name != "phone"]
    return missing if "phone" in ticket.fields else [*missing, Flag(flags.NO_NUMBER)]


def _settled(flag: Flag, ticket: Ticket) -> bool:
    if flag.code == flags.OTHER_TYPE:
        return "type" in ticket.edited
    # A merge also holds the summary, and the flags that stood then are on words still in it.
    held = "summary" in ticket.edited and flag not in ticket.flags
    return held and flag.code in _ABOUT_THE_SUMMARY
