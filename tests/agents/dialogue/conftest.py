from contextlib import aclosing

import pytest

from agents.dialogue import ahead
from agents.dialogue.conversation import Conversation
from agents.dialogue.dialogue import Dialogue
from telemetry.trace import TurnTrace, Utterance


class Phone:
    """Changes a dialogue's transcript as Retell would."""

    def __init__(self, dialogue):
        self.dialogue = dialogue
        self.transcript = [Utterance("agent", "Hola.")]

    def hear(self, role, words):
        if self.transcript[-1].role == role:
            self.transcript.pop()
        self.transcript.append(Utterance(role, words))
        self.dialogue.update(transcript=tuple(self.transcript))

    async def ask(self, words):
        self.hear("user", words)
        trace = TurnTrace(1)
        async with aclosing(self.dialogue.reply(trace)) as speeches:
            async for _ in speeches:
                pass
        self.hear("agent", trace.reply)
        return trace


@pytest.fixture
def script(scripted):
    return scripted.script


@pytest.fixture
async def dial(responder, persona, monkeypatch):
    monkeypatch.setattr(ahead, "DEBOUNCE_S", 0)
    monkeypatch.setattr(ahead, "DRAFT_AFTER_S", 0)
    phones = []

    def dial():
        phones.append(Phone(Dialogue(responder, Conversation(persona))))
        return phones[-1]

    yield dial
    for phone in phones:
        await phone.dialogue.close()


@pytest.fixture
def phone(dial):
    return dial()
