"""A stored call, read as the dialogue read it."""

from dataclasses import dataclass
from functools import cached_property

from agents.dialogue.outbound.signs import Sign
from agents.dialogue.outbound.standing import Remark, Standing, remarks_in, standing_of
from agents.models import Agent
from telemetry.models import Call
from telemetry.trace import Tool, Utterance

Evidence = list[dict[str, str | int]]


@dataclass(frozen=True)
class StoredCall:
    call: Call
    we_rang: bool

    @classmethod
    def of(cls, call: Call) -> "StoredCall":
        agent = Agent.objects.filter(slug=call.agent).first()
        # By the version that took the call: the agent's own fields are only its draft.
        rings_people = agent is not None and agent.persona_of(call.prompt_version).outbound
        return cls(call, we_rang=call.direction == "outbound" or rings_people)

    @cached_property
    def transcript(self) -> list[Utterance]:
        return [Utterance(*row) for row in self.call.utterances.values_list("role", "content")]

    @cached_property
    def remarks(self) -> list[Remark]:
        return remarks_in(self.transcript, self.call.language, we_rang=self.we_rang)

    @cached_property
    def standing(self) -> Standing:
        return standing_of(self.remarks)

    @cached_property
    def opt_out(self) -> Evidence:
        """Empty if there was none. One that the agent acted on stands, though Retell revises it."""
        if self.standing.sign is Sign.OPT_OUT:
            return self.evidence(self.standing.positions)
        for position, words, actions in self.call.turns.values_list(
            "position", "question", "actions"
        ):
            if any(action["tool"] == Tool.OPT_OUT for action in actions):
                return [{"position": position or 0, "text": words}]
        return []

    def evidence(self, positions: list[int]) -> Evidence:
        return [{"position": at, "text": self.transcript[at].content.strip()} for at in positions]
