"""Speak a model's output by the sentence. Whatever it does, the caller hears something in time."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Protocol

from agents.dialogue.deadlines import Deadlines
from agents.engines.interface import Delta
from base.language.sentences import SentenceSplitter
from telemetry.trace import Failure, Outcome, TurnTrace

# A full stop is confirmed by the token after it, or by this long without one.
_PAUSE_AFTER_FULL_STOP_S = 0.3


@dataclass(frozen=True)
class Speech:
    text: str
    last: bool = False


class Answer(Protocol):
    async def next_output(self) -> Delta | Failure | None:
        """None at the answer's end. Safe to cancel."""

    def may_say(self, sentence: str) -> bool: ...

    def last_words(self, *, failed: bool) -> str:
        """What completes the response. Never empty after a failure."""


class Speaker:
    def __init__(
        self, answer: Answer, holding_line: str, deadlines: Deadlines, trace: TurnTrace
    ) -> None:
        self._answer = answer
        self._holding_line = holding_line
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
                yield self._say(self._holding_line)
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
                    item = await self._answer.next_output()
            except TimeoutError:
                sentences = self._allowed(self._splitter.flush()) if finished else []
                if sentences or not finished:
                    return sentences, False
                continue
            if isinstance(item, Delta):
                if trace.first_token_ms is None and item.text.strip():
                    trace.first_token_ms = trace.now_ms()
                self._truncated, self._from_fallback = item.truncated, bool(item.fallback)
                if sentences := self._allowed(self._splitter.feed(item.text)):
                    return sentences, False
                continue
            trace.failure = item
            # Half a sentence is worth saying only if the model has given nothing better.
            cut_short = item is not None or (
                self._truncated and trace.first_sentence_ms is not None
            )
            return self._allowed(self._splitter.flush() if finished or not cut_short else []), True

    def _allowed(self, sentences: list[str]) -> list[str]:
        withheld = [sentence for sentence in sentences if not self._answer.may_say(sentence)]
        self._trace.withheld += withheld
        return [sentence for sentence in sentences if sentence not in withheld]

    def _conclude(self) -> Speech:
        trace = self._trace
        if trace.first_sentence_ms is None:
            trace.failure = trace.failure or Failure.EMPTY
        if trace.failure:
            trace.outcome = Outcome.APOLOGY
        elif self._from_fallback:
            trace.outcome = Outcome.FALLBACK
        else:
            held = trace.holding_line_ms is not None
            trace.outcome = Outcome.HOLDING_LINE if held else Outcome.SPOKEN
        return self._say(self._answer.last_words(failed=bool(trace.failure)), last=True)

    def _say(self, text: str, *, last: bool = False) -> Speech:
        self._trace.reply = f"{self._trace.reply} {text}".strip()
        return Speech(text, last)
