"""Run the extraction jobs, in the process that holds the model."""

import asyncio
import logging

from agents.engines.interface import Engine, EngineError
from base.jobs import leases
from base.jobs.models import Job
from base.threads import DatabaseThreads
from telemetry.models import Call
from tickets.extraction import propose_tickets, with_overlooked, without_model
from tickets.proposal import Line, Proposal
from tickets.services import EXTRACTION, store_proposals

logger = logging.getLogger(__name__)

MODEL_ATTEMPTS = 3
RETRY_IN_S = 3


class Extractor:
    """A crash leaves the job to be claimed again, and storing the same tickets twice is safe."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._database = DatabaseThreads("tickets")
        # A remote server can hang for ever; our own engine is only ever slow.
        self._patience_s = 900 if engine.in_process else 90

    async def run_due(self) -> None:
        while job := await self._database.run(leases.claim, EXTRACTION):
            with leases.renewing(job):
                await self._run(job)

    async def _run(self, job: Job) -> None:
        call, lines = await self._database.run(_read_call, job.key)
        if call is not None and any(line.role == "user" for line in lines):
            proposals = await self._propose(job, lines, call.language)
            if proposals is None:
                await self._database.run(leases.release, job, retry_in_s=RETRY_IN_S)
                return
            await self._database.run(store_proposals, call, lines, proposals)
        await self._database.run(leases.finish, job)

    async def _propose(self, job: Job, lines: list[Line], language: str) -> list[Proposal] | None:
        """None means try again later."""
        if job.attempts <= MODEL_ATTEMPTS:
            try:
                async with asyncio.timeout(self._patience_s):
                    proposals = await propose_tickets(self._engine, lines, language)
                return await asyncio.to_thread(with_overlooked, proposals, lines)
            except EngineError as error:
                logger.warning("Could not read call %s for tickets: %s", job.key, error)
                if job.attempts < MODEL_ATTEMPTS:
                    return None
            except TimeoutError:
                logger.warning("The model took too long to read call %s for tickets", job.key)
        return await asyncio.to_thread(without_model, lines)


def _read_call(call_id: str) -> tuple[Call | None, list[Line]]:
    call = Call.objects.filter(pk=call_id).first()
    if call is None:
        return None, []
    spoken = call.utterances.filter(role__in=["user", "agent"])
    return call, [Line(*row) for row in spoken.values_list("position", "role", "content")]
