"""Join two pending tickets that are about the same thing."""

from django.db import transaction
from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone
from django.utils.translation import gettext as _

from base.language.text import bare_words
from base.staff.models import User
from tickets.changes import values_of
from tickets.composition import compose
from tickets.desk.queue import matching
from tickets.desk.revisions import Refused, hold, locked, record
from tickets.export import is_simulated
from tickets.fields import LABELS
from tickets.models import Priority, Ticket, TicketType


def candidates(source: Ticket, words: str) -> QuerySet[Ticket]:
    """The same caller's tickets first, then those of the same type, then the newest."""
    same_caller = Q(pk__in=[])
    if source.caller_number:
        same_caller |= Q(caller_number=source.caller_number)
    if source.call_id:
        same_caller |= Q(call=source.call_id)
    likeness = Case(When(same_caller, then=0), When(type=source.type_id, then=1), default=2)
    others = Ticket.objects.filter(matching(words), status=Ticket.Status.PENDING)
    simulated = Q(call__simulated=True)
    others = others.filter(simulated if is_simulated(source) else ~simulated)
    return others.exclude(pk=source.pk).select_related("type").order_by(likeness, "-pk")


@transaction.atomic
def merge(pk: int, into: int, *, by: User, seen: int, target_seen: int) -> Ticket:
    """The source keeps its own values, and the target's page shows them."""
    if pk == into:
        raise Refused(_("A ticket cannot be merged into itself."))
    # In one order, so that two opposite merges cannot wait for each other.
    both = {each: locked(each, at) for each, at in sorted([(pk, seen), (into, target_seen)])}
    source, target = both[pk], both[into]
    if any(ticket.status != Ticket.Status.PENDING for ticket in both.values()):
        raise Refused(_("Both tickets must await review. Reopen the one that does not."))
    if is_simulated(source) != is_simulated(target):
        raise Refused(_("A simulated call's ticket cannot be merged with a real one."))
    before = values_of(target)
    _combine(source, target)
    record(target, "took_in", by, before, other=source.pk)

    source.merged.update(merged_into=target)
    source.status, source.merged_into = Ticket.Status.MERGED, target
    source.reviewed_by, source.reviewed_at = by, timezone.now()
    record(source, "merged", by, values_of(source), other=target.pk)
    return target


def _combine(source: Ticket, target: Ticket) -> None:
    held = {ticket: _held(ticket) for ticket in (target, source)}

    def holders(name: str) -> list[Ticket]:
        return [ticket for ticket, names in held.items() if name in names]

    # The type is what puts an emergency first, sends its alarm and holds back the receipt.
    emergencies = [each for each in held if each.type_id == TicketType.EMERGENCY]
    kind = (emergencies or holders("type") or [target])[0].type
    priority = max(target.priority, source.priority, key=Priority.values.index)
    due_at = min(filter(None, [target.due_at, source.due_at]), default=None)
    if owners := [ticket.owner for ticket in holders("owner") if ticket.owner]:
        target.owner = owners[0]
        hold(target, ["owner"])
    if holders("summary"):
        if f" {bare_words(source.summary)} " not in f" {bare_words(target.summary)} ":
            target.summary = f"{target.summary} {source.summary}"
        hold(target, ["summary"])
    for name in filter(holders, LABELS):
        if having := [each for each in (*holders(name), *held) if name in each.fields]:
            target.fields[name] = having[0].fields[name]
        hold(target, [name])
    target.caller_number = target.caller_number or source.caller_number

    target.flags = [*target.flags, *source.flags]
    source.readings.update(ticket=target)
    compose(target)
    # Held only where needed, so that a later call can still raise the priority, say.
    for name, value in {"type": kind, "priority": priority, "due_at": due_at}.items():
        if getattr(target, name) != value or any(name in each.edited for each in held):
            setattr(target, name, value)
            hold(target, [name])
            compose(target)


def _held(ticket: Ticket) -> set[str]:
    """The values that no reading would bring back."""
    if ticket.readings.exists():
        return set(ticket.edited)
    return {*ticket.edited, "type", "summary", *ticket.fields}
