"""The designs that ours is compared with. They differ from it only in prompt and work ahead."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from agents.dialogue.budget import Budget
from agents.dialogue.conversation import Compaction, Conversation
from agents.dialogue.passages import Found, Moment
from agents.dialogue.prompt import Prompt, PromptBuilder, system_text
from agents.dialogue.responder import Responder
from agents.engines.interface import Message
from base.language.text import one_line
from telemetry.trace import Passage

_WINDOW_MESSAGES = 12  # Six exchanges.
_PASSAGES = 3
# About 120 tokens, which the system that we replace sends with every turn.
_CALLER_MEMORY = (
    "Memoria de quien llama: Lucía Ferrer, alumna de primero de Cocina y Gastronomía, grupo de "
    "mañana. Llamó la semana pasada para preguntar por las becas y por el calendario de exámenes. "
    "Paga por domiciliación y prefiere que la llamen por la tarde. No tiene peticiones abiertas."
)


@dataclass(frozen=True)
class _PlainPrompts(PromptBuilder):
    window: bool
    random_start: bool
    # Each question as it was sent, with its passages.
    sent: dict[str, str]

    def build(self, conversation: Conversation, found: Sequence[Passage], today: date) -> Prompt:
        history, question = conversation.history_and_question()
        wording = conversation.persona.wording
        documents = "".join(f"- {one_line(passage.text)}\n" for passage in found)
        last = self.sent[question] = f"{wording.documents}\n{documents}\n{question}"
        if self.window:
            past = [Message(old.role, old.text) for old in history[-_WINDOW_MESSAGES:]]
        else:
            past = [Message(old.role, self.sent.get(old.text, old.text)) for old in history]
        start = f"{secrets.token_hex(8)}\n" if self.random_start else ""
        system = f"{start}{system_text(conversation.persona)}\n\n{_CALLER_MEMORY}"
        messages = [Message("system", system), *past, Message("user", last)]
        return Prompt(messages, list(found), Compaction(), question)


@dataclass
class Baseline(Responder):
    window: bool = True
    random_start: bool = False
    sent: dict[str, str] = field(default_factory=dict)

    @property
    def prompts(self) -> PromptBuilder:
        return _PlainPrompts(
            self.budget, self.engine.tokens, self.window, self.random_start, self.sent
        )

    async def prompt_for(
        self,
        conversation: Conversation,
        kept: Sequence[Passage] = (),
        found: Found | None = None,
        moment: Moment = Moment.REQUEST,
    ) -> Prompt:
        return await super().prompt_for(
            conversation, list(found.scores)[:_PASSAGES] if found else ()
        )


@dataclass
class Ours(Responder):
    """The default budget, on an engine that was given a longer context for the baselines."""

    @property
    def budget(self) -> Budget:
        return Budget(min(4096, self.engine.context_tokens), self.answer_tokens)
