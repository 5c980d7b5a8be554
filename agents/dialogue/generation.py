"""An answer being written, whether or not anyone is listening yet."""

import asyncio
import logging
import time
from contextlib import aclosing

from agents.dialogue.persona import Persona
from agents.dialogue.prompt import Prompt
from agents.dialogue.responder import Responder
from agents.engines.interface import Delta, EngineError, Priority, Request
from base.tasks import OwnedTasks, cancel_once
from telemetry.trace import Failure, TurnTrace

logger = logging.getLogger(__name__)


class Generation:
    def __init__(
        self,
        responder: Responder,
        persona: Persona,
        prompt: Prompt,
        priority: Priority,
        owner: OwnedTasks,
    ) -> None:
        self.prompt = prompt
        # The model's text, then None when it has finished or a Failure when it cannot.
        self.output: asyncio.Queue[Delta | Failure | None] = asyncio.Queue()
        # Set at the first word, or at the end if there is none.
        self.begun = asyncio.Event()
        self.counts: dict[str, int] = {}
        self.fallback = ""
        self.failed = False
        self.started_s = time.perf_counter()
        self.first_token_s: float | None = None
        self.ended_s: float | None = None
        self._queued_s: float | None = None
        request = Request(
            prompt.messages, responder.budget.answer, priority, responder.temperature, persona.slug
        )
        self.task = responder.traffic.start(self._run(responder, request), priority, owner)
        self.task.add_done_callback(lambda _: self._mark_end())

    @property
    def usable(self) -> bool:
        return not (self.failed or self.task.cancelling())

    @property
    def engine_ms(self) -> float:
        return ((self.ended_s or time.perf_counter()) - self.started_s) * 1000

    def abort(self) -> None:
        cancel_once(self.task)
        self._mark_end()

    def add_to(self, trace: TurnTrace) -> None:
        ended_s = self.ended_s or time.perf_counter()
        begun_s, prefilled_s = self.started_s, self.first_token_s or ended_s
        if self._queued_s is not None:  # Otherwise the prefill covers the queue too.
            begun_s = min(begun_s + self._queued_s, prefilled_s)
            trace.add_span("queue", self.started_s, begun_s)
        trace.add_span("prefill", begun_s, prefilled_s)
        if self.first_token_s is not None:
            trace.add_span("decode", self.first_token_s, ended_s)
        for name, count in self.counts.items():
            setattr(trace, name, count)
        trace.model = self.fallback or trace.model

    async def _run(self, responder: Responder, request: Request) -> None:
        try:
            async with aclosing(responder.engine.stream(request)) as deltas:
                async for delta in deltas:
                    self._receive(delta)
        except Exception as error:
            expected = isinstance(error, EngineError)
            if request.priority is Priority.LIVE or not expected:
                logger.error("The model gave no answer: %s", error, exc_info=not expected)
            self.failed = True
        self.output.put_nowait(Failure.ERROR if self.failed else None)

    def _receive(self, delta: Delta) -> None:
        self.counts |= {name: n for name, n in vars(delta.usage).items() if n is not None}
        self.fallback = self.fallback or delta.fallback
        if self._queued_s is None and not self.fallback:
            self._queued_s = delta.queued_s
        if self.first_token_s is None and delta.text.strip():
            self.first_token_s = time.perf_counter()
            self.begun.set()
        if delta.text or delta.truncated:
            self.output.put_nowait(delta)

    def _mark_end(self) -> None:
        self.ended_s = self.ended_s or time.perf_counter()
        self.begun.set()
