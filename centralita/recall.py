"""What earlier calls and their tickets say about a caller. It takes no model work."""

from agents.dialogue.conversation import CallDetails
from agents.dialogue.facts import Kind
from agents.dialogue.memory import CallerMemory
from telemetry.models import Call
from tickets.models import Reading, Ticket

_RECENT_CALLS = 20
_MOST_TICKETS = 2


def recall_caller(call_id: str, details: CallDetails) -> CallerMemory | None:
    """The memory of whoever last gave a name from this number."""
    if not details.has_number:
        return None
    earlier = Call.objects.filter(
        caller_number=details.caller_number, simulated=details.simulated
    ).exclude(pk=call_id)
    named = [call for call in earlier[:_RECENT_CALLS] if _fact(call, Kind.NAME)]
    if not named:
        return None
    name = _fact(named[0], Kind.NAME)
    # By reading, since a merged ticket may also hold another caller's words.
    readings = Reading.objects.filter(
        call__in=[call for call in named if _fact(call, Kind.NAME) == name],
        ticket__status__in=[Ticket.Status.PENDING, Ticket.Status.APPROVED],
    ).select_related("ticket")
    # The caller's own words: a summary that nobody has reviewed may be the model's invention.
    open_tickets = (
        f"{reading.ticket.reference}: {' '.join(line['text'] for line in reading.evidence)}"
        for reading in readings.order_by("-pk")[:_MOST_TICKETS]
    )
    return CallerMemory(name, _fact(named[0], Kind.PROBLEM), tuple(open_tickets))


def _fact(call: Call, kind: Kind) -> str:
    return next((str(fact["value"]) for fact in call.facts if fact["kind"] == kind), "")
