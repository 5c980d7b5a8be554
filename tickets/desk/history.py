"""Put a ticket's events into words, in the reader's language."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _

from tickets import fields, flags
from tickets.delivery.models import Delivery
from tickets.desk.review import Reason
from tickets.models import Priority, Ticket, TicketEvent, TicketType

LABELS = {
    "type": _("Type"),
    "priority": _("Priority"),
    "summary": _("Summary"),
    "owner": _("Owner"),
    "due_at": _("Deadline"),
    **fields.LABELS,
}
_HEADLINES = {
    "opened": _("Opened from a call"),
    "updated": _("Updated from the call"),
    "rang_back": _("The caller rang back"),
    "said_more": _("The caller said more after the review"),
    "delivered": _("Sent: %(what)s"),
    "delivery_failed": _("Could not be sent: %(what)s"),
    "created": _("Created by hand"),
    "edited": _("Edited"),
    "assigned": _("Assigned"),
    "commented": _("Comment"),
    "approved": _("Approved"),
    "rejected": _("Rejected"),
    "closed": _("Closed"),
    "reopened": _("Reopened"),
    "merged": _("Merged into %(other)s"),
    "took_in": _("%(other)s was merged into this one"),
}


@dataclass(frozen=True)
class Change:
    label: str
    old: str
    new: str


@dataclass(frozen=True)
class Entry:
    event: TicketEvent
    headline: str
    link: str
    detail: str
    changes: list[Change]
    elsewhere: str  # The reference of the merged ticket that it happened to.


def history_of(ticket: Ticket, *, after: int = 0) -> list[Entry]:
    """With that of the tickets merged into it, so that their comments are not lost from sight."""
    keys = [ticket.pk, *ticket.merged.values_list("pk", flat=True)]
    events = TicketEvent.objects.filter(ticket__in=keys, pk__gt=after).select_related("actor")
    types = {kind.slug: str(kind) for kind in TicketType.objects.all()}
    return [
        _entry(event, ticket, types)
        for event in events
        # The other half of a merge says the same.
        if event.ticket_id == ticket.pk or event.action != "merged"
    ]


def reference(pk: int) -> str:
    return Ticket(pk=pk).reference


def _entry(event: TicketEvent, ticket: Ticket, types: dict[str, str]) -> Entry:
    data, link, values = event.data, "", {}
    if "other" in data:
        link, values["other"] = reverse("ticket", args=[data["other"]]), reference(data["other"])
    elif data.get("call_id"):
        link = reverse("call", args=[data["call_id"]])
    if "kind" in data:
        values["what"] = str(dict(Delivery.Kind.choices).get(data["kind"], data["kind"]))
    headline = str(_HEADLINES[event.action]) % values if event.action in _HEADLINES else ""
    changes = [
        Change(str(LABELS.get(name, name)), _shown(name, old, types), _shown(name, new, types))
        for name, (old, new) in data.get("changes", {}).items()
    ]
    elsewhere = "" if event.ticket_id == ticket.pk else reference(event.ticket_id)
    return Entry(event, headline or event.action, link, _detail(event), changes, elsewhere)


def _detail(event: TicketEvent) -> str:
    if codes := event.data.get("confirmed"):
        return str(_("Flags checked: %(titles)s.")) % {"titles": _titles(codes)}
    if reason := event.data.get("reason"):
        return str(dict(Reason.choices).get(reason, reason))
    return str(event.data.get("to") or "")


def _titles(codes: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(map(flags.title, codes)))


def _shown(name: str, value: str, types: dict[str, str]) -> str:
    if name == "type":
        return types.get(value, value)
    if name == "priority":
        return str(dict(Priority.choices).get(value, value))
    if name == "due_at" and value:
        day = timezone.localdate(datetime.fromisoformat(value))
        return formats.date_format(day, "SHORT_DATE_FORMAT")
    return value
