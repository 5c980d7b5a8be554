"""Tell what a change did to a ticket, for its history."""

from collections.abc import Mapping

from tickets.models import Ticket


def values_of(ticket: Ticket) -> dict[str, str]:
    """Under the names that `Ticket.edited` uses."""
    return {
        "type": ticket.type.slug,
        "priority": ticket.priority,
        "summary": ticket.summary,
        "owner": ticket.owner.get_username() if ticket.owner else "",
        "due_at": ticket.due_at.isoformat() if ticket.due_at else "",
        **ticket.field_values,
    }


def changes_since(before: Mapping[str, str], ticket: Ticket) -> dict[str, list[str]]:
    """{name: [old, new]}, with "" for a value that is not there."""
    after = values_of(ticket)
    pairs = {name: [before.get(name, ""), after.get(name, "")] for name in {**before, **after}}
    return {name: [old, new] for name, (old, new) in pairs.items() if old != new}
