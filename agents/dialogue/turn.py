"""One turn: find passages, ask the model, and speak by the sentence, within the deadlines."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from copy import copy
from dataclasses import dataclass, field
from datetime import date

from agents.dialogue.budget import Budget
from agents.dialogue.conversation import Conversation
from agents.dialogue.deadlines import Deadlines
from agents.dialogue.prompt import PromptBuilder
from agents.engines.interface import Delta, Engine, EngineError, Request
from base.language.sentences import SentenceSplitter
from base.tasks import OwnedTasks
from telemetry.trace import Failure, Outcome, Passage, TurnTrace

logger = logging.getLogger(__name__)

# A full stop is confirmed by the token after it, or by this long without one.
_PAUSE_AFTER_FULL_STOP_S = 0.3
_LONGEST_QUERY = 1000
# Low, to keep figures exact, but above 0, at which models repeat themselves.
_TEMPERATURE = 0.2


@dataclass(frozen=True)
class Speech:
    text: str
    last: bool = False


@dataclass(frozen=True)
class Responder:
    """Shared by every call and chat."""

    engine: Engine
    retrieve: Callable[[str], Awaitable[Sequence[Passage]]]
    today: Callable[[], date]
    answer_tokens: int
    deadlines: Deadlines = field(default_factory=Deadlines)

    @property
    def budget(self) -> Budget:
        # A remote engine may learn its context only once its server is up.
        return Budget(self.engine.context_tokens, self.answer_tokens)

    @property
    def prompts(self) -> PromptBuilder:
        return PromptBuilder(self.budget, self.engine.tokens)

    def reply(self, conversation: Conversation, trace: TurnTrace) -> AsyncGenerator[Speech, None]:
        """Always ends with a `last` item. Closing it aborts the request in the engine."""
        return _Turn(self, conversation, trace).speak()


class _Turn:
    def __init__(self, responder: Responder, conversation: Conversation, trace: TurnTrace) -> None:
        self.responder = responder
        self.live_conversation = conversation
        self.conversation = copy(conversation)  # The transcript moves on while we answer.
        self.trace = trace
        self.splitter = SentenceSplitter()
        # The model's text, then None when it has finished or a Failure when it cannot.
        self.output: asyncio.Queue[Delta | Failure | None] = asyncio.Queue()
        self.truncated = False

    async def speak(self) -> AsyncGenerator[Speech, None]:
        trace, deadlines = self.trace, self.responder.deadlines
        trace.question = self.conversation.question[-_LONGEST_QUERY:]
        trace.engine, trace.model = self.responder.engine.name, self.responder.engine.model
        clock = asyncio.get_running_loop().time
        tasks = OwnedTasks()
        tasks.spawn(self._generate())
        try:
            due = clock() + deadlines.holding_after_s
            while True:
                sentences, ended = await self._next_sentences(due)
                for sentence in sentences:
                    if trace.first_sentence_ms is None:
                        trace.first_sentence_ms = trace.now_ms()
                    yield self._say(sentence)
                if ended:
                    break
                if not sentences:
                    if trace.reply:
                        trace.failure = Failure.TIMEOUT
                        break
                    trace.holding_line_ms = trace.now_ms()
                    yield self._say(self.conversation.persona.wording.holding_line)
                due = clock() + deadlines.apology_after_s
            yield self._conclude()
        finally:
            await tasks.cancel()

    async def _next_sentences(self, due: float) -> tuple[list[str], bool]:
        """Sentences, and whether the answer has ended. Neither, if the deadline came first."""
        while True:
            finished = self.splitter.looks_finished
            pause = asyncio.get_running_loop().time() + _PAUSE_AFTER_FULL_STOP_S
            try:
                async with asyncio.timeout_at(min(due, pause) if finished else due):
                    item = await self.output.get()
            except TimeoutError:
                return (self.splitter.flush() if finished else []), False
            if isinstance(item, Delta):
                self.truncated = item.truncated
                if sentences := self.splitter.feed(item.text):
                    return sentences, False
                continue
            self.trace.failure = item
            # Half a sentence is worth saying only if the model has given nothing better.
            cut_short = item is not None or (
                self.truncated and self.trace.first_sentence_ms is not None
            )
            return (self.splitter.flush() if finished or not cut_short else []), True

    def _conclude(self) -> Speech:
        trace = self.trace
        if trace.first_sentence_ms is None:
            trace.failure = trace.failure or Failure.EMPTY
        if trace.failure:
            trace.outcome = Outcome.APOLOGY
            return self._say(self.conversation.persona.wording.apology, last=True)
        trace.outcome = Outcome.SPOKEN if trace.holding_line_ms is None else Outcome.HOLDING_LINE
        return Speech("", last=True)

    def _say(self, text: str, *, last: bool = False) -> Speech:
        self.trace.reply = f"{self.trace.reply} {text}".lstrip()
        return Speech(text, last)

    async def _generate(self) -> None:
        try:
            await self._stream(await self._request())
        except Exception as error:
            expected = isinstance(error, EngineError)
            logger.error("The model gave no answer: %s", error, exc_info=not expected)
            self.output.put_nowait(Failure.ERROR)
        else:
            self.output.put_nowait(None)

    async def _request(self) -> Request:
        responder, trace = self.responder, self.trace
        found: Sequence[Passage] = ()
        if trace.question:
            with trace.span("retrieval"):
                try:
                    found = await responder.retrieve(trace.question)
                except Exception:
                    logger.exception("Search failed; answering without the documents")
        with trace.span("prompt"):
            prompt = await asyncio.to_thread(
                responder.prompts.build, self.conversation, found, responder.today()
            )
        trace.passages = prompt.passages
        trace.messages_cut = max(0, prompt.messages_cut - self.conversation.messages_cut)
        self.live_conversation.messages_cut = prompt.messages_cut
        return Request(prompt.messages, responder.budget.answer, temperature=_TEMPERATURE)

    async def _stream(self, request: Request) -> None:
        trace = self.trace
        async with aclosing(self.responder.engine.stream(request)) as deltas:
            with trace.span("prefill"):
                async for delta in deltas:
                    self._receive(delta)
                    if delta.text.strip():
                        trace.first_token_ms = trace.now_ms()
                        break
                else:
                    return
            with trace.span("decode"):
                async for delta in deltas:
                    self._receive(delta)

    def _receive(self, delta: Delta) -> None:
        for name, count in vars(delta.usage).items():
            if count is not None:
                setattr(self.trace, name, count)
        if delta.text or delta.truncated:
            self.output.put_nowait(delta)
