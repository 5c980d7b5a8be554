"""The search and the filters of the list of calls, as they stand in its address."""

import re
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from base.language.text import storable
from telemetry.models import Call
from telemetry.rollups.period import DAY, midnight
from telemetry.search.queries import said_in
from telemetry.search.terms import Term, read_terms
from telemetry.vitals import Ending

OUTCOMES = {Call.Status.ONGOING.value: Call.Status.ONGOING.label, **Call.ENDINGS}
KINDS = {"real": _("Real calls"), "simulated": _("Simulated calls")}

_PHONE = re.compile(r"[0-9+\s().-]+")
_FEWEST_DIGITS = 4
_NATIONAL_DIGITS = 9


class _Text(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        return super().to_python(storable(value or ""))


def day_field() -> forms.DateField:
    unreadable = _("Write the date as 2026-10-31.")
    return forms.DateField(
        required=False,
        validators=[
            MinValueValidator(date(2000, 1, 1), unreadable),
            MaxValueValidator(date(2999, 1, 1), unreadable),
        ],
        error_messages={"invalid": unreadable},
    )


class CallFilters(forms.Form):
    q = _Text(required=False)
    agent = _Text(required=False)
    caller = _Text(required=False)
    ending = forms.ChoiceField(
        required=False,
        choices=OUTCOMES.items(),
        error_messages={"invalid_choice": _("Choose an outcome from the list.")},
    )
    kind = forms.ChoiceField(
        required=False,
        choices=KINDS.items(),
        error_messages={"invalid_choice": _("Choose real or simulated calls from the list.")},
    )
    slow = forms.BooleanField(required=False, widget=forms.TextInput)  # So that "0" means no.
    dropped = forms.BooleanField(required=False, widget=forms.TextInput)

    def __init__(self, address: QueryDict) -> None:
        super().__init__(address)
        self.fields |= {"from": day_field(), "to": day_field()}  # "from" is a keyword.

    def clean_caller(self) -> str:
        typed: str = self.cleaned_data["caller"]
        if typed and not _digits(typed):
            raise forms.ValidationError(_("Write at least four digits of the caller's number."))
        return typed

    def clean(self) -> None:
        since, until = self.cleaned_data.get("from"), self.cleaned_data.get("to")
        if since and until and since > until:
            raise forms.ValidationError(_("The first date is later than the last."))

    @property
    def terms(self) -> list[Term]:
        return read_terms(self.cleaned_data["q"])

    @property
    def narrowed(self) -> bool:
        """By more than the search."""
        return bool(self.errors) or any(v for name, v in self.cleaned_data.items() if name != "q")

    def apply(self, calls: QuerySet[Call], *, needed: int) -> QuerySet[Call]:
        """Only the first `needed` are sure to be all there are."""
        if not self.is_valid():
            return calls.none()
        narrowed = calls.filter(*self._conditions())
        if not (typed := self.cleaned_data["q"]):
            return narrowed
        found = Q(pk=typed)
        if terms := self.terms:
            found |= said_in(narrowed, terms, needed=needed)
        if digits := _digits(typed):
            found |= _from_number(digits)
        if self.narrowed:  # Apart, or SQLite reads all of an agent's calls to find a few.
            found &= Q(Exists(narrowed.filter(pk=OuterRef("pk"))))
        return calls.filter(found)

    def _conditions(self) -> list[Q]:
        chosen, conditions = self.cleaned_data, []
        if chosen["agent"]:
            conditions.append(Q(agent=chosen["agent"]))
        if chosen["from"]:
            conditions.append(Q(started_at__gte=midnight(chosen["from"])))
        if chosen["to"]:
            conditions.append(Q(started_at__lt=midnight(chosen["to"] + DAY)))
        if chosen["caller"]:
            conditions.append(_from_number(_digits(chosen["caller"])))
        if outcome := chosen["ending"]:
            conditions.append(Q(ending=outcome) if outcome in Call.ENDINGS else Q(status=outcome))
        if chosen["kind"]:
            conditions.append(Q(simulated=chosen["kind"] == "simulated"))
        if chosen["slow"]:
            conditions.append(Q(slow_turns__gt=0))
        if chosen["dropped"]:
            conditions.append(Q(ending=Ending.DROPPED))
        return conditions


def _digits(typed: str) -> str:
    """What every spelling of a number shares, with or without its prefix. Empty if it is none."""
    digits = re.sub(r"[^0-9]", "", typed) if _PHONE.fullmatch(typed) else ""
    return digits[-_NATIONAL_DIGITS:] if len(digits) >= _FEWEST_DIGITS else ""


def _from_number(digits: str) -> Q:
    # The inner query reads only the index of numbers, which is small.
    numbers = Call.objects.filter(caller_number__contains=digits).values("caller_number")
    return Q(caller_number__in=numbers)
