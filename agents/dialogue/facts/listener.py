"""Apply each of the caller's utterances to the facts, in the light of the agent's last words."""

from collections.abc import Sequence

from agents.dialogue.facts.addresses import with_domain
from agents.dialogue.facts.agent import AgentWords
from agents.dialogue.facts.answers import LONGEST_ANSWER, bare_answer
from agents.dialogue.facts.caller import CallerWords
from agents.dialogue.facts.documents import with_ending
from agents.dialogue.facts.ledger import SEVERAL, Entry, Ledger, comparable
from agents.dialogue.facts.people import PEOPLE, People
from agents.dialogue.facts.read_back import READ_BACK
from agents.dialogue.facts.requests import enquires, raises_matter
from agents.dialogue.facts.spelling import Spelling
from base.language.phones import starts_phone, whole_phone
from base.language.values.figures import on_day
from base.language.values.kinds import Kind
from base.language.values.mentions import Mention, Stance

# How far back, in utterances, a lone "perdón, 150" can reach.
_RECENT = 4


class Listener:
    def __init__(self, language: str, agent: AgentWords) -> None:
        self.ledger = Ledger()
        self.people = People(self.ledger)
        self._language = language
        self._agent = agent
        self._answered = False
        self._position = 0
        self._read_back: list[Entry] = []
        self._phone_so_far = ""
        self._spelling = Spelling(language)

    def hear_agent(self, words: AgentWords) -> None:
        self._agent, self._answered = words, False

    def hear_caller(self, words: CallerWords, content: str, position: int) -> None:
        if words.silent:
            return
        self._position = position
        self._settle_read_back(words)
        self._follow_dictation(words)
        if words.swap:
            self.people.swap(*words.swap, position)
        asked = () if self._answered else self._agent.asks_for
        spelled = self._spelling.hear(content, words, asked)
        for mentions in words.mentions:
            if not spelled or mentions[0].kind is not spelled[0]:
                self._take(self.people.whose(mentions, self._answering), words)
        if spelled:
            self._state(*spelled, self.ledger.latest(spelled[0]))
        answers = len(asked) == 1 and self._take_bare_answer(asked[0], content, words)
        self.people.settle(words, self._answering, position)
        if words.corrects and all(entry.corrected_at != position for entry in self.ledger.all()):
            self.ledger.other_corrections.append(position)
        if words.states_problem and not (spelled or answers):
            self._take_reason(content.strip())
        self._answered = True

    @property
    def _answering(self) -> AgentWords | None:
        return None if self._answered else self._agent

    def _take_reason(self, said: str) -> None:
        """The first, except that a question gives way to a complaint or a request."""
        held = self.ledger.latest(Kind.PROBLEM)
        if held is None or (enquires(held.value) and raises_matter(said)):
            self.ledger.entries[Kind.PROBLEM] = [Entry(Kind.PROBLEM, said, self._position)]

    def _settle_read_back(self, words: CallerWords) -> None:
        checks = self._agent.checks
        agrees = words.agrees or (checks and words.assents)
        if not self._answered:
            matters = agrees or words.objects or words.denies or words.mentions
            self._read_back = list(filter(self._is_read_back, self.ledger.all())) if matters else []
        for entry in self._read_back:
            if words.objects or words.denies:
                entry.confirmed = False
                # Of two values that were read together, a "no" does not say which.
                alone = len(self._read_back) == 1 and entry.kind in READ_BACK
                entry.denied |= alone and checks and words.denies and not self._answered
            elif agrees and not self._answered:
                entry.confirmed, entry.denied = True, False

    def _is_read_back(self, entry: Entry) -> bool:
        agent = self._agent
        if entry.kind not in PEOPLE:
            values = agent.read_back.get(entry.kind)
            return values is not None and any(map(entry.matches, values))
        name = comparable(entry.value)
        # A first name alone is usually the agent being polite.
        return f" {name} " in f" {agent.read_back_text} " and (
            " " in name
            or agent.checks
            or entry.kind in agent.asks_for
            or agent.read_back_text == name
        )

    def _follow_dictation(self, words: CallerWords) -> None:
        """Join a phone number that comes in pieces."""
        so_far, self._phone_so_far = self._phone_so_far, ""
        piece = words.closing_digits if words.only_digits else words.opening_digits
        if so_far and piece and (number := whole_phone(so_far + piece)):
            self._state(Kind.PHONE, number, self.ledger.latest(Kind.PHONE))
        elif so_far and piece and starts_phone(so_far + piece):
            self._phone_so_far = so_far + piece
        elif words.closing_digits and starts_phone(words.closing_digits):
            disputed = any(entry.kind is Kind.PHONE for entry in self._read_back)
            if so_far or disputed or words.about_phone or Kind.PHONE in self._agent.asks_for:
                self._phone_so_far = words.closing_digits

    def _take_bare_answer(self, kind: Kind, content: str, words: CallerWords) -> bool:
        if len(content) > LONGEST_ANSWER or any(
            each.kind is kind and (kind is Kind.COURSE or not each.partial)
            for mentions in words.mentions
            for each in mentions
        ):
            return False
        latest = self.ledger.latest(kind)
        if latest and latest.position == self._position:
            return False
        if value := bare_answer(kind, content, self._language):
            self._state(kind, value, None if kind in SEVERAL else latest)
        return bool(value)

    def _take(self, mentions: Sequence[Mention], words: CallerWords) -> None:
        kind = mentions[0].kind
        if kind is Kind.PHONE and self._agent.asks_for_other_number and not words.about_phone:
            return
        if kind is Kind.ID_NUMBER and words.about_phone and kind not in words.speaks_of:
            mentions = [each for each in mentions if not each.partial]
        read_back = [entry for entry in self._read_back if entry.kind is kind]
        denied = [entry for each in mentions if (entry := self._denied_by(each, read_back))]
        asserted = [each for each in mentions if each.stance is Stance.ASSERTED]
        # "No al 612 345 678" answers "Shall we call you on this number?".
        offered = kind is Kind.PHONE and kind in self._agent.asks_for
        if not asserted and (denied or read_back or offered):
            asserted = [
                each
                for each in mentions
                if each.stance is Stance.UNCLEAR
                and not self._denied_by(each, read_back)
                and each.value not in self._agent.read_back.get(kind, ())
            ]
        if kind is Kind.COURSE and _is_a_choice(asserted):
            asserted = []
        for entry in denied:
            entry.withdraw(self._position)
        for mention in asserted:
            target = self._corrected_by(mention, read_back)
            value = self._completed(mention, target, words) if mention.partial else mention.value
            if value:
                self._state(kind, value, target if kind in SEVERAL else self.ledger.latest(kind))

    def _denied_by(self, mention: Mention, read_back: Sequence[Entry]) -> Entry | None:
        if mention.stance is Stance.ASSERTED:
            return None
        if not mention.partial or mention.kind not in (Kind.DATE, Kind.PHONE):
            return self.ledger.find(mention.kind, mention.value)
        if mention.kind is Kind.PHONE:
            return next((each for each in read_back if each.value.endswith(mention.value)), None)
        dates = self.ledger.entries[Kind.DATE]
        return next((each for each in dates if each.value.startswith(f"{mention.value} ")), None)

    def _corrected_by(self, mention: Mention, read_back: Sequence[Entry]) -> Entry | None:
        """The entry that the caller means to correct, if the words show that they mean to."""
        for entry in self.ledger.entries[mention.kind]:
            if entry.withdrawn and self._position - (entry.corrected_at or 0) <= _RECENT:
                return entry
        latest = self.ledger.latest(mention.kind)
        if latest is None or not (mention.corrects or mention.follows_no):
            return None
        if read_back and latest.position < self._position:
            return read_back[-1]
        recent = self._position - latest.position <= _RECENT
        if mention.corrects:
            return latest if recent or not mention.partial else None
        return latest if recent and not self._agent.asks else None

    def _completed(self, mention: Mention, target: Entry | None, words: CallerWords) -> str | None:
        """What a partial mention stands for here, if anything."""
        asked = mention.kind in self._agent.asks_for and not self._answered
        latest = self.ledger.latest(mention.kind)
        match mention.kind:
            case Kind.DATE:
                return on_day(target.value, mention.value, self._language) if target else None
            case Kind.PHONE:
                if latest and (
                    target
                    or words.about_phone
                    or latest in self._read_back
                    or self._position - latest.position <= 2
                ):
                    return whole_phone(latest.value[: -len(mention.value)] + mention.value)
                return None
            case Kind.EMAIL:
                meant = latest and (target or (words.objects and latest in self._read_back))
                return with_domain(latest.value, mention.value) if latest and meant else None
            case Kind.ID_NUMBER if mention.value.startswith("…"):
                return self._completed_id_number(mention.value, words)
            case Kind.NAME | Kind.STUDENT:
                return self.people.completed(mention, self._answering, target is not None)
            case _:
                return mention.value if asked or target else None

    def _completed_id_number(self, ending: str, words: CallerWords) -> str | None:
        latest = self.ledger.latest(Kind.ID_NUMBER)
        if latest is None:
            return None
        if Kind.ID_NUMBER not in words.speaks_of and latest not in self._read_back:
            # An ending belongs to the last thing that was dictated.
            later = (each.position >= latest.position for each in self.ledger.entries[Kind.PHONE])
            reach = 2 if ending[-1].isalpha() else 0
            if self._position - latest.position > reach or (not reach and any(later)):
                return None
        return with_ending(latest.value, ending)

    def _state(self, kind: Kind, value: str, target: Entry | None) -> None:
        if same := self.ledger.find(kind, value):
            same.denied = False
            if same.withdrawn:
                same.correct(value, self._position)
            elif len(value) > len(same.value):
                same.revise(value, self._position)
            elif target and target is not same:
                target.withdraw(self._position)
        elif target:
            target.correct(value, self._position)
        else:
            self.ledger.add(kind, value, self._position)


def _is_a_choice(courses: Sequence[Mention]) -> bool:
    """Someone who asks about "cocina o enfermería" has not named their course."""
    named = {course.value for course in courses if not course.partial}
    return len(named) > 1 and not courses[-1].corrects
