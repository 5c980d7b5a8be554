"""Take a request's details, in fixed words after the model's answer, so that it needs no model."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.dialogue.conversation import Conversation, Spoken
from agents.dialogue.facts import Kind
from agents.dialogue.facts.agent import agent_words
from agents.dialogue.facts.caller import caller_words
from base.language.questions import is_question, says_no
from base.language.text import folded, start_and_end
from telemetry.trace import Utterance

MOST_ASKS = 2
_LONGEST_SPEECH = 1600  # As the facts read it, so that both share one cache.
_MOST_WAITS = 2
_ANY_REQUEST = (Kind.NAME, Kind.PHONE)
_REFERENCE = re.compile(
    r"\b(?:t[ -]?|(?:referencia|reference|ticket|incidencia|localizador|(?:case|request) number"
    r"|numero de (?:solicitud|peticion|registro|caso|reclamacion)|(?:registr|anot)ad[oa] con)\W+"
    r"(?:(?:es|sera|el|la|numero|de|su|peticion|solicitud|is|the|number)\W+){0,5}[a-z]*-?)(\d{2,})"
)
_ONLY_POLITE = re.compile(r"algo mas|(?:alguna|otra) cosa|ayudar|anything else|help")


@dataclass(frozen=True)
class OpenRequest:
    needs: tuple[Kind, ...]
    positions: frozenset[int] = frozenset()  # Of the caller's utterances that make it.
    reference: str = ""  # Only once its ticket is stored.


# Finds plain requests in a transcript, at once and with no model.
Spot = Callable[[Sequence[Utterance]], list[OpenRequest]]


class Intake:
    def __init__(self, spot: Spot) -> None:
        self.stored: Sequence[OpenRequest] = ()
        self._spot = spot
        # Where in the history each ask or reference was sent. The transcript may not show it, and
        # a sentence that is answered three times as it grows must not count three times.
        self._sent: dict[str, set[int]] = defaultdict(set)
        self._asks_sent: set[str] = set()
        self._waited: set[int] = set()

    def last_words(self, conversation: Conversation, reply: str, *, failed: bool) -> str:
        """What follows the model's `reply`: a reference, a question, an apology, or nothing."""
        wording, language = conversation.persona.wording, conversation.persona.language
        history, question = conversation.history_and_question()
        before = history[-1] if history else Spoken("assistant", "", -1)
        question = start_and_end(question, _LONGEST_SPEECH)
        requests = self._requests(conversation, reply)
        states = failed and not is_question(question)
        has_matter = states and caller_words(question, language).states_problem
        # Asking them to repeat it once more would get nowhere.
        if has_matter and wording.apology in before.text:
            requests.append(OpenRequest(_ANY_REQUEST, frozenset([before.position + 1])))
        follow_up = [
            *self._references(conversation, history),
            *self._next_ask(conversation, history, requests, reply),
        ]
        if not failed:
            return " ".join(follow_up)
        if states and any(at > before.position for each in requests for at in each.positions):
            return " ".join([wording.cannot_answer, wording.noted, *follow_up])
        if states and requests and (not has_matter or _asked_for(before.text, language)):
            return " ".join([wording.noted, *follow_up])
        return " ".join([wording.cannot_answer, *follow_up]) if follow_up else wording.apology

    def may_say(self, sentence: str, conversation: Conversation) -> bool:
        """False for a reference that the model has made up, or a copy of a question of ours."""
        if sentence in self._asks_sent:  # Small models repeat what they see in the history.
            return False
        numbers = _REFERENCE.findall(folded(sentence))
        if not numbers:
            return True
        remembered = conversation.memory.open_tickets if conversation.memory else ()
        texts = [
            *(request.reference for request in self.stored),
            *(ticket.partition(":")[0] for ticket in remembered),
            *(each.content for each in conversation.transcript if each.role == "user"),
        ]
        known = {number.lstrip("0") for number in re.findall(r"\d+", " ".join(texts))}
        return all(number.lstrip("0") in known for number in numbers)

    def _requests(self, conversation: Conversation, reply: str) -> list[OpenRequest]:
        covered = {position for request in self.stored for position in request.positions}
        spotted = self._spot([*conversation.transcript, Utterance("agent", reply)])
        return [*self.stored, *(each for each in spotted if covered.isdisjoint(each.positions))]

    def _references(self, conversation: Conversation, history: Sequence[Spoken]) -> list[str]:
        lines = []
        for reference in filter(None, (request.reference for request in self.stored)):
            heard = any(reference in each.text for each in history if each.role == "assistant")
            # One that the caller spoke over is worth a second try.
            if not heard and len(self._sent[reference] - {len(history)}) < MOST_ASKS:
                self._sent[reference].add(len(history))
                lines.append(conversation.persona.wording.reference.format(reference=reference))
        return lines

    def _next_ask(
        self,
        conversation: Conversation,
        history: Sequence[Spoken],
        requests: Sequence[OpenRequest],
        reply: str,
    ) -> list[str]:
        language, wording = conversation.persona.language, conversation.persona.wording
        needs = {kind for request in requests for kind in request.needs}
        if not needs or _asked_for(reply, language):  # One question at a time.
            return []
        needs -= {fact.kind for fact in conversation.facts.items}
        # The model's own question goes first, unless it never stops asking.
        if needs and reply.endswith("?") and not _ONLY_POLITE.search(folded(reply[-60:])):
            self._waited.add(len(history))
            if len(self._waited) <= _MOST_WAITS:
                return []
        for kind in (Kind(name) for name in wording.asks if name in needs):
            heard = {
                index
                for index, each in enumerate(history)
                if each.role == "assistant" and kind in _asked_for(each.text, language)
            }
            times = max(len(heard), len(self._sent[kind] - {len(history)}))
            ask = wording.asks[kind]
            if kind is Kind.PHONE and conversation.details.has_number:
                if not times:
                    ask = wording.ask_same_number
                elif not (len(history) - 1 in heard and says_no(conversation.question)):
                    continue
            if times < MOST_ASKS:
                self._sent[kind].add(len(history))
                self._asks_sent.add(ask)
                return [ask]
        return []


def _asked_for(speech: str, language: str) -> tuple[Kind, ...]:
    if "?" not in speech:
        return ()
    return agent_words(start_and_end(speech, _LONGEST_SPEECH), language).asks_for
