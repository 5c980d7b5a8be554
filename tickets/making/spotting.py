"""What a live call needs to know of requests before any pass has run."""

from collections.abc import Sequence

from agents.dialogue.facts import Kind
from agents.dialogue.intake import OpenRequest
from base.jobs import leases
from telemetry.trace import Outcome, TurnTrace, Utterance
from tickets.making.agent_cues import agent_cues
from tickets.making.caller_cues import caller_cues, plain_types, withdraws
from tickets.making.types import CALLBACK, Types
from tickets.models import TicketType

EXTRACTION = "tickets.extract"
_RECENT_UTTERANCES = 12


class Spotter:
    """An `agents.retell.record.FollowUp` that asks for passes, and the dialogue's `Spot`."""

    def __init__(self) -> None:
        self.types: Types = {}

    def spot(self, transcript: Sequence[Utterance]) -> list[OpenRequest]:
        """Only the latest words: by the time that they are older, a pass has read them."""
        start = max(0, len(transcript) - _RECENT_UTTERANCES)
        requests: list[OpenRequest] = []
        for position, utterance in enumerate(transcript[start:], start):
            if utterance.role == "agent":
                if not requests and agent_cues(utterance.content).promises:
                    requests.append(OpenRequest(self._needs(CALLBACK)))
            elif withdraws(utterance.content):
                requests = requests[:-1]
            else:
                slugs = plain_types(utterance.content)
                requests += [OpenRequest(self._needs(s), frozenset([position])) for s in slugs]
        return requests

    def after_turn(self, call_id: str, language: str, trace: TurnTrace) -> None:
        """A turn in which a question was simply answered is not worth the model's time."""
        if trace.outcome in (Outcome.SUPERSEDED, Outcome.DISCONNECTED, Outcome.REMINDER):
            return
        caller = caller_cues(trace.question, language)
        if not caller.only_asks or agent_cues(trace.reply).promises:
            leases.enqueue(EXTRACTION, call_id)

    def after_call(self, call_id: str) -> None:
        leases.enqueue(EXTRACTION, call_id)

    def _needs(self, slug: str) -> tuple[Kind, ...]:
        known = self.types.get(slug) or self.types.get(TicketType.OTHER)
        return known.needs if known else (Kind.PHONE,)
