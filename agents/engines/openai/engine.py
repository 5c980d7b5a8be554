"""The `openai` engine. It uses two routes, and standard fields unless the server is vLLM."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from agents.engines.chat_format import ChatFormat, EstimatedFormat
from agents.engines.checks import ensure_fits, parse_object
from agents.engines.interface import (
    Delta,
    EngineCannotStart,
    EngineError,
    Message,
    Priority,
    Request,
    Usage,
)
from agents.engines.openai import replies
from agents.engines.openai.reasoning import ReasoningFilter
from agents.engines.threads import in_daemon_thread
from base.hub import ModelUnavailable, fetch_model

logger = logging.getLogger(__name__)

# A turn has its own, far shorter deadlines. This one frees background work from a hung server.
_TIMEOUT = httpx.Timeout(300, connect=5)
_LISTING_TIMEOUT_S = 5
_LAST_BYTES_TIMEOUT_S = 0.05
# Idle connections expire before uvicorn's five seconds, so that none is reused as it closes.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=4)
_HINTS = {
    401: "Check CENTRALITA_ENGINE_API_KEY.",
    403: "Check CENTRALITA_ENGINE_API_KEY.",
    404: "Check CENTRALITA_MODEL, and that CENTRALITA_ENGINE_URL ends in /v1.",
}


class OpenAIEngine:
    name = "openai"
    in_process = False
    alive = True

    def __init__(
        self,
        client: httpx.AsyncClient,
        *,
        model: str,
        chat_format: ChatFormat | EstimatedFormat | None,
        context_tokens: int,
        parallel_requests: int,
    ) -> None:
        self.model = model  # If none was named, empty until the server says what it serves.
        self.context_tokens = context_tokens
        self.parallel_requests = parallel_requests
        self.tokens = chat_format or EstimatedFormat()
        self._format_follows_model = chat_format is None
        self._client = client
        self._knows_server = False
        self._on_vllm = False

    @classmethod
    async def start(
        cls,
        *,
        url: str,
        api_key: str,
        model: str,
        tokenizer: str,
        context_tokens: int,
        parallel_requests: int,
    ) -> "OpenAIEngine":
        """Succeeds while the server is down; the first request then asks it what it serves."""
        _check_address(url, api_key)
        chat_format = await in_daemon_thread(lambda: _choose_format(tokenizer, model))
        client = await in_daemon_thread(  # Reading the CA certificates blocks.
            lambda: httpx.AsyncClient(
                base_url=url,
                headers={"Authorization": f"Bearer {api_key}"} if api_key else {},
                timeout=_TIMEOUT,
                limits=_LIMITS,
            )
        )
        engine = cls(
            client,
            model=model,
            chat_format=chat_format,
            context_tokens=context_tokens,
            parallel_requests=parallel_requests,
        )
        try:
            await engine._ask_what_is_served()
        except EngineError as error:
            logger.warning("%s", error)
        except BaseException:
            await engine.close()
            raise
        return engine

    async def stream(self, request: Request) -> AsyncGenerator[Delta, None]:
        reasoning, usage, finished = ReasoningFilter(), Usage(), False
        truncated = False
        async with (
            self._post(request, stream=True, stream_options={"include_usage": True}) as response,
            aclosing(_events(response)) as events,
        ):
            async for event in events:
                if event == replies.END_OF_STREAM:
                    finished = True
                    await _read_last_bytes(events)
                    break
                piece = replies.parse_completion(event)
                usage = piece.usage or usage
                finished |= piece.finish_reason is not None
                truncated |= piece.finish_reason == "length"
                text = reasoning.feed(piece.text)
                if text or piece.usage or piece.finish_reason == "length":
                    yield Delta(text, usage, truncated)
        if not finished:
            raise EngineError("The model server ended the stream before the answer was finished.")

    async def prefill(
        self, messages: Sequence[Message], priority: Priority, cache_salt: str = ""
    ) -> Usage:
        request = Request(messages, 1, priority, cache_salt=cache_salt)
        return (await self._complete(request)).usage or Usage()

    async def generate_json(self, request: Request, schema: Mapping[str, Any]) -> dict[str, Any]:
        answer = await self._complete(
            request,
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": dict(schema)},
            },
        )
        text = ReasoningFilter().feed(answer.text)
        return parse_object(text, schema, truncated=answer.finish_reason == "length")

    async def close(self) -> None:
        await self._client.aclose()

    async def _complete(self, request: Request, **options: object) -> replies.Completion:
        async with self._post(request, **options) as response:
            return replies.parse_completion(await response.aread())

    @asynccontextmanager
    async def _post(self, request: Request, **options: object) -> AsyncIterator[httpx.Response]:
        if not self._knows_server:
            try:
                await self._ask_what_is_served()
            except EngineCannotStart as error:
                raise EngineError(str(error)) from None
            except EngineError:
                if not self.model:
                    raise
        body = await asyncio.to_thread(self._body, request)
        headers = {}
        if self._on_vllm:
            # As a field, it is documented to be an error on a server without priority scheduling.
            headers["X-Vllm-Priority"] = str(int(request.priority))
            if request.cache_salt:  # vLLM limits a salt's length and characters.
                body["cache_salt"] = hashlib.sha256(request.cache_salt.encode()).hexdigest()
        async with self._exchange(
            "POST", "chat/completions", json=body | options, headers=headers
        ) as response:
            self._knows_server = True  # It is up, so if it listed no models it never will.
            yield response

    def _body(self, request: Request) -> dict[str, object]:
        # Ollama would cut an over-long prompt without saying so.
        ensure_fits(
            prompt_tokens=self.tokens.count_messages(request.messages),
            max_tokens=request.max_tokens,
            context_tokens=self.context_tokens,
        )
        return {
            "model": self.model,
            "messages": [
                {"role": message.role, "content": message.content}
                for message in self.tokens.prepare(request.messages)
            ],
            "max_tokens": request.max_tokens,
            "temperature": request.temperature,
        }

    async def _ask_what_is_served(self) -> None:
        async with self._exchange("GET", "models", timeout=_LISTING_TIMEOUT_S) as response:
            served = replies.parse_models(await response.aread())
        if not self.model and len(served) != 1:
            raise EngineCannotStart(
                "Set CENTRALITA_MODEL to the model to use. "
                f"The server offers: {', '.join(list(served)[:20]) or 'none'}."
            )
        self.model = self.model or next(iter(served))
        if listed := served.get(self.model):
            self._on_vllm = listed.on_vllm
            if listed.context_tokens:
                self.context_tokens = min(self.context_tokens, listed.context_tokens)
        if self._format_follows_model:
            self.tokens = await in_daemon_thread(lambda: _format_of_served_model(self.model))
            self._format_follows_model = False
        self._knows_server = True

    @asynccontextmanager
    async def _exchange(
        self, method: str, route: str, **options: Any
    ) -> AsyncIterator[httpx.Response]:
        """Leaving before the body ends closes the connection, which is how a request is aborted."""
        if self._client.is_closed:
            raise EngineError("The engine is closed.")
        try:
            async with self._client.stream(method, route, **options) as response:
                if not response.is_success:
                    # The body is left out because servers quote the prompt in it.
                    hint = _HINTS.get(response.status_code, "Its log says why.")
                    raise EngineError(f"The model server answered {response.status_code}. {hint}")
                yield response
        except httpx.HTTPError as error:
            raise EngineError(
                f"The connection to the model server at {self._client.base_url.netloc.decode()} "
                f"failed ({type(error).__name__})."
            ) from error


async def _events(response: httpx.Response) -> AsyncGenerator[bytes, None]:
    splitter = replies.EventSplitter()
    async for received in response.aiter_bytes():
        for event in splitter.feed(received):
            yield event
    for event in splitter.feed(b"\n"):
        yield event


async def _read_last_bytes(events: AsyncIterator[bytes]) -> None:
    """A connection is reused only if its response was read to the end."""
    with suppress(TimeoutError, httpx.HTTPError):
        async with asyncio.timeout(_LAST_BYTES_TIMEOUT_S):
            async for _ in events:
                pass


def _check_address(url: str, api_key: str) -> None:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
        raise EngineCannotStart(
            "The openai engine needs CENTRALITA_ENGINE_URL: the model server's base URL, "
            "such as http://127.0.0.1:11434/v1."
        )
    if not (api_key.isascii() and api_key.isprintable() and api_key == api_key.strip()):
        raise EngineCannotStart(
            "CENTRALITA_ENGINE_API_KEY holds characters that an HTTP header cannot carry."
        )


def _choose_format(tokenizer: str, model: str) -> ChatFormat | EstimatedFormat | None:
    if tokenizer:
        return ChatFormat.load(fetch_model(tokenizer, weights=False).path, tokenizer)
    return _format_of_served_model(model) if model else None


def _format_of_served_model(model: str) -> ChatFormat | EstimatedFormat:
    could_be_on_the_hub = model.count("/") == 1 and ":" not in model
    if could_be_on_the_hub or Path(model).expanduser().is_dir():
        with suppress(ModelUnavailable, EngineCannotStart):
            return ChatFormat.load(fetch_model(model, weights=False).path, model)
    logger.warning(
        "Found no tokenizer for %s, so token counts are high estimates and prompts hold less. "
        "Set CENTRALITA_TOKENIZER to the model's hub name or folder.",
        model,
    )
    return EstimatedFormat()
