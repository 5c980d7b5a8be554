"""Set a ticket's values by hand. They go by the names that `Ticket.edited` uses."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from base.staff.models import User
from tickets.changes import changes_since, values_of
from tickets.composition import compose, settle_summary
from tickets.delivery.services import deliver_reassigned
from tickets.desk.revisions import Refused, hold, locked, record
from tickets.fields import LABELS
from tickets.models import Ticket


@transaction.atomic
def create(values: Mapping[str, Any], *, by: User) -> Ticket:
    """It awaits review like any other. What is left out comes from its type."""
    ticket = Ticket(priority=values["type"].priority)
    _set(ticket, values)
    hold(ticket, values)
    ticket.save()
    compose(ticket)
    ticket.save()
    ticket.log("created", by)
    return ticket


@transaction.atomic
def edit(pk: int, values: Mapping[str, Any], *, by: User, seen: int) -> None:
    ticket = locked(pk, seen)
    if ticket.status != Ticket.Status.PENDING:
        raise Refused(_("Only a ticket that awaits review can be edited. Reopen it first."))
    before = values_of(ticket)
    _set(ticket, values)
    if changed := changes_since(before, ticket):
        hold(ticket, changed)
        if "type" in changed and "priority" not in ticket.edited:
            ticket.priority = ticket.type.priority  # `compose` does so only if there are readings.
        if "summary" in changed:
            settle_summary(ticket)
        if set(changed) != {"priority"}:
            compose(ticket)
        record(ticket, "edited", by, before)


@transaction.atomic
def assign(pk: int, values: Mapping[str, Any], *, by: User, seen: int) -> None:
    """The owner and the deadline, which may still move after approval."""
    ticket = locked(pk, seen)
    if not ticket.is_open:
        raise Refused(_("This ticket is finished. Reopen it first."))
    before = values_of(ticket)
    _set(ticket, values)
    if changed := changes_since(before, ticket):
        hold(ticket, changed)
        record(ticket, "assigned", by, before)
        if "owner" in changed:
            deliver_reassigned(ticket)


def comment(ticket: Ticket, text: str, *, by: User) -> None:
    """It overwrites nothing, so it needs no revision and spoils nobody else's."""
    ticket.log("commented", by, text=text)


def _set(ticket: Ticket, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if name not in LABELS:
            setattr(ticket, name, value)
        elif not value:
            ticket.fields.pop(name, None)
        elif value != ticket.field_values.get(name):
            ticket.fields[name] = {"value": value, "call_id": None, "position": None}
