"""Cut a sentence into claims. A model forgives one false clause among several true ones."""

import re
from dataclasses import dataclass

from base.language.emails import EMAIL
from base.language.text import folded
from tickets.verification.statements import Statement
from tickets.verification.vocabulary import REPORTING

_VERBS = "|".join(sorted(REPORTING))
_BREAKS = {
    "es": re.compile(
        r"; |,? (?:porque|ya que|pero|aunque|mientras(?: que)?) |, (?:y|además de) "
        rf"| y (?=(?:se|le|no|que|ya|{_VERBS})\b)"
    ),
    "en": re.compile(r"; |,? (?:because|but|although|while|and) (?=(?:the \w+ \w+s|he|she|they) )"),
}
# The exact checks have seen to these, and the model reads them badly.
_CONTACT = re.compile(
    r",? ?\(?\b(?:con |with )?(?:DNI|NIE|ID)(?: number)?:? [A-Z]?[0-9][0-9. -]{5,12}[A-Z]?\b\)?,?"
    rf"|(?: (?:al|a|en|on|at|to))?(?: el)? ?(?:{EMAIL.pattern}|\+?\b[0-9](?:[ .-]?[0-9]){{8,13}}\b)"
)
_NOTHING_TO_BEAR_OUT = re.compile(
    r"(?:(?:su|el|de|un|their|his|her|the|a|es|is|y|and|telefono|tel|movil|numero|contacto|correo"
    r"|electronico|email|address|phone|number|contact|callback|dni|nie)\b|\W)*$"
    # What was not said has no line to show for it.
    r"|no (?:llego a |ha )?(?:indic|dij|dic|dej|facilit|precis|especific)"
    r"|(?:the caller |he |she |they )?(?:did|does) not (?:say|give|leave|specify)"
    r"|(?:la llamada se|se (?:ha )?cort\w+ la llamada|the call was cut)"
)
_SUBJECT = re.compile(r"(?:[A-ZÁÉÍÓÚ][^\W\d_]+ ){1,4}(?=(?:no |se )?([a-z]\w+))")
_LEAST_WORDS = 3


@dataclass(frozen=True)
class Claim:
    text: str  # As a reviewer finds it in the summary.
    hypothesis: str  # As the model reads it.
    of_both_sides: bool


def claims_in(statement: Statement, callers_name: str) -> list[Claim]:
    claims = []
    for clause in _clauses(statement.text, statement.language):
        words = _CONTACT.sub("", clause).strip(" ,.;:")
        if statement.language == "es":
            words = _without_the_caller(words, callers_name)
        if not _NOTHING_TO_BEAR_OUT.match(folded(words)):
            hypothesis = f"{words[0].upper()}{words[1:]}."
            claims.append(Claim(clause.strip(" ,.;:"), hypothesis, statement.of_both_sides))
    return claims


def _without_the_caller(clause: str, name: str) -> str:
    """The caller says "quiero", and the model doubts that "Ana Gil quiere" is the same person."""
    if not (subject := _SUBJECT.match(clause)) or subject[1] in ("de", "del", "y"):
        return clause
    words = folded(subject[0]).split()
    reports = len(words) > 1 and folded(subject[1]) in REPORTING
    return clause[subject.end() :] if reports or words == folded(name).split() else clause


def _clauses(sentence: str, language: str) -> list[str]:
    clauses, start = [], 0
    for found in _BREAKS[language].finditer(sentence):
        sides = (sentence[start : found.start()], sentence[found.end() :])
        if all(len(side.split()) >= _LEAST_WORDS for side in sides):
            clauses.append(sides[0])
            start = found.end()
    return [*clauses, sentence[start:]]
