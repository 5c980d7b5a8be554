"""Reduce a question to the terms that decide its answer."""

import re
from dataclasses import dataclass
from functools import lru_cache

from base.language.questions import rough_sentences
from base.language.values.reading import Sort, Value, read_values
from knowledge.answers.words.lexicon import Lexicon, lexicon
from knowledge.answers.words.names import without_introductions

# What is wanted: a price, a date.
_WANTED = frozenset("PRICE DURATION DELAY HOURS WHEN WHERE HOW HOW_MANY WHO WHY".split())  # noqa: SIM905
# Each makes it another question, however alike the two sound.
_QUALIFIERS = frozenset(
    """NOT WITHOUT MUST THAT KNOWN DONE REQUEST START END OPEN CLOSE BEFORE AFTER MORE LESS NEXT
    LAST MORNING AFTERNOON EVENING BASIC MIDDLE HIGHER ONLINE IN_PERSON IN_LANGUAGE MONTHLY YEARLY
    FREE MINE WHAT""".split()  # noqa: SIM905
)
# These go without saying, once a question has a subject.
_SETTING = frozenset({"SCHOOL", "COURSE", "STUDENT"})
_LIGHT = frozenset({"DO", "PROVIDE", "ALLOW", "USE", "WANT", "REMAIN", "NOW"})

_TAG = re.compile(r"(?:,\s*¿?|\s*¿)(?:no|verdad|right)\s*\?", re.IGNORECASE)
_STRESSED_OPENING = re.compile(r"(?:^|[,¿] ?)(?:y )?(?:cuánt[oa]s?|cuándo|dónde|cuál|cómo|a qué)\b")
_LINKS = re.compile(r"^(?:[ ,]|(?:y|si|pero|ya(?=,)|and|but)\b)*")
_EVENING = re.compile(r"19|2[0-3]|(?:[7-9]|1[01])\b.*p ?m$")
# The "A" of "el taller A", but not that of "Ciclo A Distancia" or "8 A.M.".
_CAPITAL_VOWEL = re.compile(
    r"(?<=[a-záéíóúñ\dºª°] )[AEOUY](?![^\W\d]|['-]|\.? ?M\b| [A-ZÁÉÍÓÚÑ][a-záéíóúñ])"
)
_WORD = re.compile(r"[^ ,]+")


@dataclass(frozen=True, slots=True)
class Gist:
    decisive: frozenset[str]  # What is wanted, qualifiers, and values such as a course or a year.
    subject: frozenset[str]  # Every other word that carries meaning.
    setting: frozenset[str]
    light: frozenset[str]
    origins: frozenset[str]
    destinations: frozenset[str]
    asks: bool

    @property
    def has_subject(self) -> bool:
        return bool(self.subject or self.decisive - _WANTED - _QUALIFIERS)

    @property
    def is_empty(self) -> bool:
        return not (self.decisive or self.subject or self.setting)

    @property
    def is_vague(self) -> bool:
        """As "¿cuánto cuesta?" is: what it means depends on what was said before."""
        return not (self.has_subject or self.setting)

    def reverses(self, other: "Gist") -> bool:
        """From mornings to afternoons, and from afternoons to mornings."""
        return bool(self.origins & other.destinations and self.destinations & other.origins)


@lru_cache(maxsize=8192)
def gist_of(question: str, language: str) -> Gist:
    words = lexicon(language)
    terms: set[str] = set()
    origins: set[str] = set()
    destinations: set[str] = set()
    asks = announced = False
    for sentence in rough_sentences(_TAG.sub("?", without_introductions(question))):
        text, announcements = words.asking.subn("", _with_values_as_terms(sentence, language))
        text = _LINKS.sub("", words.padding.sub("", text))
        text = " ".join(text.split())
        found, left, reached = _terms(text, words)
        announced = announced or bool(announcements)
        asks = asks or (bool(found) and (announced or _asks(sentence, text, words)))
        terms |= found
        origins |= left
        destinations |= reached
    _merge_equivalents(terms)
    decisive = {term for term in terms if "=" in term} | terms & (_WANTED | _QUALIFIERS)
    return Gist(
        decisive=frozenset(decisive),
        subject=frozenset(terms - decisive - _SETTING - _LIGHT),
        setting=_SETTING & terms,
        light=_LIGHT & terms,
        origins=frozenset(origins - destinations),
        destinations=frozenset(destinations - origins),
        asks=asks,
    )


def _with_values_as_terms(sentence: str, language: str) -> str:
    """A letter that names a group or a room is a value too, though it may look like a word."""
    reading = read_values(_CAPITAL_VOWEL.sub(r"letter-\g<0>", sentence), language)
    text = reading.speech.paused
    for value in reversed(reading.values):
        term = re.sub("[ ,]", "_", f"{value.sort}={value.key}{value.year}")
        term += "pm" if _is_evening(value) else ""
        text = text[: value.start] + term + text[value.end :]
    text = lexicon(language).lettered.sub(lambda said: f"{said[0][:-1]}letter-{said[0][-1]}", text)
    return text.replace("letter-", "letter=")


def _is_evening(value: Value) -> bool:
    """Times are read on a clock of twelve hours, but a school is open at both 8:00 and 20:00."""
    return value.sort == Sort.TIME and _EVENING.match(value.shown) is not None


def _terms(text: str, words: Lexicon) -> tuple[set[str], set[str], set[str]]:
    """All of them, and the two sides of "from … to …"."""
    terms: set[str] = set()
    destinations: set[str] = set()
    after_to = False
    for word in _WORD.findall(words.with_phrases_as_terms(text)):
        after_to = after_to or word in words.destination
        if word not in words.idle:
            word = f"letter={word}" if len(word) == 1 and word.isalpha() else word
            term = word if word.isupper() or "=" in word else words.term(word)
            terms.add(term)
            if after_to:
                destinations.add(term)
    moves = not words.origin.isdisjoint(_WORD.findall(text))
    return terms, terms - destinations if moves else set(), destinations


def _asks(sentence: str, unpadded: str, words: Lexicon) -> bool:
    if "?" in sentence or "¿" in sentence:
        return True
    if sentence.endswith("!"):
        return False
    if _STRESSED_OPENING.search(sentence.strip().lower()):
        return True
    # A recogniser that ends it with a full stop would have marked a question.
    return not sentence.endswith(".") and words.opening.match(unpadded) is not None


def _merge_equivalents(terms: set[str]) -> None:
    if (
        terms & _WANTED
    ):  # "Where must I pay?" is "where do I pay?"; "what is the price?", "how much?".
        terms -= {"MUST", "WHAT"}
    if {"WHEN", "CLASS"} <= terms and terms & {"START", "END"}:
        terms.remove("CLASS")
        terms.add("COURSE")
