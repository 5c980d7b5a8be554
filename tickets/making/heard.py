"""A call, as the pass that makes tickets sees it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from agents.dialogue.conversation import CallDetails
from agents.dialogue.facts import Fact, read_facts
from agents.dialogue.outbound.standing import Remark, remarks_in
from agents.dialogue.persona import Persona
from agents.dialogue.wording import WORDING, Wording
from agents.models import Agent
from base.language.questions import is_question
from base.language.text import bare_words, start_and_end
from telemetry.models import Call
from telemetry.trace import Action, Outcome, Tool, TurnTrace, Utterance
from tickets.making.agent_cues import AgentCues, agent_cues
from tickets.making.caller_cues import CallerCues, caller_cues
from tickets.making.lost_turns import lost_turns
from tickets.making.outbound import is_only_an_outcome

_LONGEST_LINE = 6000  # Characters: six minutes of unbroken speech.
_NO_ANSWER = (Outcome.SUPERSEDED, Outcome.DISCONNECTED, Outcome.REMINDER)
# These rules do all that the words ask for.
_RULES_THAT_SETTLE = ("person", "transfer", "is_ai", "goodbye", "chances", "opt_out")
_MOST_MOVED = 4  # Utterances, when Retell revises the transcript.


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
    persona: Persona | None = None  # None if the agent is gone.
    turns: Sequence[TurnTrace] = ()
    direction: str = ""

    @property
    def we_rang(self) -> bool:
        return self.direction == "outbound" or bool(self.persona and self.persona.outbound)

    @cached_property
    def remarks(self) -> list[Remark]:
        return remarks_in(self.transcript, self.language, we_rang=self.we_rang)

    @property
    def wording(self) -> Wording:
        return self.persona.wording if self.persona else WORDING[self.language]

    @property
    def ticket_types(self) -> tuple[str, ...]:
        return self.persona.ticket_types if self.persona else ()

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
            if line.position not in self.dealt_with
        ]

    @cached_property
    def left_behind(self) -> set[Line]:
        """General questions that led to no promise, before the caller came to their request."""
        questions: list[Line] = []
        left: set[Line] = set()
        for line, following in pairwise(self.caller_lines):
            agent, then = self.reply_cues(line), self.cues(following)
            promised = agent.promises or (agent.offers and then.accepts and not then.has_matter)
            if self.cues(line).enquires and not promised:
                questions.append(line)
            if then.stands_alone:
                topic = self.topics[following.position]
                left.update(each for each in questions if self.topics[each.position] == topic)
        return left

    @cached_property
    def dealt_with(self) -> set[int]:
        """The positions of words that a rule answered, and that ask for nothing else."""
        by_rule = {
            line.position
            for line, turn in self._fixed.items()
            if turn.rule in _RULES_THAT_SETTLE and not self.cues(line).besides_person
        }
        # Someone whom we rang had no request in mind, so theirs must be plain, or be promised.
        talk = self.caller_lines if self.we_rang else ()
        chat = {line.position for line in talk if not self._asks_something(line)}
        return by_rule | self._outcomes | chat

    @cached_property
    def transferred(self) -> set[int]:
        """The positions of words that were answered with a transfer."""
        return {
            line.position
            for line, turn in self._fixed.items()
            if any(action.tool == Tool.TRANSFER for action in turn.actions)
        }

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
            invited = self.reply_cues(line).asks_what_else
        return topics

    def topics_of(self, lines: Iterable[Line]) -> set[int]:
        return {self.topics[line.position] for line in lines if line.position in self.topics}

    def cues(self, line: Line) -> CallerCues:
        return caller_cues(line.text, self.language)

    def is_answered_question(self, line: Line) -> bool:
        reply, agent = self.replies[line.position], self.reply_cues(line)
        failed = agent.cannot_answer or bare_words(self.wording.apology) in bare_words(reply)
        answered = bool(reply) and not (failed or agent.promises or agent.offers)
        return self.cues(line).only_asks and answered

    def reply_cues(self, line: Line) -> AgentCues:
        """A rule opens the ticket that its words promise or offer, so those do not count."""
        cues = agent_cues(self.replies[line.position])
        by_rule = line in self._fixed or line.position in self._outcomes
        return replace(cues, promises=False, offers=False) if by_rule else cues

    def speech_at(self, position: int) -> list[Line]:
        """All that the caller said from there on, until the agent answered."""
        speech = []
        for line in (each for each in self.lines if each.position >= position):
            if line.role == "user":
                speech.append(line)
            elif not self.wording.holding_line.startswith(line.text):
                break
        return speech

    def lines_of(self, turn: TurnTrace) -> list[Line]:
        """The words that a turn answered, which may have grown or moved since."""
        question, at = bare_words(turn.question), turn.position
        if at is None or not question:
            return []
        near = (line for line in self.caller_lines if abs(line.position - at) <= _MOST_MOVED)
        starts = [
            line.position
            for line in near
            if question.startswith(words := bare_words(line.text)) or words.startswith(question)
        ]
        return self.speech_at(min(starts, key=lambda start: abs(start - at), default=at))

    def _asks_something(self, line: Line) -> bool:
        agent = self.reply_cues(line)
        unanswered = is_question(line.text) and agent.cannot_answer
        return self.cues(line).presses or agent.promises or agent.offers or unanswered

    @cached_property
    def _outcomes(self) -> set[int]:
        """The positions of an opt-out, a recorded greeting, "call me tomorrow" and the like."""
        remarks = {position: each for each in self.remarks for position in each.positions}
        return {
            line.position
            for line in self.caller_lines
            if is_only_an_outcome(remarks[line.position], self.cues(line))
        }

    @cached_property
    def _fixed(self) -> dict[Line, TurnTrace]:
        """The lines whose last answer came from a rule."""
        answered = (turn for turn in self.turns if turn.outcome not in _NO_ANSWER)
        last = {turn.position: turn for turn in answered}.values()
        fixed = (turn for turn in last if turn.outcome == Outcome.FIXED)
        return {line: turn for turn in fixed for line in self.lines_of(turn)}


def hear(call: Call) -> Heard:
    transcript = [Utterance(*row) for row in call.utterances.values_list("role", "content")]
    turns = _turns_of(call)
    # Retell shows a reply only as it is played, so the last one may not be in the transcript.
    if transcript and turns and (turn := turns[-1]).outcome not in _NO_ANSWER:
        asked = next((each for each in reversed(transcript) if each.role == "user"), None)
        if asked and bare_words(turn.question).endswith(bare_words(asked.content)[-200:]):
            while transcript[-1].role == "agent":
                transcript.pop()
            transcript.append(Utterance("agent", turn.reply))
    number = call.caller_number if CallDetails(caller_number=call.caller_number).has_number else ""
    agent = Agent.objects.filter(slug=call.agent).first()
    persona = agent.persona_of(call.prompt_version) if agent else None
    if persona and persona.language != call.language:  # A call from before agents had versions.
        persona = None
    over = not call.connected
    turns += lost_turns(transcript, call.language, turns) if over else []
    return Heard(call.pk, call.language, number, transcript, over, persona, turns, call.direction)


def _turns_of(call: Call) -> list[TurnTrace]:
    """With only what a pass reads."""
    rows = call.turns.only(
        "call", "response_id", "outcome", "question", "position", "reply", "rule", "actions"
    )
    return [
        TurnTrace(
            row.response_id,
            outcome=Outcome(row.outcome),
            question=row.question,
            position=row.position,
            reply=row.reply,
            rule=row.rule,
            actions=[Action(Tool(each["tool"]), each["arguments"]) for each in row.actions],
        )
        for row in rows
    ]
