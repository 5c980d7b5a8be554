"""Rows as JSON, and their way back into their tables.

Blocks keep these for years, so a later release must still read them: a column that has gone is
passed over, and a new one takes its default.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.core import serializers
from django.db import connection, models
from django.db.models import Model

from agents.outbound.models import Lead
from agents.outbound.models.leads import SETTLED
from agents.rehearsal.models import LONGEST_NAME, Scenario
from tickets.composition import compose
from tickets.models import Reading, Ticket, TicketType

Row = dict[str, Any]  # {"model", "pk", "fields"}
TICKET = Ticket._meta.label_lower
_NewKeys = dict[tuple[type[Model], Any], Any]


@dataclass
class Parcel:
    rows: list[Row] = field(default_factory=list)  # Taken out of their tables.
    # Of the rows that stayed and lost something: [before, after], with the columns that differ.
    changes: list[list[Row]] = field(default_factory=list)
    format: int = 1

    @property
    def shared_tickets(self) -> set[int]:
        return {old["pk"] for old, _new in self.changes if old["model"] == TICKET}


def as_rows(objects: Iterable[Model]) -> list[Row]:
    # Not Django's JSON, which rounds times to the millisecond.
    rows: list[Row] = json.loads(json.dumps(serializers.serialize("python", objects), default=str))
    return rows


def as_objects(rows: Sequence[Row]) -> list[Model]:
    """Not saved."""
    return [each.object for each in serializers.deserialize("python", rows, ignorenonexistent=True)]


def key_of(row: Row) -> tuple[str, Any]:
    return row["model"], row["pk"]


def changes_to(before: Sequence[Row]) -> list[list[Row]]:
    """What has happened to these rows since they were read."""
    changes = []
    for old in before:
        for new in as_rows(_stored(old)):
            names = [name for name, value in old["fields"].items() if new["fields"][name] != value]
            if names:
                changes.append([_only(names, old), _only(names, new)])
    return changes


def put_back(parcel: Parcel) -> list[Model]:
    """Returns the rows that found a place: one whose campaign or agent has gone does not."""
    new_keys: _NewKeys = {}
    placed = [each for each in _parents_first(as_objects(parcel.rows)) if _place(each, new_keys)]
    for model in {type(each) for each in placed}:
        _keep_sequence_ahead(model)
    moved_on = set()
    for old, new in parcel.changes:
        if not _undo(old, new, new_keys) and old["model"] == TICKET:
            _undo_what_is_untouched(old, new, new_keys)
            moved_on.add(old["pk"])
    rejoined = {each.ticket_id for each in placed if isinstance(each, Reading)}
    rejoined -= {each.pk for each in placed if isinstance(each, Ticket)}
    for ticket in Ticket.objects.filter(pk__in=moved_on | (rejoined - parcel.shared_tickets)):
        compose(ticket)
        ticket.revision += 1
        ticket.save()
    return placed


def _only(names: Iterable[str], row: Row) -> Row:
    return row | {"fields": {name: row["fields"].get(name) for name in names}}


def _stored(row: Row) -> models.QuerySet[Model]:
    model: type[Model] = apps.get_model(row["model"])
    return model._base_manager.filter(pk=row["pk"])


def _links(model: type[Model]) -> list["models.ForeignKey[Any]"]:
    return [each for each in model._meta.concrete_fields if isinstance(each, models.ForeignKey)]


def _parents_first(objects: Sequence[Model]) -> list[Model]:
    parents = {
        model: {link.remote_field.model for link in _links(model)} - {model}
        for model in set(map(type, objects))
    }
    order = list(TopologicalSorter(parents).static_order())
    return sorted(
        objects,
        key=lambda each: (order.index(type(each)), bool(getattr(each, "merged_into_id", None))),
    )


def _place(row: Model, new_keys: _NewKeys) -> bool:
    model, old_key = type(row), row.pk
    if not all(_relink(row, link, new_keys) for link in _links(model)):
        new_keys[model, old_key] = None
        return False
    if twin := _twin_of(row):
        if isinstance(row, Lead) and isinstance(twin, Lead):
            _join_leads(row, twin)
        if not isinstance(row, Scenario):
            new_keys[model, old_key] = twin.pk
            return True
        row.name = f"{row.name[: LONGEST_NAME - 24]} ({old_key})"
    # On SQLite, a migration that remakes a table starts its keys again from the highest in use.
    if isinstance(model._meta.pk, models.AutoField) and model._base_manager.filter(pk=old_key):
        row.pk = None
    row.save_base(raw=True, force_insert=True)
    new_keys[model, old_key] = row.pk
    return True


def _relink(row: Model, link: "models.ForeignKey[Any]", new_keys: _NewKeys) -> bool:
    """False if the row cannot stand without what it pointed to."""
    parent, key = link.remote_field.model, getattr(row, link.attname)
    if (parent, key) in new_keys:
        key = new_keys[parent, key]
    elif key is not None and not parent._base_manager.filter(pk=key).exists():
        if parent is TicketType:
            key = TicketType.OTHER
        elif parent is Ticket and isinstance(row, Reading):  # The ticket that it shared has gone.
            new_keys[parent, key] = key = Ticket.objects.create(call_id=row.call_id).pk
        else:
            key = None
    setattr(row, link.attname, key)
    return key is not None or link.null


def _twin_of(row: Model) -> Model | None:
    """One made meanwhile, as when the person rang again or their lead was imported again."""
    for constraint in row._meta.total_unique_constraints:
        same = {name: row.serializable_value(name) for name in constraint.fields}
        if twin := type(row)._base_manager.filter(**same).first():
            return twin
    return None


def _join_leads(blocked: Lead, twin: Lead) -> None:
    """As an import joins them: gaps are filled, the later consent stands, and a no wins."""
    for name in ("name", "interest", "region"):
        setattr(twin, name, getattr(twin, name) or getattr(blocked, name))
    best = max(twin, blocked, key=_strength_of_consent)
    twin.consented_on, twin.consent_source = best.consented_on, best.consent_source
    refuser = max(twin, blocked, key=lambda lead: lead.refused_on or date.min)
    twin.refused_on = refuser.refused_on
    twin.consent_recorded_by = (refuser if twin.has_refused else best).consent_recorded_by
    settles = blocked.outcome in SETTLED and twin.outcome not in SETTLED
    if settles or (blocked.outcome and not twin.outcome):
        twin.outcome, twin.due_at = blocked.outcome, blocked.due_at
    twin.save()


def _strength_of_consent(lead: Lead) -> tuple[bool, date]:
    return bool(lead.consented_on and lead.consent_source), lead.consented_on or date.min


def _undo_what_is_untouched(old: Row, new: Row, new_keys: _NewKeys) -> None:
    """Of a ticket that has changed since: column by column, and detail by detail."""
    for stored in as_rows(_stored(new)):
        before, after, now = old["fields"], new["fields"], stored["fields"]
        wanted = {name: before[name] for name in before.keys() & now if now[name] == after[name]}
        wanted.pop("revision", None)
        if "edited" in before:
            wanted["edited"] = sorted({*before["edited"], *now["edited"]})
        if "fields" in before:
            was, left, has = before["fields"], after["fields"], now["fields"]
            sources = {name: was if has.get(name) == left.get(name) else has for name in was | has}
            wanted["fields"] = {name: of[name] for name, of in sources.items() if name in of}
        _undo(old | {"fields": wanted}, _only(wanted, stored), new_keys)


def _undo(old: Row, new: Row, new_keys: _NewKeys) -> bool:
    """False if someone has changed those columns since: their work stands."""
    if [_only(new["fields"], each) for each in as_rows(_stored(new))] != [new]:
        return False
    [row] = as_objects([old])
    columns = [each for each in row._meta.concrete_fields if each.name in old["fields"]]
    for link in _links(type(row)):
        if link in columns:
            _relink(row, link, new_keys)
    _stored(old).update(**{each.attname: getattr(row, each.attname) for each in columns})
    return True


def _keep_sequence_ahead(model: type[Model]) -> None:
    """SQLite does this by itself when a row brings its own key."""
    if connection.vendor == "postgresql" and isinstance(model._meta.pk, models.AutoField):
        highest = model._base_manager.aggregate(pk=models.Max("pk"))["pk"]
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT setval(name, %s) FROM pg_get_serial_sequence(%s, %s) name "
                "WHERE COALESCE(pg_sequence_last_value(name::regclass), 0) < %s",
                [highest, model._meta.db_table, model._meta.pk.column, highest],
            )
