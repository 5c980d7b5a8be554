"""Take a request's details and read them back, in fixed words, so that it needs no model."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.dialogue.conversation import Conversation
from agents.dialogue.facts import Fact, Kind
from agents.dialogue.facts.agent import agent_words
from agents.dialogue.facts.caller import caller_words
from agents.dialogue.facts.read_back import spoken_form
from agents.dialogue.outbound.lead import known_details
from base.language.questions import asks_anything_else, is_question, says_no
from base.language.text import folded, start_and_end
from telemetry.trace import Action, Tool, Utterance

MOST_ASKS = 2
_LONGEST_SPEECH = 1600  # As the facts read it, so that both share one cache.
_MOST_WAITS = 2
_MOST_WORDS_IN_AN_ANSWER = 25  # A phone number takes up to 15.
_ANY_REQUEST = (Kind.NAME, Kind.PHONE)
COMPLAINT = re.compile(r"reclama|queja|complain")


@dataclass(frozen=True)
class OpenRequest:
    needs: tuple[Kind, ...]
    positions: frozenset[int] = frozenset()  # Of the caller's utterances that make it.
    reference: str = ""  # Only once its ticket is stored.


# Finds plain requests in a transcript, at once and with no model, among an agent's ticket types.
Spot = Callable[[Sequence[Utterance], Sequence[str]], list[OpenRequest]]


class Intake:
    def __init__(self, spot: Spot) -> None:
        self.stored: Sequence[OpenRequest] = ()
        self._spot = spot
        self._opened: dict[str, OpenRequest] = {}
        # Where in the history each ask or reference was sent. The transcript may not show it, and
        # a sentence that is answered three times as it grows must not count three times.
        self._sent: dict[str, set[int]] = defaultdict(set)
        self._asks_sent: set[str] = set()
        self._waited: set[int] = set()

    def open(self, reason: str, position: int, needs: tuple[Kind, ...]) -> Action:
        """A request that a rule makes. Asking for it again gives the same action."""
        request = self._opened.setdefault(reason, OpenRequest(needs, frozenset([position])))
        return Action(Tool.OPEN_TICKET, {"reason": reason, "position": min(request.positions)})

    def last_words(
        self, call: Conversation, reply: str, *, failed: bool, unsure: bool, offer: str = ""
    ) -> str:
        """What follows the model's `reply`: a reference, a question, an apology, or nothing.

        It is `unsure` if the guard has replaced a sentence. A rule's `offer` is the only question.
        """
        wording, language = call.persona.wording, call.persona.language
        question = start_and_end(call.question, _LONGEST_SPEECH)
        requests = self._requests(call, reply)
        states = failed and not is_question(question)
        has_matter = states and caller_words(question, language).states_problem
        # Asking them to repeat it once more would get nowhere.
        if has_matter and wording.apology in call.last_reply:
            requests.append(OpenRequest(_ANY_REQUEST, frozenset([call.position])))
        ask = offer or self._question_after(call, requests, reply, unsure)
        follow_up = list(filter(None, [*self.references(call), ask]))
        if not failed:
            return " ".join(follow_up)
        if states and _made_now(requests, call):
            return " ".join([wording.cannot_answer, wording.noted, *follow_up])
        if states and requests and (not has_matter or _asked_for(call.last_reply, language)):
            return " ".join([wording.noted, *follow_up])
        return " ".join([wording.cannot_answer, *follow_up]) if follow_up else wording.apology

    def next_question(self, call: Conversation) -> str:
        """A detail to read back, else one to ask for, else nothing."""
        return self._read_back(call) or self._next_ask(call, self._requests(call, ""), "")

    def references(self, call: Conversation) -> list[str]:
        """A line for each stored ticket that the caller has not heard of."""
        return [
            call.persona.wording.reference.format(reference=reference)
            for reference in filter(None, (request.reference for request in self.stored))
            # One that the caller spoke over is worth a second try.
            if not call.ever_said(reference) and self._may_send(reference, call, MOST_ASKS)
        ]

    def is_our_question(self, sentence: str) -> bool:
        return sentence in self._asks_sent

    def makes_request(self, call: Conversation) -> bool:
        return _made_now(self._spot(call.transcript, call.persona.ticket_types), call)

    def only_answers_us(self, call: Conversation) -> bool:
        """Whether the caller has given what we asked for, and nothing that the model must take."""
        wording, words = call.persona.wording, call.question
        yes_or_no = any(map(call.just_said, (wording.is_correct, wording.ask_same_number)))
        if not (yes_or_no or any(map(call.just_said, wording.asks.values()))):
            return False
        if is_question(words) or len(words.split()) > _MOST_WORDS_IN_AN_ANSWER:
            return False
        given = {fact.kind for fact in call.facts.items if fact.position >= call.position}
        answers = given - {Kind.PROBLEM} or (
            yes_or_no and (call.cues.accepts or call.cues.declines)
        )
        return bool(answers) and not self.makes_request(call)

    def owes_complaint_offer(self, call: Conversation) -> bool:
        """Once in a call, and not if a complaint has been spoken of."""
        return call.cues.angry and not any(COMPLAINT.search(folded(s.text)) for s in call.spoken)

    def _question_after(
        self, call: Conversation, requests: Sequence[OpenRequest], reply: str, unsure: bool
    ) -> str:
        wording = call.persona.wording
        if self.owes_complaint_offer(call):
            return wording.offer_complaint
        if question := self._read_back(call, reply) or self._next_ask(call, requests, reply):
            return question
        offers = unsure and not reply.endswith("?") and not _made_now(requests, call)
        return wording.offer_confirmation if offers else ""

    def _requests(self, call: Conversation, reply: str) -> list[OpenRequest]:
        requests = list(self.stored)
        said = [*call.transcript, Utterance("agent", reply)]
        for request in (*self._opened.values(), *self._spot(said, call.persona.ticket_types)):
            if all(request.positions.isdisjoint(known.positions) for known in self.stored):
                requests.append(request)
        return requests

    def _read_back(self, call: Conversation, reply: str = "") -> str:
        wording, language = call.persona.wording, call.persona.language
        for fact in call.facts.items:
            if fact.kind not in wording.read_backs or fact.confirmed:
                continue
            line = wording.read_backs[fact.kind].format(value=spoken_form(fact, language))
            check = f"{line} {wording.is_correct}"
            if call.just_said(line) and call.cues.declines:
                if self._may_send(f"{fact.kind} again", call, MOST_ASKS):
                    return wording.asks[fact.kind]
            elif _checks(reply, fact, language):
                return ""
            elif not call.ever_said(check) and self._may_send(line, call, MOST_ASKS):
                return check
        return ""

    def _next_ask(self, call: Conversation, requests: Sequence[OpenRequest], reply: str) -> str:
        language, wording = call.persona.language, call.persona.wording
        history, _ = call.history_and_question()
        needs = {kind for request in requests for kind in request.needs}
        if not needs or _asked_for(reply, language):  # One question at a time.
            return ""
        needs -= {fact.kind for fact in call.facts.items} | known_details(call)
        # The model's own question goes first, unless it never stops asking.
        if needs and reply.endswith("?") and not asks_anything_else(reply):
            self._waited.add(len(history))
            if len(self._waited) <= _MOST_WAITS:
                return ""
        for kind in (Kind(name) for name in wording.asks if name in needs):
            heard = {
                index
                for index, each in enumerate(history)
                if each.role == "assistant" and kind in _asked_for(each.text, language)
            }
            times = max(len(heard), len(self._sent[kind] - {len(history)}))
            ask = wording.asks[kind]
            if kind is Kind.PHONE and call.details.has_number:
                if not times:
                    ask = wording.ask_same_number
                elif not (len(history) - 1 in heard and says_no(call.question)):
                    continue
            if times < MOST_ASKS:
                self._sent[kind].add(len(history))
                self._asks_sent.add(ask)
                return ask
        return ""

    def _may_send(self, what: str, call: Conversation, most_times: int) -> bool:
        """Counts it as sent, if it may be."""
        place = len(call.history_and_question()[0])
        if allowed := len(self._sent[what] - {place}) < most_times:
            self._sent[what].add(place)
        return allowed


def _made_now(requests: Sequence[OpenRequest], call: Conversation) -> bool:
    return any(at >= call.position for request in requests for at in request.positions)


def _asked_for(speech: str, language: str) -> tuple[Kind, ...]:
    if "?" not in speech:
        return ()
    return agent_words(start_and_end(speech, _LONGEST_SPEECH), language).asks_for


def _checks(reply: str, fact: Fact, language: str) -> bool:
    """Whether the model has read it back by itself."""
    words = agent_words(start_and_end(reply, _LONGEST_SPEECH), language)
    return words.checks and fact.value in words.read_back.get(fact.kind, ())
