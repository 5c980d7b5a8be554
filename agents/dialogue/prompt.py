"""Build a turn's prompt, from stable to changing, so that the engine's cache covers its start."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

from agents.dialogue.budget import Budget, clip
from agents.dialogue.conversation import Compaction, Conversation, Spoken
from agents.dialogue.facts import Facts, Kind, read_facts
from agents.dialogue.guard import Sources
from agents.dialogue.persona import Persona
from agents.dialogue.steps import Step, current_step
from agents.dialogue.variables import as_references
from agents.dialogue.wording import Wording
from agents.engines.interface import Message, TokenCounter
from base.language.text import bare_words, one_line
from telemetry.trace import Passage

_TOKENS_AROUND_A_MESSAGE = 6
# A cut costs the engine's cache, so it goes deep enough to be rare.
_SHARE_KEPT_BY_A_CUT = 0.3


@dataclass(frozen=True)
class Prompt:
    messages: list[Message]
    passages: list[Passage]
    compaction: Compaction
    question: str  # The caller's words, with which the last message ends.
    clipped: bool = False  # Those words, or the agent's instructions, lost their middle.
    step: str = ""
    tokens_by_section: dict[str, int] = field(default_factory=dict)
    sources: Sources | None = None  # What the guard holds its answer to.

    @property
    def settled(self) -> list[Message]:
        return self.messages[:-1]

    @property
    def before_question(self) -> tuple[list[Message], str]:
        return self.settled, self.messages[-1].content.removesuffix(self.question)

    def continues(self, earlier: "Prompt") -> bool:
        """Whether all that an earlier turn had heard still stands."""
        count = len(earlier.settled)
        if self.settled[:count] != earlier.settled:
            return False
        return all(
            bare_words(earlier.question) in bare_words(answered.content)
            for answered in self.settled[count : count + 1]
        )

    def asks_the_same_as(self, other: "Prompt") -> bool:
        """Equal, the case and punctuation of the caller's words aside."""
        same_words = bare_words(self.question) == bare_words(other.question)
        return same_words and self.before_question == other.before_question


def system_text(persona: Persona) -> str:
    instructions = as_references(persona.prompt.strip(), persona.wording.todays_date)
    return f"{instructions}\n\n{persona.wording.rules}"


@dataclass(frozen=True)
class PromptBuilder:
    """Counts tokens, so call it off the event loop."""

    budget: Budget
    tokens: TokenCounter

    def build(self, conversation: Conversation, found: Sequence[Passage], today: date) -> Prompt:
        history, heard = conversation.history_and_question()
        question, system = self._speech(heard), self._system(conversation.persona)
        clipped = question != one_line(heard) or system != system_text(conversation.persona)
        passages = self._fit_passages(found)
        cut, step = self.cut_needed(conversation, history), _step_of(conversation)
        while True:
            compaction = replace(conversation.compaction, messages_cut=cut)
            opening = self._opening(conversation, history, compaction)
            context = self._turn_context(conversation, passages, step, today)
            last = "\n".join(filter(None, context.values())) + "\n\n"
            messages = _join_neighbours(
                [
                    Message("system", system),
                    Message("user", opening),
                    *(Message(old.role, self._speech(old.text)) for old in history[cut:]),
                    Message("user", last + (question or conversation.persona.wording.nothing_said)),
                ]
            )
            if (total := self.tokens.count_messages(messages)) <= self.budget.prompt:
                texts = {"instructions": system, "details": opening, **context, "words": question}
                used = {name: self.tokens.count_text(text) for name, text in texts.items() if text}
                # The template's own tokens go with the messages that they wrap.
                used["history"] = max(0, total - sum(used.values()))
                used["free"] = self.budget.prompt - total
                return Prompt(messages, passages, compaction, question, clipped, step or "", used)
            # Every part is full, or the chat template costs more than was allowed for.
            if cut < len(history):
                cut = (cut + len(history) + 1) // 2
            elif passages:
                passages.pop()
            else:
                raise ValueError("The model's context is too small for the agent's prompt.")

    def cut_needed(
        self, conversation: Conversation, history: Sequence[Spoken], *, fullness: float = 1
    ) -> int:
        """The present cut while the history is within that share of its budget; else a new one."""
        compaction = conversation.compaction
        cut = min(compaction.messages_cut, len(history))
        room = self.budget.history * fullness - self.tokens.count_text(compaction.summary)
        used, deeper_cut = 0, len(history)
        for position in reversed(range(cut, len(history))):
            text = self._speech(history[position].text)
            used += self.tokens.count_text(text) + _TOKENS_AROUND_A_MESSAGE
            if used > room:
                return deeper_cut
            if used <= self.budget.history * _SHARE_KEPT_BY_A_CUT:
                deeper_cut = position
        return cut

    def passages_fit(self, passages: Sequence[Passage]) -> bool:
        return len(self._fit_passages(passages)) == len(passages)

    def _system(self, persona: Persona) -> str:
        """A prompt is checked when it is saved, but the model and its tokenizer can change."""
        text = system_text(persona)
        return clip(text, self.budget.system + self.budget.message, self.tokens)

    def _opening(
        self, conversation: Conversation, history: Sequence[Spoken], compaction: Compaction
    ) -> str:
        """The call's details stand as a first user message, which strict templates require."""
        wording, details = conversation.persona.wording, conversation.details
        lines = [wording.outbound_call if details.direction == "outbound" else wording.inbound_call]
        declared = conversation.persona.values_of(details.variables)
        # The declared ones go first, since the middle of a long list is cut.
        values = {**declared, **details.variables, **declared}
        if variables := "; ".join(f"{name}: {value}" for name, value in values.items() if value):
            lines.append(f"({one_line(clip(variables, self.budget.call_details, self.tokens))})")
        if cut := compaction.messages_cut:
            lines.append(wording.earlier_turns_cut)
            kept = self._words_to_keep(conversation, history, cut)
            lines += [wording.said_earlier.format(words=words) for words in kept]
            if compaction.summary:
                lines.append(wording.summary.format(summary=compaction.summary))
        return "\n".join(lines)

    def _words_to_keep(
        self, conversation: Conversation, history: Sequence[Spoken], cut: int
    ) -> list[str]:
        """The reason for calling and the latest corrections, word for word.

        Only the part that was cut is read, so that later words cannot change the prefix.
        """
        end = history[cut].position if cut < len(history) else history[-1].position + 1
        facts = read_facts(conversation.transcript[:end], conversation.persona.language)
        starts = [spoken.position for spoken in history]
        problem = [fact.position for fact in facts.items if fact.kind is Kind.PROBLEM]
        kept: dict[int, str] = {}
        room = self.budget.facts
        # Retell may cut a sentence into several utterances, so each brings its whole message.
        indexes = (bisect(starts, at) - 1 for at in [*problem, *reversed(facts.corrections)])
        for index in dict.fromkeys(indexes):
            words = self._speech(history[index].text)
            room -= self.tokens.count_text(words)
            if room < 0 and len(kept) >= 2:
                break
            kept[index] = words
        return [kept[index] for index in sorted(kept)]

    def _turn_context(
        self, call: Conversation, passages: Sequence[Passage], step: Step | None, today: date
    ) -> dict[str, str]:
        """Facts and step follow the passages: they change with the last words, and are short."""
        wording, budget, memory = call.persona.wording, self.budget, call.remembered
        documents = [
            wording.documents if passages else wording.no_documents,
            *(f"- {one_line(passage.text)}" for passage in passages),
        ]
        instructions = as_references(call.persona.steps[step], wording.todays_date) if step else ""
        return {
            "date": wording.today.format(
                weekday=wording.weekdays.split()[today.weekday()], date=today
            ),
            "memory": clip(memory.told(wording) if memory else "", budget.memory, self.tokens),
            "passages": "\n".join(documents),
            "facts": clip(_facts_line(call.facts, wording), budget.facts // 2, self.tokens),
            "step": instructions
            and wording.step.format(instructions=clip(instructions, budget.system, self.tokens)),
        }

    def _fit_passages(self, found: Sequence[Passage]) -> list[Passage]:
        kept: list[Passage] = []
        room = self.budget.passages
        for passage in found:
            # Half a passage misleads, so only a first one is ever clipped.
            text = passage.text if kept else clip(passage.text, room, self.tokens)
            room -= self.tokens.count_text(text)
            if room < 0:
                break
            kept.append(Passage(text, passage.document))
        return kept

    def _speech(self, text: str) -> str:
        # On one line, nothing that a caller says can pass for a label or a new speaker.
        return one_line(clip(text, self.budget.message, self.tokens))


def _step_of(call: Conversation) -> Step | None:
    if not (written := [step for step, text in call.persona.steps.items() if text.strip()]):
        return None
    turns = len(call.earlier_questions) + 1
    return current_step(written, call.facts, caller_turns=turns, winds_up=call.cues.winds_up)


def _facts_line(facts: Facts, wording: Wording) -> str:
    listed = "; ".join(
        f"{wording.fact_labels[fact.kind]} "
        + (wording.confirmed.format(value=fact.value) if fact.confirmed else fact.value)
        for fact in facts.items
        # The problem is in the history, or kept when that is cut.
        if fact.kind is not Kind.PROBLEM and not fact.denied
    )
    return wording.facts.format(facts=one_line(listed)) if listed else ""


def _join_neighbours(messages: Iterable[Message]) -> list[Message]:
    return [
        Message(role, "\n".join(message.content for message in same_role))
        for role, same_role in groupby(messages, key=lambda message: message.role)
    ]
