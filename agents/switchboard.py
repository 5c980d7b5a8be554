"""Let Retell's sockets in, and keep one state for each call."""

import asyncio
import logging
from collections.abc import Callable

from django.db import Error as DatabaseFailure
from django.http import HttpRequest

from agents.dialogue.conversation import CallDetails, Conversation, Persona
from agents.dialogue.turn import Responder
from agents.dialogue.warming import warm_prompt
from agents.models import Agent
from agents.retell.call import LiveCall
from agents.retell.record import QueuedRecord
from agents.socket_secret import same_secret
from base.threads import DatabaseThreads
from telemetry.models import Call
from telemetry.services import RECONNECT_WINDOW, sweep_calls
from telemetry.writer import Writer

logger = logging.getLogger(__name__)

# Retell gives a socket 7 s to open.
_LOOKUP_TIMEOUT_S = 2.0


class Switchboard:
    def __init__(self, writer: Writer, after_call: Callable[[str], None]) -> None:
        """`after_call(call_id)` runs in a transaction, each time a call's last socket closes."""
        self.responder: Responder | None = None  # Set once the engine is warm.
        self.calls: dict[str, LiveCall] = {}
        self._writer = writer
        self._after_call = after_call
        self._lookups = DatabaseThreads("admission", 4)
        self._last_read: dict[str, Agent] = {}
        self._warm: set[Persona] = set()

    async def admit(self, slug: str, secret: str, call_id: str) -> LiveCall | None:
        if (responder := self.responder) is None:
            logger.warning("Refused a call: the model is not ready yet")
            return None
        agent, stored = await self._look_up(slug, call_id)
        if agent is None or not same_secret(secret, agent.secret):
            logger.warning("Refused a call: wrong agent or secret in the socket address")
            return None
        # Nothing is awaited from here on, so two sockets cannot make two states.
        call = self.calls.get(call_id)
        owner = call.conversation.persona.slug if call else stored.agent if stored else slug
        if owner != slug:
            logger.warning("Refused a call: its id belongs to another agent's call")
            return None
        if call is None:
            conversation = Conversation(agent.persona, _details_of(stored))
            record = QueuedRecord(call_id, agent.persona, self._writer, self._after_call)
            call = LiveCall(conversation, responder, record, greeted=stored is not None)
            self.calls[call_id] = call
        return call

    async def warm_prompts(self, responder: Responder) -> None:
        """Put each new or edited prompt in the engine's cache."""
        agents = await self._lookups.run(lambda: list(Agent.objects.all()))
        self._last_read = {agent.slug: agent for agent in agents}
        personas = {agent.persona for agent in agents}
        self._warm &= personas
        for persona in personas - self._warm:
            await warm_prompt(responder, persona)
            self._warm.add(persona)

    async def sweep(self) -> None:
        """End the calls that Retell has not come back to."""
        for call_id, call in list(self.calls.items()):
            if call.seconds_without_socket > RECONNECT_WINDOW.total_seconds():
                await self.calls.pop(call_id).close()
        connected = [call_id for call_id, call in self.calls.items() if call.connected]
        self._writer.submit(lambda: sweep_calls(connected, self._after_call), replaces="sweep")

    async def close(self) -> None:
        self.responder = None
        await asyncio.gather(*(call.close() for call in self.calls.values()))

    async def _look_up(self, slug: str, call_id: str) -> tuple[Agent | None, Call | None]:
        def read() -> tuple[Agent | None, Call | None]:
            return Agent.objects.filter(slug=slug).first(), Call.objects.filter(pk=call_id).first()

        try:
            agent, stored = await asyncio.wait_for(self._lookups.run(read), _LOOKUP_TIMEOUT_S)
        except (DatabaseFailure, TimeoutError):
            logger.warning("The database did not answer; using the agent as it was last read")
            return self._last_read.get(slug), None
        if agent is not None:
            self._last_read[slug] = agent
        return agent, stored


def _details_of(stored: Call | None) -> CallDetails:
    if stored is None:
        return CallDetails()
    return CallDetails(stored.direction, stored.caller_number, stored.variables, stored.simulated)


def responder_of(request: HttpRequest) -> Responder | None:
    """The responder that calls use, or None while the model is not ready."""
    switchboard: Switchboard | None = getattr(request, "scope", {}).get("switchboard")
    return switchboard.responder if switchboard else None
