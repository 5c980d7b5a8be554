from collections.abc import Iterator
from typing import Any

from tickets.models import Ticket


def ticket_records() -> Iterator[dict[str, Any]]:
    for ticket in Ticket.objects.order_by("pk").iterator():
        yield {
            "reference": ticket.reference,
            "call_id": ticket.call_id,
            "status": ticket.status,
            "type": ticket.type,
            "priority": ticket.priority,
            "summary": ticket.summary,
            "support": None,  # Not measured: the checks give flags, and no score.
            "flags": [{"code": flag.code, "detail": flag.detail} for flag in ticket.flags],
            "evidence": ticket.evidence,
            "caller_number": ticket.caller_number or None,
            "created_at": ticket.created_at.isoformat(),
        }
