"""What earlier calls and their tickets say about a caller. It takes no model work."""

from agents.dialogue.conversation import CallDetails
from agents.dialogue.facts import Kind
from agents.dialogue.memory import CallerMemory
from telemetry.models import Call
from tickets.models import Ticket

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
    tickets = Ticket.objects.filter(
        call__in=[call for call in named if _fact(call, Kind.NAME) == name]
    ).filter(status__in=[Ticket.Status.PENDING, Ticket.Status.APPROVED])
    # The caller's own words: a summary that nobody has reviewed may be the model's invention.
    open_tickets = (
        f"{ticket.reference}: {' '.join(line['text'] for line in ticket.evidence)}"
        for ticket in tickets[:_MOST_TICKETS]
    )
    return CallerMemory(name, _fact(named[0], Kind.PROBLEM), tuple(open_tickets))


def _fact(call: Call, kind: Kind) -> str:
    return next((str(fact["value"]) for fact in call.facts if fact["kind"] == kind), "")
