"""A call, as the pass that makes tickets sees it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from agents.dialogue.conversation import CallDetails
from agents.dialogue.facts import Fact, read_facts
from agents.dialogue.wording import WORDING, Wording
from base.language.text import bare_words, start_and_end
from telemetry.models import Call
from telemetry.trace import Outcome, Utterance
from tickets.making.agent_cues import agent_cues
from tickets.making.caller_cues import CallerCues, caller_cues

_LONGEST_LINE = 6000  # Characters: six minutes of unbroken speech.
_COMPLETED = (Outcome.SPOKEN, Outcome.HOLDING_LINE, Outcome.FALLBACK, Outcome.APOLOGY)


@dataclass(frozen=True, order=True)
class Line:
    """An utterance and its place in the transcript."""

    position: int
    role: str
    text: str


@dataclass(frozen=True)
class Heard:
    call_id: str
    language: str
    caller_number: str  # Empty if it was withheld.
    transcript: Sequence[Utterance]
    over: bool = True

    @property
    def wording(self) -> Wording:
        return WORDING[self.language]

    @cached_property
    def lines(self) -> list[Line]:
        return [
            Line(position, each.role, start_and_end(each.content, _LONGEST_LINE))
            for position, each in enumerate(self.transcript)
            if each.role in ("user", "agent") and each.content.strip()
        ]

    @cached_property
    def caller_lines(self) -> list[Line]:
        return [line for line in self.lines if line.role == "user"]

    @cached_property
    def facts(self) -> Sequence[Fact]:
        return read_facts(self.transcript, self.language).items

    @cached_property
    def replies(self) -> dict[int, str]:
        """By the position of each of the caller's lines, what the agent answered."""
        holding_line = self.wording.holding_line
        replies, reply, last_role = {}, "", "agent"
        for line in reversed(self.lines):
            if line.role == "user":
                replies[line.position] = reply
            else:
                said = "" if holding_line.startswith(line.text) else line.text
                said = said.replace(holding_line, "")
                reply = (said if last_role == "user" else f"{said} {reply}").strip()
            last_role = line.role
        return replies

    @cached_property
    def unsettled(self) -> list[Line]:
        """The caller's lines that may ask something of staff."""
        return [
            line
            for line in self.caller_lines
            if self.cues(line).has_matter and not self.is_answered_question(line)
        ]

    @cached_property
    def topics(self) -> dict[int, int]:
        """By each of the caller's positions, a number that rises when the subject is changed."""
        topics, topic, invited = {}, 0, False
        for line in self.caller_lines:
            cues = self.cues(line)
            invited = invited and not cues.joins_earlier
            changed = invited or (cues.changes_subject and not cues.two_matters)
            topic += cues.has_matter and changed
            topics[line.position] = topic
            invited = agent_cues(self.replies[line.position]).asks_what_else
        return topics

    def topics_of(self, lines: Iterable[Line]) -> set[int]:
        return {self.topics[line.position] for line in lines if line.position in self.topics}

    def cues(self, line: Line) -> CallerCues:
        return caller_cues(line.text, self.language)

    def is_answered_question(self, line: Line) -> bool:
        reply = self.replies[line.position]
        agent = agent_cues(reply)
        answered = bool(reply) and not (agent.cannot_answer or agent.promises or agent.offers)
        return self.cues(line).only_asks and answered


def hear(call: Call) -> Heard:
    transcript = [Utterance(*row) for row in call.utterances.values_list("role", "content")]
    # Retell shows a reply only as it is played, so the last one may not be in the transcript.
    if transcript and (turn := call.turns.last()) and turn.outcome in _COMPLETED:
        asked = next((each for each in reversed(transcript) if each.role == "user"), None)
        if asked and bare_words(turn.question).endswith(bare_words(asked.content)[-200:]):
            while transcript[-1].role == "agent":
                transcript.pop()
            transcript.append(Utterance("agent", turn.reply))
    number = call.caller_number if CallDetails(caller_number=call.caller_number).has_number else ""
    return Heard(call.pk, call.language, number, transcript, over=not call.connected)
