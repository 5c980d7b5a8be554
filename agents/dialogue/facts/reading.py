"""Read a call's facts from its transcript."""

from collections.abc import Iterable, Sequence
from itertools import chain

from agents.dialogue.facts.agent import agent_words
from agents.dialogue.facts.caller import caller_words
from agents.dialogue.facts.fact import Facts
from agents.dialogue.facts.listener import Listener
from agents.dialogue.facts.speech import clipped
from telemetry.trace import Utterance

# This runs on the event loop, so an endless transcript must not cost an endless time.
_END_UTTERANCES = 200


def read_facts(transcript: Sequence[Utterance], language: str) -> Facts:
    """A pure function of the transcript, because Retell may revise any part of it."""
    listener = Listener(language, agent_words("", language))
    agent_said = ""
    for position in _positions(len(transcript)):
        utterance = transcript[position]
        if utterance.role == "agent":
            agent_said = clipped(f"{agent_said} {clipped(utterance.content)}")
        elif utterance.role == "user":
            if agent_said:
                listener.hear_agent(agent_words(agent_said, language))
                agent_said = ""
            words = caller_words(clipped(utterance.content), language)
            listener.hear_caller(words, utterance.content, position)
    return listener.ledger.facts()


def _positions(length: int) -> Iterable[int]:
    if length <= 2 * _END_UTTERANCES:
        return range(length)
    return chain(range(_END_UTTERANCES), range(length - _END_UTTERANCES, length))
