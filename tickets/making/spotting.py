"""What a live call needs to know of requests before any pass has run."""

from collections.abc import Sequence

from agents.contacts.services import remember_call
from agents.dialogue.facts import Kind
from agents.dialogue.facts.requests import plain_types
from agents.dialogue.intake import OpenRequest
from agents.outbound.outcomes.objections import honour_opt_out
from agents.outbound.outcomes.ring_back import note_ring_back
from base.jobs import leases
from telemetry.trace import Outcome, Tool, TurnTrace, Utterance
from tickets.making.agent_cues import agent_cues
from tickets.making.by_rule import opens_ticket
from tickets.making.caller_cues import caller_cues, withdraws
from tickets.making.storage import store_by_rule, store_if_in_danger
from tickets.making.types import CALLBACK, Types, among
from tickets.models import TicketType

EXTRACTION = "tickets.extract"
_RECENT_UTTERANCES = 12


class Spotter:
    """An `agents.retell.record.FollowUp` that asks for passes, and the dialogue's `Spot`."""

    def __init__(self) -> None:
        self.types: Types = {}

    def spot(
        self, transcript: Sequence[Utterance], ticket_types: Sequence[str] = ()
    ) -> list[OpenRequest]:
        """Only the latest words: by the time that they are older, a pass has read them."""
        types = among(self.types, ticket_types)
        start = max(0, len(transcript) - _RECENT_UTTERANCES)
        requests: list[OpenRequest] = []
        for position, utterance in enumerate(transcript[start:], start):
            if utterance.role == "agent":
                if not requests and agent_cues(utterance.content).promises:
                    requests.append(OpenRequest(_needs(CALLBACK, types)))
            elif withdraws(utterance.content):
                requests = requests[:-1]
            else:
                slugs = plain_types(utterance.content)
                requests += [OpenRequest(_needs(s, types), frozenset([position])) for s in slugs]
        return requests

    def after_turn(self, call_id: str, language: str, trace: TurnTrace) -> None:
        """A turn in which a question was simply answered is not worth the model's time."""
        if any(action.tool is Tool.OPT_OUT for action in trace.actions):
            honour_opt_out(call_id)
        if opens_ticket(trace):
            store_by_rule(call_id)
            leases.enqueue(EXTRACTION, call_id)
            remember_call(call_id)  # A turn that a hang-up cuts short is recorded after it.
            return
        if trace.outcome in (Outcome.SUPERSEDED, Outcome.DISCONNECTED, Outcome.REMINDER):
            return
        caller = caller_cues(trace.question, language)
        if not caller.only_asks or agent_cues(trace.reply).promises:
            leases.enqueue(EXTRACTION, call_id)

    def after_call(self, call_id: str) -> None:
        honour_opt_out(call_id)
        store_if_in_danger(call_id)
        note_ring_back(call_id)
        leases.enqueue(EXTRACTION, call_id)
        remember_call(call_id)


def _needs(slug: str, types: Types) -> tuple[Kind, ...]:
    known = types.get(slug) or types.get(TicketType.OTHER)
    return known.needs if known else (Kind.PHONE,)
