"""Move a ticket from one status to another. `seen` is the revision that the person saw."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from base.staff.models import User
from telemetry.audit import services as audit
from tickets.changes import values_of
from tickets.composition import compose
from tickets.delivery.services import deliver_approved, withdraw_unsent
from tickets.desk.revisions import Refused, locked, record
from tickets.models import Ticket

Status = Ticket.Status


class Reason(models.TextChoices):
    NOT_A_REQUEST = "not_a_request", gettext_lazy("The caller asked for nothing")
    DUPLICATE = "duplicate", gettext_lazy("There is a ticket for this already")
    WRONG = "wrong", gettext_lazy("It is not what the caller said")
    RESOLVED = "resolved", gettext_lazy("It was settled during the call")
    TEST_CALL = "test_call", gettext_lazy("A test, a prank or a wrong number")
    OTHER = "other", gettext_lazy("Another reason")


@dataclass
class Batch:
    approved: list[int] = field(default_factory=list)
    left: list[int] = field(default_factory=list)


@transaction.atomic
def approve(pk: int, *, by: User, seen: int, confirmed: bool = False, note: str = "") -> None:
    ticket = _pending(pk, seen)
    if ticket.flag_data and not confirmed:
        raise Refused(_("This ticket has flags. Confirm that you have checked them."))
    _decide(ticket, Status.APPROVED, by, note)
    codes = [flag.code for flag in ticket.flags]
    record(ticket, "approved", by, values_of(ticket), text=note, confirmed=codes)
    audit.record("ticket.approved", by=by, target=f"ticket:{pk}", flags=codes)
    deliver_approved(ticket)


def approve_unflagged(seen: Mapping[int, int], *, by: User) -> Batch:
    """Given {ticket: revision}. A ticket that is flagged or has changed is left as it is."""
    batch = Batch()
    for pk, revision in seen.items():
        try:
            approve(pk, by=by, seen=revision)
        except Refused:
            batch.left.append(pk)
        else:
            batch.approved.append(pk)
    return batch


@transaction.atomic
def reject(pk: int, *, by: User, seen: int, reason: str, note: str = "") -> None:
    ticket = _pending(pk, seen)
    _decide(ticket, Status.REJECTED, by, note)
    ticket.rejection_reason = reason
    record(ticket, "rejected", by, values_of(ticket), reason=reason, text=note)
    audit.record("ticket.rejected", by=by, target=f"ticket:{pk}", reason=reason)


@transaction.atomic
def close(pk: int, *, by: User, seen: int) -> None:
    ticket = locked(pk, seen)
    if ticket.status != Status.APPROVED:
        raise Refused(_("Only an approved ticket can be closed."))
    ticket.status = Status.CLOSED
    record(ticket, "closed", by, values_of(ticket))


@transaction.atomic
def reopen(pk: int, *, by: User, seen: int) -> None:
    """One step back: a closed ticket is approved again, and a decided one awaits review."""
    ticket = locked(pk, seen)
    before = values_of(ticket)
    if ticket.status == Status.PENDING:
        raise Refused(_("This ticket is open already."))
    if ticket.status == Status.MERGED:
        raise Refused(_("A merge cannot be undone. To split a ticket, create another by hand."))
    if ticket.status == Status.CLOSED:
        ticket.status = Status.APPROVED
    else:
        if ticket.status == Status.APPROVED:
            withdraw_unsent(ticket)
        ticket.status = Status.PENDING
        ticket.reviewed_by = ticket.reviewed_at = None
        ticket.review_note = ticket.rejection_reason = ""
        if ticket.readings.exists():  # Or the flags would go, if its calls have expired.
            compose(ticket)
    record(ticket, "reopened", by, before)


def _pending(pk: int, seen: int) -> Ticket:
    ticket = locked(pk, seen)
    if ticket.status != Status.PENDING:
        raise Refused(_("This ticket has been reviewed already."))
    return ticket


def _decide(ticket: Ticket, status: str, by: User, note: str) -> None:
    ticket.status, ticket.review_note = status, note
    ticket.reviewed_by, ticket.reviewed_at = by, timezone.now()
