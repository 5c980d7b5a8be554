"""Every change to a ticket."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from base.jobs import leases
from base.staff.models import User
from telemetry.models import Call
from tickets.checks import check
from tickets.models import Ticket
from tickets.proposal import Line, Proposal

EXTRACTION = "tickets.extract"


def request_extraction(call_id: str) -> None:
    leases.enqueue(EXTRACTION, call_id)


def store_proposals(call: Call, lines: Sequence[Line], proposals: Sequence[Proposal]) -> None:
    """Repeatable: a request that already has a ticket updates it, unless someone reviewed it."""
    caller_words = "\n".join(line.text for line in lines if line.role == "user")
    checked = [
        (proposal, check(proposal, caller_words, call.language, call.caller_number))
        for proposal in proposals
    ]
    with transaction.atomic():
        if Call.objects.select_for_update().filter(pk=call.pk).first() is None:
            return
        tickets = list(call.tickets.select_for_update().order_by("pk"))
        written: list[Ticket] = []
        for proposal, flags in checked:
            ticket = next((each for each in tickets if _same_request(each, proposal)), None)
            if ticket is None:
                ticket = Ticket(call=call, revision=0)
                tickets.append(ticket)
            elif ticket.status != Ticket.Status.PENDING or ticket in written:
                continue
            ticket.type, ticket.priority = proposal.type, proposal.priority
            ticket.summary = proposal.summary
            ticket.caller_number = call.caller_number
            ticket.evidence = [{"position": e.position, "text": e.text} for e in proposal.evidence]
            ticket.flags = [*proposal.flags, *flags]
            ticket.revision += 1
            ticket.save()
            written.append(ticket)


def review(ticket: Ticket, *, approve: bool, by: User, seen_revision: int, note: str = "") -> bool:
    """False if the ticket was reviewed or changed since the reviewer saw it."""
    unchanged = Ticket.objects.filter(
        pk=ticket.pk, status=Ticket.Status.PENDING, revision=seen_revision
    )
    won = unchanged.update(
        status=Ticket.Status.APPROVED if approve else Ticket.Status.REJECTED,
        reviewed_by=by,
        reviewed_at=timezone.now(),
        review_note=note,
        revision=F("revision") + 1,
    )
    ticket.refresh_from_db()
    return won == 1


def _same_request(ticket: Ticket, proposal: Proposal) -> bool:
    positions = {line.position for line in proposal.evidence}
    if positions <= ticket.cited_positions:
        return True
    overlap = not positions.isdisjoint(ticket.cited_positions)
    return overlap and ticket.type in (proposal.type, Ticket.Type.OTHER)
