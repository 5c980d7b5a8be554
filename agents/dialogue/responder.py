"""What all the calls on one engine share."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Protocol

from agents.dialogue.budget import Budget
from agents.dialogue.conversation import Conversation
from agents.dialogue.deadlines import Deadlines
from agents.dialogue.intake import Spot
from agents.dialogue.passages import Found, Moment, choose_passages
from agents.dialogue.prompt import Prompt, PromptBuilder
from agents.dialogue.traffic import Traffic
from agents.engines.interface import Engine
from telemetry.trace import Passage


class Retrieve(Protocol):
    async def __call__(self, question: str, *, ahead: bool) -> Found: ...


@dataclass
class Responder:
    engine: Engine
    retrieve: Retrieve
    today: Callable[[], date]
    answer_tokens: int = 300
    deadlines: Deadlines = field(default_factory=Deadlines)
    works_ahead: bool = True
    has_fallback: bool = False
    spot_requests: Spot = lambda transcript: []
    traffic: Traffic = field(init=False)

    def __post_init__(self) -> None:
        self.traffic = Traffic(lambda: self.engine.parallel_requests)

    @property
    def budget(self) -> Budget:
        # A remote engine may learn its context only once its server is up.
        return Budget(self.engine.context_tokens, self.answer_tokens)

    @property
    def prompts(self) -> PromptBuilder:
        return PromptBuilder(self.budget, self.engine.tokens)

    async def prompt_for(
        self,
        conversation: Conversation,
        kept: Sequence[Passage] = (),
        found: Found | None = None,
        moment: Moment = Moment.REQUEST,
    ) -> Prompt:
        """With the passages `kept` from earlier words, and any that those `found` should add."""
        builder, today = self.prompts, self.today()

        def build() -> Prompt:
            passages = kept
            if found is not None:
                passages = choose_passages(kept, found, moment=moment, fit=builder.passages_fit)
            return builder.build(conversation, passages, today)

        return await asyncio.to_thread(build)
