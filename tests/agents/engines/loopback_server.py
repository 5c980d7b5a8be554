"""A small OpenAI-compatible server, in front of a real engine or a script."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any, Self

from agents.engines.interface import Engine, EngineError, Message, Request, Usage

Body = dict[str, Any]
# A status code may come first. Then come the bytes of the response's body.
Script = Callable[[Body], AsyncGenerator[bytes | int, None]]

DONE = b"data: [DONE]\n\n"


def event(value: object) -> bytes:
    return b"data: " + json.dumps(value, ensure_ascii=False).encode() + b"\n\n"


def piece(text: str | None = None, finish_reason: str | None = None, **delta: str) -> bytes:
    return event(
        {"choices": [{"delta": {"content": text, **delta}, "finish_reason": finish_reason}]}
    )


def whole(text: str, finish_reason: str = "stop", **fields: object) -> bytes:
    choice = {"message": {"content": text}, "finish_reason": finish_reason}
    return json.dumps({"choices": [choice], **fields}).encode()


def sends(*parts: bytes | int | Exception) -> Script:
    async def script(body: Body) -> AsyncGenerator[bytes | int, None]:
        for part in parts:
            if isinstance(part, Exception):
                raise part
            yield part

    return script


def backed_by(engine: Engine) -> Script:
    async def script(body: Body) -> AsyncGenerator[bytes | int, None]:
        messages = [Message(**message) for message in body["messages"]]
        request = Request(messages, body["max_tokens"], cache_salt=body.get("cache_salt", ""))
        if "response_format" in body:
            schema = body["response_format"]["json_schema"]["schema"]
            try:
                yield whole(json.dumps(await engine.generate_json(request, schema)))
            except EngineError:
                yield 500
        elif body.get("stream"):
            async with aclosing(engine.stream(request)) as deltas:
                async for delta in deltas:
                    yield piece(delta.text)
            yield piece(finish_reason="length" if delta.truncated else "stop")
            yield event({"choices": [], "usage": _usage(delta.usage)}) + DONE
        else:
            deltas = [delta async for delta in engine.stream(request)]
            yield whole("".join(delta.text for delta in deltas), usage=_usage(deltas[-1].usage))

    return script


class LoopbackServer:
    def __init__(self, script: Script, models: list[Body] | None = None) -> None:
        self.script = script
        self.models = models  # None: the route is missing.
        self.bodies: list[Body] = []
        self.headers: dict[str, str] = {}
        self.connections = 0
        self.answering = 0
        self._port = 0
        self._tasks: set[asyncio.Task[Any]] = set()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._port}/v1"

    async def __aenter__(self) -> Self:
        """Entered again, it comes back on the same port."""
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self._port, backlog=256)
        self._port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        self._tasks.add(asyncio.current_task())
        answer = None
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:  # Reading on while it answers is how the server notices a hang-up.
                first_line, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().splitlines()
                self.headers = dict(line.lower().split(": ", 1) for line in lines if line)
                body = await reader.readexactly(int(self.headers.get("content-length", 0)))
                answer = asyncio.create_task(self._answer(first_line.split()[1], body, writer))
                self._tasks.add(answer)
        if answer:
            answer.cancel()
        writer.close()

    async def _answer(self, path: str, body: bytes, writer: asyncio.StreamWriter) -> None:
        if path == "/v1/chat/completions":
            self.bodies.append(json.loads(body))
            parts = self.script(self.bodies[-1])
        elif path == "/v1/models" and self.models is not None:
            parts = sends(json.dumps({"data": self.models}).encode())({})
        else:
            parts = sends(404)({})
        self.answering += 1
        try:
            head = b"HTTP/1.1 %d -\r\nTransfer-Encoding: chunked\r\n\r\n"
            async with aclosing(parts):
                async for part in parts:
                    if head:
                        writer.write(head % (part if isinstance(part, int) else 200))
                        head = b""
                    if isinstance(part, bytes):
                        writer.write(b"%x\r\n%s\r\n" % (len(part), part))
            writer.write(b"0\r\n\r\n")
        except ConnectionError:
            writer.close()
        finally:
            self.answering -= 1


def _usage(usage: Usage) -> Body:
    return {
        "prompt_tokens": usage.prompt_tokens,
        "completion_tokens": usage.generated_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
    }
