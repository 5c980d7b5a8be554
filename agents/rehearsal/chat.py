"""A typed conversation that runs the real turn, and leaves no call and no ticket."""

from contextlib import aclosing
from typing import Any

from asgiref.sync import async_to_sync
from django.contrib.sessions.backends.base import SessionBase

from agents.dialogue.conversation import Compaction, Conversation
from agents.dialogue.dialogue import Dialogue
from agents.dialogue.responder import Responder
from agents.models import Agent
from telemetry.trace import TurnTrace, Utterance

_MOST_TURNS = 100


class Chat:
    def __init__(self, session: SessionBase, agent: Agent) -> None:
        self._session = session
        self._agent = agent
        self._key = f"chat:{agent.pk}"

    @property
    def turns(self) -> list[dict[str, Any]]:
        turns: list[dict[str, Any]] = self._session.get(self._key, [])
        return turns

    def restart(self) -> None:
        self._session.pop(self._key, None)

    def say(self, words: str, responder: Responder) -> None:
        transcript = [Utterance("agent", self._agent.greeting)]
        for turn in self.turns:
            transcript += [Utterance("user", turn["question"]), Utterance("agent", turn["reply"])]
        conversation = Conversation(
            self._agent.persona,
            transcript=[*transcript, Utterance("user", words)],
            compaction=Compaction(sum(turn["messages_cut"] for turn in self.turns)),
        )
        trace = TurnTrace(len(self.turns) + 1)
        # From a view's thread this runs on the server's loop, where the engine lives.
        async_to_sync(_run_turn)(responder, conversation, trace)
        turn = {
            "question": words,
            "reply": trace.reply,
            "messages_cut": trace.messages_cut,
            "first_sentence_ms": trace.first_sentence_ms,
            "passages": [vars(passage) for passage in trace.passages],
        }
        self._session[self._key] = [*self.turns, turn][-_MOST_TURNS:]


async def _run_turn(responder: Responder, conversation: Conversation, trace: TurnTrace) -> None:
    dialogue = Dialogue(responder, conversation)
    async with aclosing(dialogue.reply(trace)) as speeches:
        async for _ in speeches:
            pass
    await dialogue.close()
