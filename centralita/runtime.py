"""Start, connect and stop the parts that a running server holds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.db import connection
from django.utils import timezone

from agents.dialogue.deadlines import choose_deadlines
from agents.dialogue.turn import Responder
from agents.dialogue.warming import measure_usual_turn_s
from agents.engines.interface import Engine, EngineCannotStart, EngineError
from agents.engines.loading import EngineConfig, LoadedEngine, load_engine
from agents.engines.threads import in_daemon_thread
from agents.switchboard import Switchboard
from base.hub import ModelUnavailable
from base.tasks import OwnedTasks
from base.threads import DatabaseThreads
from centralita.worker import Worker
from knowledge.search import IndexUnavailable, KnowledgeSearch
from knowledge.services import nudge_worker
from telemetry.trace import Passage
from telemetry.writer import Writer
from tickets.after_call import Extractor
from tickets.extraction import warm_extraction
from tickets.services import request_extraction

logger = logging.getLogger(__name__)

SWEEP_EVERY_S = 5
POLL_EVERY_S = 0.5


class CannotStart(Exception):
    """The message says what to change."""


class Runtime:
    def __init__(self) -> None:
        self.tasks = OwnedTasks()
        self._writer = Writer()
        self.switchboard = Switchboard(self._writer, after_call=request_extraction)
        self.loaded: LoadedEngine | None = None
        self.search: KnowledgeSearch | None = None
        self.waiting_for_engine = False
        self._worker = Worker()
        self._chores = DatabaseThreads("chores", 2)
        self._search_threads = ThreadPoolExecutor(2, thread_name_prefix="search")

    @property
    def ready(self) -> bool:
        responder = self.switchboard.responder
        return responder is not None and responder.engine.alive

    async def start(self) -> None:
        """Returns when warm and taking calls."""
        self._every(SWEEP_EVERY_S, self.switchboard.sweep)
        try:
            # One after the other: two threads importing torch at once can deadlock.
            self.loaded = await load_engine(_engine_config())
            self.search = await in_daemon_thread(_open_search)
        except (EngineCannotStart, IndexUnavailable, ModelUnavailable) as error:
            raise CannotStart(error) from error
        self._every(SWEEP_EVERY_S, partial(self._chores.run, self._tend_worker))
        self._every(POLL_EVERY_S, partial(self._chores.run, self.search.refresh))
        engine = self.loaded.engine
        responder = await self._warm(engine)
        self.switchboard.responder = responder
        self._every(SWEEP_EVERY_S, partial(self.switchboard.warm_prompts, responder))
        self._every(POLL_EVERY_S, Extractor(engine).run_due)
        logger.info(
            "Taking calls with %s on %s. Holding line after %.1f s, apology after %.1f s.",
            engine.model,
            engine.name,
            responder.deadlines.holding_after_s,
            responder.deadlines.apology_after_s,
        )

    async def close(self) -> None:
        await self.switchboard.close()
        await self.tasks.cancel()
        self._worker.stop()
        self._writer.close()
        if self.loaded is not None:
            await self.loaded.engine.close()
        if self.search is not None:
            self.search.close()

    async def _warm(self, engine: Engine) -> Responder:
        responder = Responder(engine, self._retrieve, timezone.localdate, settings.ANSWER_TOKENS)
        usual_turn_s = None
        if engine.in_process:
            try:
                await warm_extraction(engine)
                await self.switchboard.warm_prompts(responder)
                usual_turn_s = await measure_usual_turn_s(engine)
            except EngineError as error:
                raise CannotStart(f"The model loaded, but does not answer: {error}") from error
        else:
            await self._warm_when_reachable(responder)
            # A server that cannot constrain its output can still take calls.
            self.tasks.spawn(_succeeds(partial(warm_extraction, engine)))
        deadlines = choose_deadlines(
            holding_after_s=settings.HOLDING_AFTER_S,
            apology_after_s=settings.APOLOGY_AFTER_S,
            usual_turn_s=usual_turn_s,
        )
        return replace(responder, deadlines=deadlines)

    async def _warm_when_reachable(self, responder: Responder) -> None:
        while True:
            try:
                await self.switchboard.warm_prompts(responder)
            except EngineError as error:
                if not self.waiting_for_engine:
                    logger.warning("Waiting for the model's server: %s", error)
                self.waiting_for_engine = True
                await asyncio.sleep(1)
            else:
                self.waiting_for_engine = False
                return

    async def _retrieve(self, question: str) -> list[Passage]:
        assert self.search is not None
        loop = asyncio.get_running_loop()
        result = await loop.run_in_executor(self._search_threads, self.search.search, question)
        return [Passage(hit.text, hit.document) for hit in result.passages]

    def _tend_worker(self) -> None:
        self._worker.keep_running()
        nudge_worker()

    def _every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        async def repeat() -> None:
            while True:
                worked = await _succeeds(chore)
                await asyncio.sleep(seconds if worked else SWEEP_EVERY_S)

        self.tasks.spawn(repeat())


async def _succeeds(chore: Callable[[], Awaitable[None]]) -> bool:
    try:
        await chore()
    except Exception as error:
        outage = isinstance(error, DatabaseFailure | EngineError)
        logger.warning("Background work failed: %s", error, exc_info=not outage)
        return False
    return True


def _open_search() -> KnowledgeSearch:
    try:
        return KnowledgeSearch.open()
    finally:
        connection.close()


def _engine_config() -> EngineConfig:
    return EngineConfig(
        kind=settings.ENGINE,
        model=settings.MODEL,
        default_gpu_model=settings.DEFAULT_GPU_MODEL,
        default_cpu_model=settings.DEFAULT_CPU_MODEL,
        fallback_model=settings.FALLBACK_MODEL,
        url=settings.ENGINE_URL,
        api_key=settings.ENGINE_API_KEY,
        tokenizer=settings.TOKENIZER,
        context_tokens=settings.CONTEXT_TOKENS,
        vllm_args=settings.VLLM_ARGS,
    )
