"""The `transformers` engine. Importing it loads torch, which takes seconds."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from typing import Any

from agents.engines.chat_format import ChatFormat
from agents.engines.in_process import InProcessEngine
from agents.engines.interface import Delta, EngineError, Request
from agents.engines.threads import in_daemon_thread
from agents.engines.transformers.generation import Generation
from agents.engines.transformers.model import Model
from agents.engines.transformers.prefix_cache import PrefixCache
from agents.engines.transformers.worker import Event, Job, Worker
from base.hub import LocalModel

_CACHE_BYTES = 2 * 1024**3


class TransformersEngine(InProcessEngine):
    name = "transformers"

    def __init__(self, files: LocalModel, *, context_tokens: int, parallel_requests: int) -> None:
        """Blocks while the model loads."""
        chat_format = ChatFormat.load(files.path, files.name)
        super().__init__(
            model=files.name,
            chat_format=chat_format,
            context_tokens=context_tokens,
            parallel_requests=parallel_requests,
        )
        self._model = Model(files, chat_format.tokenizer)
        self._worker = Worker(PrefixCache(_CACHE_BYTES))

    @property
    def alive(self) -> bool:
        return self._worker.alive

    @property
    def active_requests(self) -> int:
        return self._worker.job_count

    async def close(self) -> None:
        await in_daemon_thread(self._worker.stop)

    async def _generate(
        self, prompt: list[int], request: Request, schema: Mapping[str, Any] | None
    ) -> AsyncGenerator[Delta, None]:
        matcher = None if schema is None else await asyncio.to_thread(self._model.matcher, schema)
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[Event] = asyncio.Queue()

        def deliver(event: Event) -> None:
            with suppress(RuntimeError):  # The loop has closed, so nobody is reading.
                loop.call_soon_threadsafe(events.put_nowait, event)

        job = Job(Generation(self._model, prompt, request, matcher), deliver)
        self._worker.submit(job)
        try:
            while (event := await events.get()) is not None:
                if isinstance(event, EngineError):
                    raise event
                yield event
        finally:
            job.aborted = True
