from collections.abc import Iterator
from typing import Any

from tickets.models import Ticket


def ticket_records() -> Iterator[dict[str, Any]]:
    tickets = Ticket.objects.order_by("pk").select_related("call", "owner", "merged_into")
    return map(ticket_record, tickets.iterator())


def is_simulated(ticket: Ticket) -> bool:
    """Whether it comes from a simulated call, so that nobody is waiting for it."""
    return ticket.call is not None and ticket.call.simulated


def ticket_record(ticket: Ticket) -> dict[str, Any]:
    return {
        "reference": ticket.reference,
        "call_id": ticket.call_id,
        "simulated": is_simulated(ticket),
        "status": ticket.status,
        "type": ticket.type_id,
        "priority": ticket.priority,
        "summary": ticket.summary,
        "fields": ticket.fields,
        "support": ticket.support,
        "confidence": ticket.confidence,
        "flags": [{"code": flag.code, "detail": flag.detail} for flag in ticket.flags],
        "evidence": ticket.evidence,
        "caller_number": ticket.caller_number or None,
        "owner": ticket.owner and ticket.owner.get_username(),
        "merged_into": ticket.merged_into and ticket.merged_into.reference,
        "created_at": ticket.created_at.isoformat(),
        "due_at": ticket.due_at and ticket.due_at.isoformat(),
    }
