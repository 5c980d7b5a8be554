"""Build a turn's prompt, from stable to changing, so that the engine's cache covers its start."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from agents.dialogue.budget import Budget, clip
from agents.dialogue.conversation import Conversation, Persona
from agents.engines.interface import Message, TokenCounter
from base.language.text import one_line
from telemetry.trace import Passage

# A chat template's role markers, and the date and labels around the caller's words.
_TOKENS_AROUND_A_MESSAGE = 8
_TOKENS_OF_LABELS = 100


@dataclass(frozen=True)
class Prompt:
    messages: list[Message]
    passages: list[Passage]
    messages_cut: int


def system_text(persona: Persona) -> str:
    return f"{persona.prompt.strip()}\n\n{persona.wording.rules}"


@dataclass(frozen=True)
class PromptBuilder:
    """Counts tokens, so call it off the event loop."""

    budget: Budget
    tokens: TokenCounter

    def build(self, conversation: Conversation, found: Sequence[Passage], today: date) -> Prompt:
        history = _spoken_messages(conversation)
        question = history.pop().content if history and history[-1].role == "user" else ""
        question = self._clip_speech(question)
        passages = self._fit_passages(found)
        cut = self._choose_cut(conversation, history)
        while True:
            messages = _join_neighbours(
                [
                    *self._opening(conversation, was_cut=cut > 0),
                    *(Message(old.role, self._clip_speech(old.content)) for old in history[cut:]),
                    Message("user", _last_message(conversation.persona, question, passages, today)),
                ],
                "\n",
            )
            if self.tokens.count_messages(messages) <= self.budget.prompt:
                return Prompt(messages, passages, cut)
            # The chat template costs more than was allowed for.
            if cut < len(history):
                cut = (cut + len(history) + 1) // 2
            elif passages:
                passages.pop()
            else:
                raise ValueError("The model's context is too small for the agent's prompt.")

    def _opening(self, conversation: Conversation, *, was_cut: bool) -> list[Message]:
        """The call's details stand as a first user message, which strict templates require."""
        wording, details = conversation.persona.wording, conversation.details
        lines = [wording.outbound_call if details.direction == "outbound" else wording.inbound_call]
        if variables := "; ".join(f"{name}: {value}" for name, value in details.variables.items()):
            lines.append(f"({self._clip_speech(variables)})")
        if was_cut:
            lines.append(wording.earlier_turns_cut)
        system = clip(system_text(conversation.persona), self.budget.system, self.tokens)
        return [Message("system", system), Message("user", "\n".join(lines))]

    def _choose_cut(self, conversation: Conversation, history: Sequence[Message]) -> int:
        """Keep the last cut while the rest fits. Else cut half the room: a cut costs the cache."""
        room = (
            self.budget.prompt
            - self.tokens.count_messages(self._opening(conversation, was_cut=True))
            - self.budget.passages
            - self.budget.message
            - _TOKENS_OF_LABELS
        )
        cut = min(conversation.messages_cut, len(history))
        used, deeper_cut = 0, len(history)
        for position in reversed(range(cut, len(history))):
            text = self._clip_speech(history[position].content)
            used += self.tokens.count_text(text) + _TOKENS_AROUND_A_MESSAGE
            if used > room:
                return deeper_cut
            if used <= room / 2:
                deeper_cut = position
        return cut

    def _fit_passages(self, found: Sequence[Passage]) -> list[Passage]:
        kept: list[Passage] = []
        room = self.budget.passages
        for passage in found:
            # Half a passage misleads, so only the best one is ever clipped.
            text = passage.text if kept else clip(passage.text, room, self.tokens)
            room -= self.tokens.count_text(text)
            if room < 0:
                break
            kept.append(Passage(text, passage.document))
        return kept

    def _clip_speech(self, text: str) -> str:
        # On one line, nothing that a caller says can pass for a label or a new speaker.
        return one_line(clip(text, self.budget.message, self.tokens))


def _spoken_messages(conversation: Conversation) -> list[Message]:
    messages = []
    for utterance in conversation.transcript:
        if utterance.role == "user":
            messages.append(Message("user", utterance.content.strip()))
        elif utterance.role == "agent":
            # Left in, the holding line is imitated by the model.
            text = utterance.content.replace(conversation.persona.wording.holding_line, "")
            messages.append(Message("assistant", text.strip()))
    return _join_neighbours((message for message in messages if message.content), " ")


def _join_neighbours(messages: Iterable[Message], separator: str) -> list[Message]:
    return [
        Message(role, separator.join(message.content for message in same_role))
        for role, same_role in groupby(messages, key=lambda message: message.role)
    ]


def _last_message(persona: Persona, question: str, passages: Sequence[Passage], today: date) -> str:
    wording = persona.wording
    return "\n".join(
        [
            wording.today.format(weekday=wording.weekdays.split()[today.weekday()], date=today),
            wording.documents if passages else wording.no_documents,
            *(f"- {one_line(passage.text)}" for passage in passages),
            f"{wording.caller_says} {question}" if question else wording.nothing_said,
        ]
    )
