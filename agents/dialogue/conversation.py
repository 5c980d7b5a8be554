"""What is known about one call or chat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from agents.dialogue.wording import WORDING, Wording
from telemetry.trace import Utterance


@dataclass(frozen=True)
class Persona:
    """An agent as it was when the call began."""

    slug: str
    name: str
    language: str
    prompt: str
    greeting: str

    @property
    def wording(self) -> Wording:
        return WORDING[self.language]


@dataclass(frozen=True)
class CallDetails:
    direction: str = ""
    caller_number: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)
    simulated: bool = False


@dataclass
class Conversation:
    persona: Persona
    details: CallDetails = field(default_factory=CallDetails)
    transcript: Sequence[Utterance] = ()
    # How many of the oldest messages no longer fit in the prompt.
    messages_cut: int = 0

    @property
    def question(self) -> str:
        """What the caller has said since the agent last spoke."""
        words: list[str] = []
        for utterance in reversed(self.transcript):
            if utterance.role == "agent":
                break
            if utterance.role == "user":
                words.append(utterance.content.strip())
        return " ".join(reversed(words))
