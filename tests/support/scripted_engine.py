"""An engine that follows a script, for tests that need control of the model."""

import asyncio
import math
from dataclasses import asdict

import jsonschema

from agents.engines.interface import Delta, EngineError, Usage
from tests.support.script import Crash, Hold, Script, Truncated


class ThreeLetterTokens:
    per_message = 5

    def count_text(self, text):
        return math.ceil(len(text) / 3)

    def count_messages(self, messages):
        return sum(self.count_text(message.content) + self.per_message for message in messages)


class ScriptedEngine:
    name, model, in_process, alive = "scripted", "script", True, True

    def __init__(self, context_tokens=4096):
        self.script = Script()
        self.tokens = ThreeLetterTokens()
        self.context_tokens = context_tokens

    async def stream(self, request):
        asked = self._note(request.messages, request.max_tokens, "stream")
        usage = Usage(self.tokens.count_messages(request.messages), cached_tokens=7)
        asked.aborted = True
        try:
            for piece in self.script.pieces(asked):
                await asyncio.sleep(0)
                if isinstance(piece, Hold):
                    while not piece.is_set():  # noqa: ASYNC110 - threads set it too.
                        await asyncio.sleep(0.005)
                elif piece is Crash:
                    raise EngineError("The script crashed.")
                elif piece is Truncated:
                    yield Delta("", usage, truncated=True)
                else:
                    yield Delta(piece, usage)
            asked.aborted = False
        finally:
            asked.over = True

    async def prefill(self, messages, priority):
        self._note(messages, 1, "prefill").over = True
        return Usage(self.tokens.count_messages(messages))

    async def generate_json(self, request, schema):
        asked = self._note(request.messages, request.max_tokens, "json")
        answer = self.script.json_for(asked, schema)
        if answer is Crash:
            raise EngineError("The script crashed.")
        jsonschema.validate(answer, schema)
        return answer

    async def close(self):
        pass

    def _note(self, messages, max_tokens, kind):
        assert self.tokens.count_messages(messages) + max_tokens <= self.context_tokens
        return self.script.note([asdict(message) for message in messages], kind)
