import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tickets.desk.review import Reason

_TICKET_AT_REVISION = re.compile(r"([0-9]{1,9}):([0-9]{1,9})")


def ticket_at_revision(value: str) -> tuple[int, int] | None:
    """What a tick in a list sends: "12:3" is ticket 12, seen at revision 3."""
    match = _TICKET_AT_REVISION.fullmatch(value)
    return (int(match[1]), int(match[2])) if match else None


class SeenForm(forms.Form):
    """What the page showed: the ticket's revision, and the last event of its history."""

    revision = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    last_event = forms.IntegerField(min_value=0, max_value=2**63 - 1, required=False)


class NoteForm(forms.Form):
    note = forms.CharField(
        label=_("Note (optional)"),
        required=False,
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 1}),
    )


class ApproveForm(NoteForm):
    confirmed = forms.BooleanField(required=False)


class RejectForm(NoteForm):
    reason = forms.ChoiceField(
        label=_("Reason"),
        choices=Reason.choices,
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose a reason.")},
    )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("reason") == Reason.OTHER and values.get("note") == "":
            self.add_error("note", _("Write the reason in a few words."))
        return values


class CommentForm(forms.Form):
    text = forms.CharField(
        label=_("Comment"),
        max_length=5000,
        widget=forms.Textarea(
            attrs={"rows": 2, "data-key": "c", "placeholder": _("Write a comment")}
        ),
    )
