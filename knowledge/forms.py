from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from knowledge.blocks import MAX_HEADING_CHARS
from knowledge.limits import MAX_WRITTEN_CHARS
from knowledge.models import DEFAULT_COLLECTION
from knowledge.placing import Placement, check_dates, collection_names
from knowledge.problems import Refused
from knowledge.writing import Draft


def day_field(label: Any, help_text: Any = "") -> forms.DateField:
    widget = forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(label=label, help_text=help_text, required=False, widget=widget)


class PlacementForm(forms.Form):
    collection = forms.ChoiceField(
        label=_("Collection"),
        required=False,
        initial=DEFAULT_COLLECTION,
        choices=lambda: [(name, name) for name in collection_names()],
        error_messages={"invalid_choice": _("That collection has been deleted. Choose another.")},
    )
    valid_from = day_field(_("Valid from"))
    valid_until = day_field(_("Valid until"))

    def clean(self) -> None:
        try:
            check_dates(self.cleaned_data.get("valid_from"), self.cleaned_data.get("valid_until"))
        except Refused as reason:
            self.add_error("valid_until", str(reason))

    @property
    def placement(self) -> Placement:
        chosen = self.cleaned_data
        collection = chosen["collection"] or DEFAULT_COLLECTION
        return Placement(collection, chosen["valid_from"], chosen["valid_until"])


class PassageForm(forms.Form):
    """The service checks the text, once it is cleaned as a file's would be."""

    text = forms.CharField(label=_("Text"), required=False, widget=forms.Textarea({"rows": 9}))
    based_on = forms.CharField(required=False, widget=forms.HiddenInput)


class DraftForm(forms.Form):
    title = forms.CharField(
        label=_("Title"),
        max_length=MAX_HEADING_CHARS,
        help_text=_("What it is about, such as “Summer opening hours”."),
    )
    text = forms.CharField(
        label=_("Text"),
        max_length=MAX_WRITTEN_CHARS,
        strip=False,  # A pasted table may start with an empty cell.
        widget=forms.Textarea({"rows": 18}),
    )
    based_on = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, titled: bool = True, **options: Any) -> None:
        super().__init__(*args, **options)
        # With it, the browser would cut a long paste short and say nothing.
        del self.fields["text"].widget.attrs["maxlength"]
        if not titled:
            del self.fields["title"]

    def clean_title(self) -> str:
        return with_words(self.cleaned_data["title"])

    def clean_text(self) -> str:
        return with_words(self.cleaned_data["text"])

    @property
    def draft(self) -> Draft:
        return Draft(self.cleaned_data["text"], self.cleaned_data.get("title", ""))


def with_words(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise forms.ValidationError(_("Write at least one word."))
    return text
