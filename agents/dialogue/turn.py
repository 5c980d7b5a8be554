"""One turn: settle the prompt, and take the draft if it fits or else ask the model."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

from agents.dialogue.ahead import WorkAhead
from agents.dialogue.conversation import Conversation
from agents.dialogue.generation import Generation
from agents.dialogue.intake import Intake
from agents.dialogue.passages import Found
from agents.dialogue.prompt import Prompt
from agents.dialogue.responder import Responder
from agents.dialogue.speaking import Speaker, Speech
from agents.engines.interface import Delta, Priority
from base.language.text import bare_words
from base.tasks import OwnedTasks
from telemetry.trace import Failure, TurnTrace

logger = logging.getLogger(__name__)

_LONGEST_QUERY = 1000


class Turn:
    def __init__(
        self,
        responder: Responder,
        conversation: Conversation,
        ahead: WorkAhead,
        intake: Intake,
        trace: TurnTrace,
        on_prompt: Callable[[Prompt, TurnTrace], None],
    ) -> None:
        self._responder = responder
        self._conversation = conversation
        self._ahead = ahead
        self._intake = intake
        self._prepared = ahead.hand_over(conversation)
        self._trace = trace
        self._on_prompt = on_prompt
        self._tasks = OwnedTasks()
        self._generation: Generation | None = None
        self._started = asyncio.Event()

    async def speak(self) -> AsyncGenerator[Speech, None]:
        responder, trace = self._responder, self._trace
        trace.question = self._conversation.question[-_LONGEST_QUERY:]
        trace.engine, trace.model = responder.engine.name, responder.engine.model
        holding_line = self._conversation.persona.wording.holding_line
        speaker = Speaker(self, holding_line, responder.deadlines, trace)
        self._tasks.spawn(self._start())
        try:
            async with aclosing(speaker.speak()) as speeches:
                async for speech in speeches:
                    yield speech
        finally:
            self._discard_draft()
            if not self._started.is_set():
                self._ahead.add_costs_to(trace)
            if self._generation is not None:
                self._generation.abort()
                self._generation.add_to(trace)
            await self._tasks.cancel()

    async def next_output(self) -> Delta | Failure | None:
        await self._started.wait()
        return await self._generation.output.get() if self._generation else Failure.ERROR

    def may_say(self, sentence: str) -> bool:
        return self._intake.may_say(sentence, self._conversation)

    def last_words(self, *, failed: bool) -> str:
        try:
            return self._intake.last_words(self._conversation, self._trace.reply, failed=failed)
        except Exception:  # The response must complete all the same.
            logger.exception("Could not choose what to ask for")
            return self._conversation.persona.wording.apology if failed else ""

    async def _start(self) -> None:
        try:
            prompt = await self._final_prompt()
            self._generation = await self._take_draft(prompt) or Generation(
                self._responder, self._conversation.persona, prompt, Priority.LIVE, self._tasks
            )
        except Exception:
            logger.exception("Could not build the prompt")
        self._ahead.add_costs_to(self._trace)
        self._started.set()

    async def _final_prompt(self) -> Prompt:
        trace, prepared, found = self._trace, self._prepared, None
        if trace.question and bare_words(self._conversation.question) != prepared.words:
            self._discard_draft()
            with trace.span("retrieval"):
                found = await self._search()
            trace.keywords_only = found is not None and found.keywords_only
        with trace.span("prompt"):
            prompt = await self._responder.prompt_for(self._conversation, prepared.passages, found)
        trace.passages, trace.clipped = prompt.passages, prompt.clipped
        self._ahead.keep(prompt)
        self._on_prompt(prompt, trace)
        return prompt

    async def _search(self) -> Found | None:
        try:
            return await self._responder.retrieve(self._trace.question, ahead=False)
        except Exception:
            logger.exception("Search failed; answering without it")
            return None

    async def _take_draft(self, prompt: Prompt) -> Generation | None:
        responder, draft = self._responder, self._prepared.draft
        if draft is not None and draft.usable and draft.prompt.asks_the_same_as(prompt):
            responder.traffic.promote(draft.task)
            # Only a live request can go to a fallback engine, so then a silent draft is given up.
            patience_s = responder.deadlines.holding_after_s if responder.has_fallback else None
            with suppress(TimeoutError):
                async with asyncio.timeout(patience_s):
                    await draft.begun.wait()
            if draft.usable and draft.first_token_s is not None:
                self._prepared.draft = None
                self._trace.draft_used = True
                return draft
        self._discard_draft()
        return None

    def _discard_draft(self) -> None:
        if self._prepared.draft is not None:
            self._ahead.discard(self._prepared.draft)
            self._prepared.draft = None
