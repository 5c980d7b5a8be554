from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from base.language.sentences import split_sentences
from knowledge.answers.matching import MAX_QUESTION_CHARS
from knowledge.answers.services import Draft
from knowledge.answers.words.gist import gist_of
from knowledge.forms import day_field, with_words
from knowledge.models import DEFAULT_COLLECTION, Collection
from knowledge.placing import collection_names
from knowledge.slots import AgentText
from knowledge.text import clean_line


class AnswerForm(forms.Form):
    questions = forms.CharField(
        label=_("Ways of asking"),
        max_length=5000,
        help_text=_("One on each line. Add one for each different wording that callers use."),
        widget=forms.Textarea({"rows": 5}),
    )
    text = forms.CharField(
        label=_("What the agent says"), max_length=1000, widget=forms.Textarea({"rows": 5})
    )
    collection = forms.ChoiceField(
        label=_("Collection"), choices=lambda: [(name, name) for name in collection_names()]
    )
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)
    valid_from = day_field(_("First day"), _("Leave it empty to start now."))
    valid_until = day_field(_("Last day"), _("Leave it empty if it does not expire."))
    based_on = forms.CharField(required=False, widget=forms.HiddenInput)
    group = forms.IntegerField(
        required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in ("questions", "text"):  # The browser would cut a paste short, and say nothing.
            del self.fields[name].widget.attrs["maxlength"]

    def clean_questions(self) -> str:
        lines = [clean_line(line) for line in self.cleaned_data["questions"].splitlines()]
        phrasings = list(dict.fromkeys(filter(None, lines)))
        if not phrasings:
            raise forms.ValidationError(_("Write at least one word."))
        if any(len(phrasing) > MAX_QUESTION_CHARS for phrasing in phrasings):
            raise forms.ValidationError(
                _("Write one question on each line, of at most %(most)d characters."),
                params={"most": MAX_QUESTION_CHARS},
            )
        return "\n".join(phrasings)

    def clean_text(self) -> str:
        text = "\n".join(filter(None, map(clean_line, self.cleaned_data["text"].splitlines())))
        if not split_sentences(text):
            raise forms.ValidationError(_("Write at least one word."))
        return text

    def clean(self) -> None:
        data = self.cleaned_data
        first, last = data.get("valid_from"), data.get("valid_until")
        if first and last and last < first:
            self.add_error("valid_until", _("The last day cannot come before the first."))
        for phrasing in data.get("questions", "").splitlines():
            if gist_of(phrasing, data.get("language", "es")).is_empty:
                problem = _("“%(phrasing)s” does not say what the question is about.")
                self.add_error("questions", problem % {"phrasing": phrasing})

    @property
    def draft(self) -> Draft:
        """Of an invalid form, the fields that are valid."""
        data = self.cleaned_data if self.is_bound else self.initial
        return Draft(
            collection=data.get("collection", DEFAULT_COLLECTION),
            language=data.get("language", "es"),
            questions=data.get("questions", ""),
            text=data.get("text", ""),
            valid_from=data.get("valid_from"),
            valid_until=data.get("valid_until"),
        )


class TryForm(forms.Form):
    question = forms.CharField(label=_("The caller's question"), max_length=600)
    asking = forms.ChoiceField(label=_("Agent or collection"), required=False)
    earlier = forms.CharField(
        label=_("Previous question"),
        help_text=_("Optional, for a follow-up such as “and in the afternoon?”."),
        max_length=600,
        required=False,
    )

    def __init__(self, *args: Any, agents: list[AgentText], **options: Any) -> None:
        super().__init__(*args, **options)
        self.agents = {f"agent:{agent.url}": agent for agent in agents}
        asking = self.fields["asking"]
        assert isinstance(asking, forms.ChoiceField)
        names = Collection.objects.values_list("name", flat=True)
        groups = [
            (_("Agents"), [(key, agent.name) for key, agent in self.agents.items()]),
            (_("Collections"), [(f"collection:{name}", name) for name in names]),
        ]
        asking.choices = [("", _("All collections")), *(group for group in groups if group[1])]

    def clean_question(self) -> str:
        return with_words(clean_line(self.cleaned_data["question"]))

    @property
    def agent(self) -> AgentText | None:
        return self.agents.get(self.cleaned_data["asking"])

    @property
    def collections(self) -> tuple[str, ...]:
        if self.agent:
            return self.agent.collections
        name = self.cleaned_data["asking"].removeprefix("collection:")
        return (name,) if name else ()
