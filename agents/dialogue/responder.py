"""What all the calls on one engine share."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Protocol

from agents.dialogue.budget import Budget
from agents.dialogue.conversation import Conversation
from agents.dialogue.deadlines import Deadlines
from agents.dialogue.guard import Sources, gather_sources
from agents.dialogue.intake import Spot
from agents.dialogue.passages import Found, Moment, Query, choose_passages
from agents.dialogue.prompt import Prompt, PromptBuilder
from agents.dialogue.traffic import Traffic
from agents.engines.interface import Engine
from telemetry.trace import Passage

LONGEST_QUERY = 1000
_EARLIER_QUESTIONS = 4


class Retrieve(Protocol):
    async def __call__(self, query: Query, *, ahead: bool) -> Found: ...


@dataclass
class Responder:
    engine: Engine
    retrieve: Retrieve
    now: Callable[[], datetime]  # In the school's time zone.
    answer_tokens: int = 300
    deadlines: Deadlines = field(default_factory=Deadlines)
    works_ahead: bool = True
    has_fallback: bool = False
    spot_requests: Spot = lambda transcript, ticket_types: []
    # Low, to keep figures exact, but above 0, at which models repeat themselves.
    temperature: float = 0.2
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

    async def search(self, conversation: Conversation, *, ahead: bool) -> Found:
        persona = conversation.persona
        text, earlier = conversation.question, conversation.earlier_questions[-_EARLIER_QUESTIONS:]
        query = Query(text[-LONGEST_QUERY:], earlier, persona.collections, persona.language)
        return await self.retrieve(query, ahead=ahead)

    async def prompt_for(
        self,
        conversation: Conversation,
        kept: Sequence[Passage] = (),
        found: Found | None = None,
        moment: Moment = Moment.REQUEST,
    ) -> Prompt:
        """With the passages `kept` from earlier words, and any that those `found` should add."""
        builder, today = self.prompts, self.now().date()

        def build() -> Prompt:
            passages = kept
            if found is not None:
                passages = choose_passages(kept, found, moment=moment, fit=builder.passages_fit)
            prompt = builder.build(conversation, passages, today)
            return replace(prompt, sources=_sources(conversation, prompt.passages, today))

        return await asyncio.to_thread(build)


def _sources(call: Conversation, passages: Sequence[Passage], today: date) -> Sources:
    """The caller's words, and what was made from them, are no source for a figure."""
    persona, remembered = call.persona, call.remembered
    trusted = [
        persona.prompt,
        persona.greeting,
        *persona.steps.values(),
        *persona.values_of(call.details.variables).values(),
        *(desk.number for desk in persona.office.desks),
        *call.known,
        *(passage.text for passage in passages),
    ]
    caller_said = [
        call.details.caller_number,
        *((remembered.last_subject, *remembered.open_tickets) if remembered else ()),
        *call.earlier_questions,
    ]
    return gather_sources(
        persona.language,
        trusted=list(filter(None, dict.fromkeys(trusted))),
        caller_said=[*filter(None, caller_said), call.question],
        today=today,
    )
