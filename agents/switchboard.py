"""Let Retell's sockets in, and keep one state for each call."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from django.db import Error as DatabaseFailure
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from agents.admission import Admission, Reception
from agents.dialogue.conversation import CallDetails, Conversation
from agents.dialogue.dialogue import Dialogue
from agents.dialogue.intake import OpenRequest, Spot
from agents.dialogue.memory import CallerMemory
from agents.dialogue.message_taker import MessageTaker
from agents.dialogue.persona import Persona
from agents.dialogue.responder import Responder
from agents.dialogue.warming import warm_prompt
from agents.engines.interface import DEFAULT_ENGINE, EngineError
from agents.models import Agent
from agents.retell.call import LiveCall
from agents.retell.record import FollowUp, QueuedRecord
from agents.socket_secret import same_secret
from base.threads import DatabaseThreads
from telemetry.loop_watch import LoopWatch
from telemetry.models import Call
from telemetry.outside.feed import Feed
from telemetry.services import RECONNECT_WINDOW, renew_calls, sweep_calls
from telemetry.writer import Writer

logger = logging.getLogger(__name__)

# Retell gives a socket 7 s to open.
_LOOKUP_TIMEOUT_S = 2.0
_WARM_ON_SAVE_S = 10.0
# After an outage, the other processes need this long to say which calls are still theirs.
_SETTLE_S = 15


class _Lookup(NamedTuple):
    agent: Agent | None
    persona: Persona | None
    stored: Call | None = None
    certain: bool = True  # The database has answered.


class Switchboard:
    def __init__(
        self,
        writer: Writer,
        *,
        follow_up: FollowUp,
        recall: Callable[[str, CallDetails], CallerMemory | None],
        spot: Spot = lambda transcript, ticket_types: [],
    ) -> None:
        """`recall` gets a call's id, and may use the database."""
        self.responders: Mapping[str, Responder] = {}  # By engine. Set once they are warm.
        self.calls: dict[str, LiveCall] = {}
        self.loop_watch = LoopWatch()
        self.feed = Feed()
        self.admission = Admission()
        self._waiting: dict[str, bool] = {}  # For the model to warm, and whether it is owed them.
        self._swept_s, self._settled_s = time.monotonic(), 0.0
        self._records: dict[str, QueuedRecord] = {}
        self._writer = writer
        self._follow_up = follow_up
        self._recall = recall
        self._spot = spot
        self._recalling = DatabaseThreads("memory", 2)
        self._lookups = DatabaseThreads("admission", 4)
        self._last_read: dict[str, Agent] = {}
        self._warm: set[Persona] = set()

    @property
    def connected(self) -> list[str]:
        return [call_id for call_id, call in list(self.calls.items()) if call.connected]

    @property
    def model_calls(self) -> int:
        return sum(call.has_model and call.holds_a_line for call in self.calls.values())

    def open(self, responders: Mapping[str, Responder]) -> None:
        """The models are warm. Those who were leaving a message go on with one, as room allows."""
        self.responders = responders
        for call_id, call in self.calls.items():
            responder = responder_for(call.conversation.persona.engine, responders)
            owed = self._waiting.get(call_id)
            if (
                responder
                and owed is not None
                and (owed or self.admission.has_room(self.model_calls))
            ):
                call.give_model(responder)
        self._waiting.clear()

    async def admit(self, slug: str, secret: str, call_id: str) -> LiveCall | None:
        agent, persona, stored, certain = await self._look_up(slug, call_id)
        if agent is None or persona is None or not same_secret(secret, agent.secret):
            logger.warning("Refused a call: wrong agent or secret in the socket address")
            return None
        if agent.archived_at and stored is None and call_id not in self.calls:
            logger.warning("Refused a call: the agent %s is archived", slug)
            return None
        # Nothing is awaited from here on, so two sockets cannot make two states.
        call = self.calls.get(call_id)
        owner = call.conversation.persona.slug if call else stored.agent if stored else slug
        if owner != slug:
            logger.warning("Refused a call: its id belongs to another agent's call")
            return None
        if call is None:
            details = _details_of(stored)
            owed = stored is not None or not certain or persona.outbound
            dialogue = self._receive(call_id, Conversation(persona, details), owed=owed)
            if dialogue is None:
                return None
            record = QueuedRecord(
                call_id, persona, self._writer, self._follow_up, self.feed, details.simulated
            )
            record.started(resumed=stored is not None)
            call = LiveCall(
                dialogue,
                record,
                partial(self._recall_caller, call_id),
                greeted=stored is not None if certain else None,
                loop_watch=self.loop_watch,
            )
            self.calls[call_id], self._records[call_id] = call, record
        return call

    async def read_agents(self) -> list[Agent]:
        """They are kept, to answer with while the database is away."""
        agents = await self._lookups.run(lambda: list(Agent.objects.all()))
        self._last_read = {agent.slug: agent for agent in agents}
        return agents

    async def warm_prompts(self, responders: Mapping[str, Responder]) -> None:
        """Put each new or edited prompt in its engine's cache. Raises EngineError if any failed."""
        agents = await self.read_agents()
        personas = {agent.persona for agent in agents if not agent.archived_at}
        self._warm &= personas
        failure = None
        for persona in personas - self._warm:
            try:
                await self._warm_one(persona, responders)
            except EngineError as error:
                failure = error
        if failure is not None:
            raise failure

    async def warm_before_saving(self, persona: Persona) -> None:
        """A failing engine must not stop an edit: what this leaves cold, the sweep warms."""
        with suppress(EngineError, TimeoutError):
            await asyncio.wait_for(self._warm_one(persona, self.responders), _WARM_ON_SAVE_S)

    def note_tickets(self, call_id: str, stored: Sequence[OpenRequest]) -> None:
        if call := self.calls.get(call_id):
            call.note_tickets(stored)

    def personas_on(self, engine: str) -> list[Persona]:
        personas = (agent.persona for agent in self._last_read.values() if not agent.archived_at)
        return [persona for persona in personas if persona.engine == engine]

    async def sweep(self) -> None:
        """End the calls that Retell has not come back to."""
        for call_id, call in list(self.calls.items()):
            if call.seconds_without_socket > RECONNECT_WINDOW.total_seconds():
                self._records.pop(call_id).ended()
                self._waiting.pop(call_id, None)
                await self.calls.pop(call_id).close()
        # Behind the writes that an outage has held up, which say how those calls ended.
        sweep = partial(self._sweep_record, self.connected)
        self._writer.submit(sweep, replaces="sweep", last=True)

    async def close(self) -> None:
        self.responders = {}
        # Those with a socket have not ended: Retell redials the next server.
        for record in self._records.values():
            record.ended()
        await asyncio.gather(*(call.close() for call in self.calls.values()))

    def _receive(
        self, call_id: str, conversation: Conversation, *, owed: bool
    ) -> Dialogue | MessageTaker | None:
        responder = responder_for(conversation.persona.engine, self.responders)
        warm = responder is not None
        reception = self.admission.decide(call_id, self.model_calls, warm=warm, owed=owed)
        if responder is not None and reception is Reception.MODEL:
            return Dialogue(responder, conversation)
        if reception is Reception.ELSEWHERE:
            logger.info("Left a call to another process")
            return None
        if reception is Reception.WAIT:
            logger.warning("The model is not ready yet, so the agent takes a message")
            self._waiting[call_id] = owed
        else:
            why = "The server is stopping" if self.admission.draining else "The model is full"
            logger.warning("%s, so the agent transfers a call or takes a message", why)
        transfers = reception is Reception.OVERFLOW
        return MessageTaker(conversation, timezone.localtime, self._spot, transfers=transfers)

    def _sweep_record(self, connected: list[str]) -> None:
        renew_calls(connected)
        now_s = time.monotonic()
        if now_s - self._swept_s > _SETTLE_S:
            self._settled_s = now_s + _SETTLE_S
        if now_s >= self._settled_s:
            sweep_calls(self._follow_up.after_call)
        transaction.on_commit(partial(setattr, self, "_swept_s", now_s))

    async def _warm_one(self, persona: Persona, responders: Mapping[str, Responder]) -> None:
        if responder := responder_for(persona.engine, responders):
            await warm_prompt(responder, persona)
            self._warm.add(persona)

    async def _recall_caller(self, call_id: str, details: CallDetails) -> CallerMemory | None:
        with suppress(DatabaseFailure):
            return await self._recalling.run(self._recall, call_id, details)
        return None

    async def _look_up(self, slug: str, call_id: str) -> _Lookup:
        def read() -> _Lookup:
            agent = Agent.objects.filter(slug=slug).first()
            # Not a row that only a webhook has made: that caller has heard no greeting.
            stored = Call.objects.filter(pk=call_id, connections__gt=0).first()
            if agent is None:
                return _Lookup(None, None, stored)
            # A call that outlives a restart keeps the version that it started with.
            persona = agent.persona_of(stored.prompt_version) if stored else agent.persona
            return _Lookup(agent, persona, stored)

        try:
            found = await asyncio.wait_for(self._lookups.run(read), _LOOKUP_TIMEOUT_S)
        except (DatabaseFailure, TimeoutError):
            logger.warning("The database did not answer; using the agent as it was last read")
            agent = self._last_read.get(slug)
            return _Lookup(agent, agent.persona if agent else None, certain=False)
        if found.agent is not None:
            self._last_read[slug] = found.agent
        return found


def _details_of(stored: Call | None) -> CallDetails:
    if stored is None:
        return CallDetails()
    return CallDetails(
        stored.direction, stored.caller_number, stored.variables, stored.simulated, stored.web
    )


def responder_for(engine: str, responders: Mapping[str, Responder]) -> Responder | None:
    """An agent whose engine has left the configuration still answers, on the default one."""
    return responders.get(engine) or responders.get(DEFAULT_ENGINE)


def switchboard_of(request: HttpRequest) -> Switchboard | None:
    switchboard: Switchboard | None = getattr(request, "scope", {}).get("switchboard")
    return switchboard


def responders_of(request: HttpRequest) -> Mapping[str, Responder]:
    """The responders that calls use; none while the models are not ready."""
    switchboard = switchboard_of(request)
    return switchboard.responders if switchboard else {}
