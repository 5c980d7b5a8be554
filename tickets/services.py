"""Every change to a ticket."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from base.jobs import leases
from base.staff.models import User
from telemetry.models import Call
from tickets.checks import Checker
from tickets.flags import NOT_FOUND_AGAIN, Flag
from tickets.models import Ticket
from tickets.proposal import Line, Proposal, merged

EXTRACTION = "tickets.extract"
_WITHDRAWN = Flag(NOT_FOUND_AGAIN)


def request_extraction(call_id: str) -> None:
    leases.enqueue(EXTRACTION, call_id)


def store_proposals(
    call: Call, lines: Sequence[Line], proposals: Sequence[Proposal], *, by_model: bool
) -> None:
    """Repeatable: a request that has a pending ticket updates it, and a reviewed one is left.

    Proposals that are not `by_model` only fill gaps, so a failed pass never undoes a good one.
    """
    caller_lines = [line.text for line in lines if line.role == "user"]
    checker = Checker(caller_lines, call.language, call.caller_number)
    checked = [
        replace(each, flags=[*each.flags, *checker.flags_for(each)]) for each in merged(proposals)
    ]
    with transaction.atomic():
        if Call.objects.select_for_update().filter(pk=call.pk).first() is None:
            return
        unmatched = list(call.tickets.select_for_update().order_by("pk"))
        for proposal in checked:
            ticket = _take_match(unmatched, proposal)
            if ticket is None:
                _fill(Ticket(call=call, revision=0), proposal, call)
            elif by_model and ticket.status == Ticket.Status.PENDING:
                _fill(ticket, proposal, call)
        for ticket in unmatched if by_model else ():
            if ticket.status == Ticket.Status.PENDING and _WITHDRAWN not in ticket.flags:
                ticket.flags = [*ticket.flags, _WITHDRAWN]
                ticket.revision += 1
                ticket.save(update_fields=["flag_data", "revision"])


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


def _take_match(tickets: list[Ticket], proposal: Proposal) -> Ticket | None:
    """Of those that cite any of the same words, one of the same type comes first."""
    overlapping = [each for each in tickets if proposal.positions & each.cited_positions]
    match = min(overlapping, key=lambda ticket: ticket.type != proposal.type, default=None)
    if match is not None:
        tickets.remove(match)
    return match


def _fill(ticket: Ticket, proposal: Proposal, call: Call) -> None:
    ticket.type, ticket.priority = proposal.type, proposal.priority
    ticket.summary = proposal.summary
    ticket.caller_number = call.caller_number
    ticket.evidence = [{"position": line.position, "text": line.text} for line in proposal.evidence]
    ticket.flags = list(proposal.flags)
    ticket.revision += 1
    ticket.save()
