"""Run the extraction jobs, in the process that holds the model."""

import asyncio
import logging
from contextlib import suppress

from django.utils import timezone

from agents.dialogue.responder import Responder
from agents.engines.interface import EngineError
from base.jobs import leases
from base.jobs.models import Job
from base.language.text import start_and_end
from base.tasks import OwnedTasks
from base.threads import DatabaseThreads
from telemetry.models import Call
from tickets.extraction import propose_tickets, with_overlooked, without_model
from tickets.proposal import Line, Proposal
from tickets.services import EXTRACTION, store_proposals

logger = logging.getLogger(__name__)

MODEL_ATTEMPTS = 3
RETRY_IN_S = 3
# Live answers go first, but a busy line must not put a ticket off for ever.
YIELD_FOR_S = 20
# From the hang-up. If the model has not finished by then, the caller's own words stand in.
TICKET_WITHIN_S = 90
LEAST_MODEL_TIME_S = 10
# The wait for a turn at the model included, which is what bounds a backlog.
_GIVE_UP_AFTER_S = 600
_LONGEST_LINE = 6000  # Characters: six minutes of unbroken speech.


class Extractor:
    """A crash leaves the job to be claimed again, and storing the same tickets twice is safe."""

    def __init__(self, responder: Responder) -> None:
        self._responder = responder
        self._database = DatabaseThreads("tickets")
        self._tasks = OwnedTasks()
        self._reading = asyncio.Semaphore(max(1, responder.engine.parallel_requests // 4))

    async def start_due(self) -> None:
        """Each job starts at once, so that its deadline runs while it waits for the model."""
        while job := await self._database.run(leases.claim, EXTRACTION):
            self._tasks.spawn(self._run(job))

    async def close(self) -> None:
        await self._tasks.cancel()

    async def _run(self, job: Job) -> None:
        with leases.renewing(job):
            call, lines = await self._database.run(_read_call, job.key)
            # A call that has reconnected asks again when it ends.
            unread = call and not call.connected and any(line.role == "user" for line in lines)
            if call and unread and not await self._extract(job, call, lines):
                await self._database.run(leases.release, job, retry_in_s=RETRY_IN_S)
            else:
                await self._database.run(leases.finish, job)

    async def _extract(self, job: Job, call: Call, lines: list[Line]) -> bool:
        """False means try again later."""
        proposals = None
        if job.attempts <= MODEL_ATTEMPTS:
            asking = self._tasks.spawn(self._ask_model(call, lines))
            waited_s = (timezone.now() - call.last_seen_at).total_seconds()
            await asyncio.wait(
                [asking], timeout=max(TICKET_WITHIN_S - waited_s, LEAST_MODEL_TIME_S)
            )
            if not asking.done():
                await self._database.run(_store_own_words, call, lines)
            proposals = await asking
        if proposals is not None:
            await self._database.run(store_proposals, call, lines, proposals, by_model=True)
        elif job.attempts >= MODEL_ATTEMPTS:
            await self._database.run(_store_own_words, call, lines)
        else:
            return False
        return True

    async def _ask_model(self, call: Call, lines: list[Line]) -> list[Proposal] | None:
        try:
            async with asyncio.timeout(_GIVE_UP_AFTER_S), self._reading:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._responder.traffic.lull(), YIELD_FOR_S)
                proposals = await propose_tickets(self._responder.engine, lines, call.language)
        except (EngineError, TimeoutError) as error:
            logger.warning("Could not read call %s for tickets: %r", call.pk, error)
            return None
        return await asyncio.to_thread(with_overlooked, proposals, lines)


def _store_own_words(call: Call, lines: list[Line]) -> None:
    store_proposals(call, lines, without_model(lines), by_model=False)


def _read_call(call_id: str) -> tuple[Call | None, list[Line]]:
    call = Call.objects.filter(pk=call_id).first()
    if call is None:
        return None, []
    spoken = call.utterances.filter(role__in=["user", "agent"])
    return call, [
        Line(position, role, start_and_end(content, _LONGEST_LINE))
        for position, role, content in spoken.values_list("position", "role", "content")
    ]
