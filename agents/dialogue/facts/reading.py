"""Read a call's facts from its transcript."""

from collections.abc import Sequence

from agents.dialogue.facts.types import Fact, Facts, Kind
from telemetry.trace import Utterance


def read_facts(transcript: Sequence[Utterance], language: str) -> Facts:
    for position, utterance in enumerate(transcript):
        if utterance.role == "user" and len(utterance.content.split(maxsplit=4)) > 4:
            return Facts((Fact(Kind.PROBLEM, utterance.content.strip(), position, 1, False),))
    return Facts()
