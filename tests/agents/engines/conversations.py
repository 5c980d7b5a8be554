"""Prompts and readers that the engines' tests share."""

import asyncio
import inspect
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from agents.engines.interface import Delta, Engine, Message, Priority, Request

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT_TOKENS = 2048

T = TypeVar("T")

_schools = itertools.count(1000)


def unseen_rules(sentences: int = 10) -> Message:
    """A system text whose start no engine has cached."""
    rules = " ".join(f"Room {number} opens at nine." for number in range(sentences))
    return Message("system", f"{next(_schools)} is the number of this school. {rules}")


def question(words: str, max_tokens: int = 8, priority: Priority = Priority.LIVE) -> Request:
    messages = [Message("system", "You are a helpful assistant."), Message("user", words)]
    return Request(messages, max_tokens, priority)


def long_answer(priority: Priority = Priority.LIVE) -> Request:
    return question("Write a very long story about a dragon, in ten chapters.", 1500, priority)


@asynccontextmanager
async def closing(engine: T) -> AsyncIterator[T]:
    try:
        yield engine
    finally:
        await engine.close()


async def read(engine: Engine, request: Request) -> list[Delta]:
    return [delta async for delta in engine.stream(request)]


def text_of(deltas: list[Delta]) -> str:
    return "".join(delta.text for delta in deltas)


async def eventually(condition: Callable[[], bool | Awaitable[bool]]) -> None:
    """For a change in another thread or process, which sets no event here."""
    async with asyncio.timeout(60):
        while not (await met if inspect.isawaitable(met := condition()) else met):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
