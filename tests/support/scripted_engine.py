"""An engine that follows a script, for tests that need control of the model."""

import asyncio
import math
from dataclasses import asdict

import jsonschema

from agents.engines.interface import Delta, EngineError, Request, Usage
from tests.support.script import Crash, Hold, Script, Truncated


class ThreeLetterTokens:
    per_message = 5

    def count_text(self, text):
        return math.ceil(len(text) / 3)

    def count_messages(self, messages):
        return sum(self.count_text(message.content) + self.per_message for message in messages)


class ScriptedEngine:
    name, model, in_process, alive = "scripted", "script", True, True
    parallel_requests = 1

    def __init__(self, context_tokens=4096):
        self.script = Script()
        self.tokens = ThreeLetterTokens()
        self.context_tokens = context_tokens

    async def stream(self, request):
        asked = self._note(request, "stream")
        usage = Usage(self.tokens.count_messages(request.messages), 7, 1)
        asked.aborted = True
        try:
            for piece in self.script.pieces(asked):
                await asyncio.sleep(0)
                if isinstance(piece, Hold):
                    await released(piece)
                elif piece is Crash:
                    raise EngineError("The script crashed.")
                elif piece is Truncated:
                    yield Delta("", usage, truncated=True)
                else:
                    yield Delta(piece, usage)
            asked.aborted = False
        finally:
            asked.over = True

    async def prefill(self, messages, priority, cache_salt=""):
        asked = self._note(Request(messages, 1, priority, cache_salt=cache_salt), "prefill")
        await self._wait(asked, self.script.prefills_held)
        return Usage(self.tokens.count_messages(messages))

    async def generate_json(self, request, schema):
        asked = self._note(request, "json")
        await self._wait(asked, self.script.json_held)
        answer = self.script.json_for(asked, schema)
        if answer is Crash:
            raise EngineError("The script crashed.")
        jsonschema.validate(answer, schema)
        return answer

    async def close(self):
        pass

    async def _wait(self, asked, hold):
        asked.aborted = True
        try:
            await released(hold)
            asked.aborted = False
        finally:
            asked.over = True

    def _note(self, request, kind):
        prompt_tokens = self.tokens.count_messages(request.messages)
        assert prompt_tokens + request.max_tokens <= self.context_tokens
        asked = self.script.note([asdict(message) for message in request.messages], kind)
        asked.priority, asked.cache_salt = request.priority, request.cache_salt
        return asked


async def released(hold):
    while hold is not None and not hold.is_set():  # noqa: ASYNC110 - threads set it too.
        await asyncio.sleep(0.005)
