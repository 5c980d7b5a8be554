from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from agents.dialogue.conversation import Persona
from agents.dialogue.prompt import PromptBuilder, system_text
from agents.models import Agent


class AgentForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Agent
        fields = ["name", "language", "greeting", "prompt"]
        widgets = {"greeting": forms.Textarea({"rows": 3}), "prompt": forms.Textarea({"rows": 11})}
        help_texts = {
            "greeting": _(
                "Spoken as written when the call starts. It must say that this is an AI."
            ),
            "prompt": _(
                "Who the agent is and how it should behave. Prices and dates belong in Knowledge."
            ),
        }

    def __init__(self, *args: Any, prompts: PromptBuilder | None, **kwargs: Any) -> None:
        """`prompts` is None while the model, and so its tokenizer, is loading."""
        super().__init__(*args, **kwargs)
        self._prompts = prompts

    def clean_prompt(self) -> str:
        prompt: str = self.cleaned_data["prompt"].replace("\r\n", "\n")
        if self._prompts is not None and (language := self.cleaned_data.get("language")):
            needed = self._prompts.tokens.count_text(
                system_text(Persona("", "", language, prompt, ""))
            )
            if (excess := needed - self._prompts.budget.system) > 0:
                own_tokens = self._prompts.tokens.count_text(prompt)
                raise forms.ValidationError(
                    _("These instructions are too long. Cut about %(words)d words."),
                    params={"words": 1 + len(prompt.split()) * excess // own_tokens},
                )
        return prompt
