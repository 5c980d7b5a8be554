"""Cut a summary into sentences, and tell whose words each one reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from base.language.detection import language_of
from base.language.phrases import ends_mid_phrase
from base.language.sentences import split_sentences
from base.language.text import bare_words, folded, storable
from tickets.verification.lines import Line
from tickets.verification.vocabulary import REPORTING

_THE_AGENT = re.compile(
    r"(?<!\bcon )(?<!\bwith )(?<!\bto )\b(?:el|la|un|una|the|an?|^) ?(?:\w+ )?"
    r"(?:agente?|asistente|assistant|representative|rep|salesperson)\b"
    r"|\bse les? (?:ha )?(?:inform|indic|dij|dich|dice|explic|ofrec|comunic|promet|recuerd|record"
    r"|recom)(?!(?:e|en|ue|uen)\b)"
    r"|\b(?:was|were|is|been) (?:told|informed|offered|quoted|advised|promised)\b"
)
_THE_CALLER = re.compile(r"\b(?:caller|client|customer|cliente|llamante|alumn[oa]|quien llama)\b")
_TAKES_AN_OFFER = re.compile(
    r"\b(?:acepta|elige|rechaza|(?:accept|agree|decide|choose|chose|opt|select|decline)(?:s|d|ed)?)\b"
)
_CLOSED = re.compile(r"(?<!\.\.)[.!?][\"'»”)]*$")
_SUBJECT_WORDS = 4
# A note as short as this may well have no full stop.
_LONGEST_NOTE = 80


@dataclass(frozen=True)
class Statement:
    text: str
    language: str
    # It reports what the agent said or offered, so the agent's words are evidence too.
    of_both_sides: bool


def statements_in(summary: str, call_language: str) -> list[Statement]:
    language = language_of(summary, default=call_language)
    statements = []
    of_agent = False
    for sentence in split_sentences(storable(summary)):
        words = folded(sentence)
        opening = bare_words(words).split()[:_SUBJECT_WORDS]
        if _THE_AGENT.search(words):
            of_agent = True
        elif _THE_CALLER.search(" ".join(opening)) or not REPORTING.isdisjoint(opening):
            of_agent = False  # Otherwise the sentence goes on about the same party.
        both = of_agent or bool(_TAKES_AN_OFFER.search(words))
        statements.append(Statement(sentence, language, both))
    return statements


def is_unfinished(summary: str, language: str, lines: Sequence[Line]) -> bool:
    """The caller's own words may stop anywhere, and have no punctuation."""
    summary = summary.strip()
    words = bare_words(summary)
    if _CLOSED.search(summary) or any(words in bare_words(line.text) for line in lines):
        return False
    if summary.endswith((",", ":", ";", "...", "…")) or ends_mid_phrase(summary, language):
        return True
    last_word = summary.split()[-1]
    ends_in_value = not last_word.isalpha()
    return not ends_in_value and (len(summary) > _LONGEST_NOTE or ". " in summary)
