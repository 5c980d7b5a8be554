"""Start, connect and stop the parts that a running server holds."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from hashlib import sha256

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.db import connection

from agents.admission import Admission
from agents.contacts.recall import recall_caller
from agents.dialogue.responder import Responder
from agents.dialogue.warming import warm_prompt
from agents.engines.interface import DEFAULT_ENGINE, Engine, EngineCannotStart, EngineError
from agents.engines.pool import EnginePool
from agents.engines.threads import in_daemon_thread
from agents.switchboard import Switchboard
from base.hub import ModelUnavailable
from base.jobs.processes import Process, Role
from base.tasks import OwnedTasks
from base.threads import DatabaseThreads
from centralita.capacity import capacity_of
from centralita.chores import CHORES
from centralita.engine_settings import configured_engines
from centralita.monitoring.running import Monitoring
from centralita.presence import Presence
from centralita.rehearsing import make_runner
from centralita.responders import make_responder
from centralita.ticketing import Ticketing
from centralita.worker import Worker
from knowledge.answers.matching import AnswerBook
from knowledge.answers.running import RunningKnowledge
from knowledge.answers.unanswered import group_unanswered
from knowledge.live_search import LiveSearch
from knowledge.queueing import nudge_worker
from knowledge.search import IndexUnavailable, KnowledgeSearch
from telemetry.writer import Writer
from tickets.making.extraction import warm_extraction
from tickets.making.types import types_in_use
from tickets.verification.verifier import Verifier

logger = logging.getLogger(__name__)

SWEEP_EVERY_S = 5
POLL_EVERY_S = 0.5
PRESENCE_EVERY_S = 1


class CannotStart(Exception):
    """The message says what to change."""


class Runtime:
    def __init__(self, role: Role = Role.ALL, *, makes_tickets: bool = True) -> None:
        self.role = role
        self.presence = Presence(self._describe)
        self.tasks = OwnedTasks()
        self._writer = Writer()
        self._makes_tickets = makes_tickets
        self._ticketing = Ticketing(self._every)
        self.switchboard = Switchboard(
            self._writer,
            follow_up=self._ticketing.spotter,
            recall=recall_caller,
            spot=self._ticketing.spotter.spot,
        )
        self._model_server = ""
        self._admission = self.switchboard.admission = Admission(
            lambda: self.presence.another_is_ready,
            lambda: self.presence.calls_on(self._model_server),
        )
        self.pool: EnginePool | None = None
        self.search: KnowledgeSearch | None = None
        self.knowledge: RunningKnowledge | None = None
        self.waiting_for_engine = False
        self._worker = Worker()
        self._chores = DatabaseThreads("chores", 4)
        # Apart from the chores, so that a slow answer from Retell holds up no search index.
        self._housekeeping = DatabaseThreads("housekeeping", len(CHORES))
        self._closers: list[Callable[[], Awaitable[None]]] = [self._ticketing.close]
        self.monitoring = Monitoring(self, self._writer)
        self._closers.append(self.monitoring.close)

    @property
    def takes_calls(self) -> bool:
        return self.role.does(Role.CALLS)

    @property
    def ready(self) -> bool:
        """Whether a new call gets the model: here, or else in the processes that take calls."""
        if not self.takes_calls:
            return self.presence.another_is_ready
        warm = any(each.engine.alive for each in self.switchboard.responders.values())
        return warm and not self._admission.draining

    @property
    def in_service(self) -> bool:
        """Whether a proxy should send this process its share."""
        return self.ready if self.takes_calls else self.knowledge is not None

    @property
    def verifier(self) -> Verifier | None:
        return self._ticketing.verifier

    async def start(self) -> None:
        """Returns when it does all that its role asks."""
        self._every(PRESENCE_EVERY_S, self.presence.exchange)
        if self.role.does(Role.WORKER):
            for seconds, chore in CHORES:
                self._every(seconds, partial(self._housekeeping.run, chore))
        if self.takes_calls:
            await self._start_calls()
        elif self.role is Role.WORKER:
            self._every(SWEEP_EVERY_S, partial(self._chores.run, self._tend_worker))
        else:
            try:
                self.search = await in_daemon_thread(_open_search)
            except (IndexUnavailable, ModelUnavailable) as error:
                raise CannotStart(error) from error
            self.knowledge = await self._keep_current(self.search)

    async def drain(self) -> None:
        """Returns when no caller is on the line, or when the time for that is up."""
        self._admission.draining = True
        deadline_s = time.monotonic() + settings.DRAIN_S
        if settings.DRAIN_S and (count := len(self.switchboard.connected)):
            logger.info(
                "Waiting up to %d s for the calls in progress (%d). Ctrl+C stops at once.",
                *(settings.DRAIN_S, count),
            )
        while self.switchboard.connected and time.monotonic() < deadline_s:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    async def _start_calls(self) -> None:
        self.tasks.spawn(self.switchboard.loop_watch.run())
        self.tasks.spawn(_succeeds(self.switchboard.read_agents))
        self._every(SWEEP_EVERY_S, self.switchboard.sweep)
        self._ticketing.start_sending(self.switchboard)
        try:
            await self.monitoring.start(configured_engines())
            # One after the other: two threads importing torch at once can deadlock.
            self.pool = await EnginePool.start(configured_engines(), warm=self._warm_restarted)
            self.search = await in_daemon_thread(_open_search)
            await self._ticketing.open_verifier()
            if self.role.does(Role.WORKER):  # Not sooner, or both would download the embedder.
                self._every(SWEEP_EVERY_S, partial(self._chores.run, self._tend_worker))
            self.knowledge = await self._keep_current(self.search)
            responders = await self.make_responders(self.pool, self.knowledge)
        except (EngineCannotStart, EngineError, IndexUnavailable, ModelUnavailable) as error:
            raise CannotStart(error) from error
        default = responders[DEFAULT_ENGINE]
        # Before the wait for a model's server: requests that a crash left need no model.
        if self._makes_tickets:
            self._ticketing.start_making(
                default, self.search, self.switchboard, one_thread=_has_torch_alone(self.pool)
            )
        await self._warm_prompts(responders)
        if not default.engine.in_process:
            url = configured_engines()[DEFAULT_ENGINE].url
            self._model_server = sha256(url.encode()).hexdigest()[:16]  # It may hold a password.
        await self._read_capacity(default.engine.model)
        self._every(SWEEP_EVERY_S, partial(self._read_capacity, default.engine.model))
        self.switchboard.open(responders)
        self._every(SWEEP_EVERY_S, partial(self.switchboard.warm_prompts, responders))
        runner = make_runner(responders, self.search, one_thread=_has_torch_alone(self.pool))
        self._every(POLL_EVERY_S, runner.play_due)
        if not default.engine.in_process:
            # A server that cannot constrain its output can still take calls.
            self.tasks.spawn(_succeeds(partial(warm_extraction, default.engine)))

    async def rehearse_alone(self) -> None:
        """Play the scenarios that are due, and close."""
        async with self.alone() as responders:
            assert self.pool is not None
            assert self.search is not None
            runner = make_runner(responders, self.search, one_thread=_has_torch_alone(self.pool))
            await runner.play_due()

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[dict[str, Responder]]:
        """Responders for a command. It takes no call, sends nothing, and closes afterwards."""
        try:
            self.pool = await EnginePool.start(configured_engines(), warm=self._warm_restarted)
            self.search = await in_daemon_thread(_open_search)
            self._ticketing.spotter.types = await self._chores.run(types_in_use)
            answers = AnswerBook(self.search)
            await self._chores.run(answers.refresh)
            knowledge = RunningKnowledge(self.search, answers)
            yield await self.make_responders(self.pool, knowledge)
        except (EngineCannotStart, EngineError, IndexUnavailable, ModelUnavailable) as error:
            raise CannotStart(error) from error
        finally:
            await self.close()

    async def make_responders(
        self, pool: EnginePool, knowledge: RunningKnowledge
    ) -> dict[str, Responder]:
        live_search = LiveSearch(
            knowledge.search,
            deadline_s=settings.EMBEDDING_DEADLINE_S,
            one_thread=_has_torch_alone(pool),
        )
        self._closers.append(live_search.close)
        responders = {}
        for name, engine in pool.engines.items():
            responders[name] = responder = await make_responder(
                engine, live_search, knowledge.answers
            )
            deadlines = responder.deadlines
            if self._makes_tickets:
                responder.spot_requests = self._ticketing.spotter.spot
            responder.has_fallback = engine.fallback is not None
            engine.fallback_after_s = (deadlines.holding_after_s + deadlines.apology_after_s) / 3
            logger.info(
                "Engine %s: %s on %s. Holding line after %.1f s, apology after %.1f s.",
                *(name, engine.model, engine.name),
                *(deadlines.holding_after_s, deadlines.apology_after_s),
            )
        return responders

    async def close(self) -> None:
        await self.switchboard.close()
        await self.tasks.cancel()
        for close in self._closers:
            await close()
        self._worker.stop()
        self._writer.close()
        await self.presence.close()
        if self.pool is not None:
            await self.pool.close()
        if self.search is not None:
            self.search.close()

    async def _keep_current(self, search: KnowledgeSearch) -> RunningKnowledge:
        answers = AnswerBook(search)
        await self._chores.run(answers.refresh)
        self._every(POLL_EVERY_S, partial(self._chores.run, search.refresh))
        self._every(POLL_EVERY_S, partial(self._chores.run, answers.refresh))
        if self.takes_calls:
            self._every(SWEEP_EVERY_S, partial(self._chores.run, group_unanswered, search))
        return RunningKnowledge(search, answers)

    async def _warm_prompts(self, responders: Mapping[str, Responder]) -> None:
        """Waits for a model server that is down, unless something else can answer meanwhile."""
        while True:
            try:
                await self.switchboard.warm_prompts(responders)
                break
            except DatabaseFailure:
                await asyncio.sleep(1)
            except EngineError as error:
                if len(responders) > 1 or responders[DEFAULT_ENGINE].engine.in_process:
                    logger.warning("A prompt could not be warmed: %s", error)
                    break
                if not self.waiting_for_engine:
                    logger.warning("Waiting for the model's server: %s", error)
                self.waiting_for_engine = True
                await asyncio.sleep(1)
        self.waiting_for_engine = False

    async def _warm_restarted(self, name: str, fresh: Engine) -> None:
        await warm_extraction(fresh)
        if responder := self.switchboard.responders.get(name):
            for persona in self.switchboard.personas_on(name):
                await warm_prompt(replace(responder, engine=fresh), persona)

    async def _read_capacity(self, model: str) -> None:
        self._admission.capacity = await asyncio.to_thread(capacity_of, model)

    def _describe(self) -> Process:
        return Process(
            self.role,
            ready=self.takes_calls and self.ready,
            draining=self._admission.draining,
            calls=len(self.switchboard.connected),
            model_calls=self.switchboard.model_calls,
            model_server=self._model_server,
        )

    def _tend_worker(self) -> None:
        self._worker.keep_running()
        nudge_worker()

    def _every(self, seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
        async def repeat() -> None:
            while True:
                worked = await _succeeds(chore)
                await asyncio.sleep(seconds if worked else SWEEP_EVERY_S)

        self.tasks.spawn(repeat())


async def _succeeds(chore: Callable[[], Awaitable[object]]) -> bool:
    try:
        await chore()
    except Exception as error:
        outage = isinstance(error, DatabaseFailure | EngineError)
        logger.warning("Background work failed: %s", error, exc_info=not outage)
        return False
    return True


def _has_torch_alone(pool: EnginePool) -> bool:
    """The `transformers` engine shares PyTorch's threads, and needs them all."""
    return all(engine.name != "transformers" for engine in pool.engines.values())


def _open_search() -> KnowledgeSearch:
    try:
        return KnowledgeSearch.open()
    finally:
        connection.close()
