"""Take a request's details, in fixed words after the model's answer, so that it needs no model."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.dialogue.conversation import Conversation, Spoken
from agents.dialogue.facts import Kind
from agents.dialogue.facts.agent import agent_words
from agents.dialogue.prompt import Prompt
from base.language.questions import is_question
from base.language.text import folded, start_and_end
from telemetry.trace import Utterance

MOST_ASKS = 2
_LONGEST_SPEECH = 1600  # As the facts read it, so that both share one cache.
_REFERENCE = re.compile(
    r"\b(?:t[ -]?|(?:referencia|reference|ticket|incidencia|localizador)\W+"
    r"(?:(?:es|sera|el|la|numero|de|su|peticion|solicitud|is|the|number)\W+){0,5}[a-z]*-?)(\d{2,})"
)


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

    def last_words(self, conversation: Conversation, reply: str, *, failed: bool) -> str:
        """What follows the model's `reply`: a reference, a question, an apology, or nothing."""
        wording = conversation.persona.wording
        history, question = conversation.history_and_question()
        requests = self._requests(conversation, reply)
        follow_up = [
            *self._references(conversation, history),
            *self._next_ask(conversation, history, requests, reply),
        ]
        if not failed:
            return " ".join(follow_up)
        if not is_question(question[-_LONGEST_SPEECH:]) and self._is_noted(conversation, requests):
            return " ".join([wording.noted, *follow_up])
        return " ".join([wording.cannot_answer, *follow_up]) if follow_up else wording.apology

    def may_say(self, sentence: str, prompt: Prompt) -> bool:
        """False for a sentence that gives a reference which the model has made up."""
        numbers = _REFERENCE.findall(folded(sentence))
        if not numbers:
            return True
        texts = [*(each.content for each in prompt.messages), *(r.reference for r in self.stored)]
        known = {number.lstrip("0") for number in re.findall(r"\d+", " ".join(texts))}
        return all(number.lstrip("0") in known for number in numbers)

    def _requests(self, conversation: Conversation, reply: str) -> list[OpenRequest]:
        covered = {position for request in self.stored for position in request.positions}
        spotted = self._spot([*conversation.transcript, Utterance("agent", reply)])
        return [*self.stored, *(each for each in spotted if covered.isdisjoint(each.positions))]

    def _is_noted(self, conversation: Conversation, requests: Sequence[OpenRequest]) -> bool:
        """Whether the caller has just made a request, or answered a question about one."""
        history, _ = conversation.history_and_question()
        if not requests or not history:
            return bool(requests)
        made_at = max(position for request in requests for position in (-1, *request.positions))
        asked = _asked_for(history[-1].text, conversation.persona.language)
        return made_at > history[-1].position or bool(asked)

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
                elif not (len(history) - 1 in heard and _says_no(conversation.question)):
                    continue
            if times < MOST_ASKS:
                self._sent[kind].add(len(history))
                return [ask]
        return []


def _asked_for(speech: str, language: str) -> tuple[Kind, ...]:
    if "?" not in speech:
        return ()
    return agent_words(start_and_end(speech, _LONGEST_SPEECH), language).asks_for


def _says_no(answer: str) -> bool:
    return re.search(r"^\W*no\b|\b(?:otro|another|different)\b", folded(answer[:200])) is not None
