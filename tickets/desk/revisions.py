"""What every change by a person does, so that two people cannot overwrite each other."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from base.staff.models import User
from tickets.changes import changes_since
from tickets.models import Ticket


class Refused(Exception):
    """Nothing was changed. The message tells the person why."""


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__(_("This ticket changed while you were reading it. Look again."))


def locked(pk: int, seen: int) -> Ticket:
    """The ticket, held until the transaction ends, if it is still at the revision `seen`."""
    ticket = Ticket.objects.select_for_update().filter(pk=pk, revision=seen).first()
    if ticket is None:
        raise Stale
    return ticket


def record(ticket: Ticket, action: str, by: User, before: Mapping[str, str], **data: Any) -> None:
    ticket.revision += 1
    ticket.save()
    ticket.log(action, by, changes=changes_since(before, ticket), **data)


def hold(ticket: Ticket, names: Iterable[str]) -> None:
    """Keep later readings of the call away from these values."""
    ticket.edited = sorted({*ticket.edited, *names})
