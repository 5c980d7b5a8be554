"""Speak a model's output by the sentence. Whatever it does, the caller hears something in time."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass

from agents.dialogue.deadlines import Deadlines
from agents.dialogue.wording import Wording
from agents.engines.interface import Delta
from base.language.sentences import SentenceSplitter
from telemetry.trace import Failure, Outcome, TurnTrace

# A full stop is confirmed by the token after it, or by this long without one.
_PAUSE_AFTER_FULL_STOP_S = 0.3


@dataclass(frozen=True)
class Speech:
    text: str
    last: bool = False


class Speaker:
    def __init__(
        self,
        next_output: Callable[[], Awaitable[Delta | Failure | None]],
        wording: Wording,
        deadlines: Deadlines,
        trace: TurnTrace,
    ) -> None:
        """`next_output` gives None at the answer's end, and must be safe to cancel."""
        self._next_output = next_output
        self._wording = wording
        self._deadlines = deadlines
        self._trace = trace
        self._splitter = SentenceSplitter()
        self._truncated = self._from_fallback = False

    async def speak(self) -> AsyncGenerator[Speech, None]:
        trace, clock = self._trace, asyncio.get_running_loop().time
        due = clock() + self._deadlines.holding_after_s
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
                yield self._say(self._wording.holding_line)
            due = clock() + self._deadlines.apology_after_s
        yield self._conclude()

    async def _next_sentences(self, due: float) -> tuple[list[str], bool]:
        """Sentences, and whether the answer has ended. Neither, if the deadline came first."""
        trace = self._trace
        while True:
            finished = self._splitter.looks_finished
            pause = asyncio.get_running_loop().time() + _PAUSE_AFTER_FULL_STOP_S
            try:
                async with asyncio.timeout_at(min(due, pause) if finished else due):
                    item = await self._next_output()
            except TimeoutError:
                return (self._splitter.flush() if finished else []), False
            if isinstance(item, Delta):
                if trace.first_token_ms is None and item.text.strip():
                    trace.first_token_ms = trace.now_ms()
                self._truncated, self._from_fallback = item.truncated, bool(item.fallback)
                if sentences := self._splitter.feed(item.text):
                    return sentences, False
                continue
            trace.failure = item
            # Half a sentence is worth saying only if the model has given nothing better.
            cut_short = item is not None or (
                self._truncated and trace.first_sentence_ms is not None
            )
            return (self._splitter.flush() if finished or not cut_short else []), True

    def _conclude(self) -> Speech:
        trace = self._trace
        if trace.first_sentence_ms is None:
            trace.failure = trace.failure or Failure.EMPTY
        if trace.failure:
            trace.outcome = Outcome.APOLOGY
            return self._say(self._wording.apology, last=True)
        trace.outcome = Outcome.SPOKEN if trace.holding_line_ms is None else Outcome.HOLDING_LINE
        if self._from_fallback:
            trace.outcome = Outcome.FALLBACK
        return Speech("", last=True)

    def _say(self, text: str, *, last: bool = False) -> Speech:
        self._trace.reply = f"{self._trace.reply} {text}".lstrip()
        return Speech(text, last)
