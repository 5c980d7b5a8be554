from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from knowledge.blocks import MAX_HEADING_CHARS
from knowledge.limits import MAX_WRITTEN_CHARS
from knowledge.writing import Draft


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
        return _with_words(self.cleaned_data["title"])

    def clean_text(self) -> str:
        return _with_words(self.cleaned_data["text"])

    @property
    def draft(self) -> Draft:
        return Draft(self.cleaned_data["text"], self.cleaned_data.get("title", ""))


def _with_words(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise forms.ValidationError(_("Write at least one word."))
    return text
