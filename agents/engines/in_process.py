"""What the engines that hold their own model have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from agents.engines.chat_format import ChatFormat
from agents.engines.checks import ensure_fits, parse_object
from agents.engines.interface import Delta, EngineError, Message, Priority, Request, Usage


class InProcessEngine(ABC):
    in_process = True

    def __init__(
        self, *, model: str, chat_format: ChatFormat, context_tokens: int, parallel_requests: int
    ) -> None:
        self.model = model
        self.tokens = chat_format
        self.context_tokens = context_tokens
        self.parallel_requests = parallel_requests

    @property
    @abstractmethod
    def alive(self) -> bool: ...

    @abstractmethod
    def _generate(
        self, prompt: list[int], request: Request, schema: Mapping[str, Any] | None
    ) -> AsyncGenerator[Delta, None]: ...

    def stream(self, request: Request) -> AsyncGenerator[Delta, None]:
        return self._answer(request, schema=None)

    async def prefill(
        self, messages: Sequence[Message], priority: Priority, cache_salt: str = ""
    ) -> Usage:
        request = Request(messages, 1, priority, cache_salt=cache_salt)
        deltas = [delta async for delta in self.stream(request)]
        return deltas[-1].usage

    async def generate_json(self, request: Request, schema: Mapping[str, Any]) -> dict[str, Any]:
        deltas = [delta async for delta in self._answer(request, schema)]
        text = "".join(delta.text for delta in deltas)
        return parse_object(text, schema, truncated=deltas[-1].truncated)

    async def _answer(
        self, request: Request, schema: Mapping[str, Any] | None
    ) -> AsyncGenerator[Delta, None]:
        prompt = await asyncio.to_thread(self.tokens.encode, request.messages)
        ensure_fits(
            prompt_tokens=len(prompt),
            max_tokens=request.max_tokens,
            context_tokens=self.context_tokens,
        )
        if not self.alive:
            raise EngineError("The engine has stopped.")
        async with aclosing(self._generate(prompt, request, schema)) as deltas:
            async for delta in deltas:
                yield delta
