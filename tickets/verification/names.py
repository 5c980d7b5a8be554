"""Find proper names by their capitals, and compare them by their sound."""

import re
from collections.abc import Iterator
from functools import lru_cache

from agents.dialogue.facts.vocabulary import GIVEN_NAMES, NEVER_IN_A_NAME
from base.language.text import folded
from tickets.verification.vocabulary import NOT_NAMES, REPORTING

_WORD = re.compile(r"[^\W\d_]+")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:…¿¡«“\"(])\W*$")
_AFTER_TITLE = re.compile(r"\b(?:Sra?|Srta|Dra?|Dña|D|Mrs?|Ms)\. $")
# A recogniser cannot hear the difference between these spellings.
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (r"(?<![cs])h", ""),
        (r"v", "b"),
        (r"ll|y", "i"),
        (r"z|c(?=[ei])", "s"),
        (r"qu|c(?!h)", "k"),
        (r"g(?=[ei])", "j"),
        (r"([^r])\1", r"\1"),
    ]
]


def names_in(text: str, taken: set[str]) -> Iterator[list[str]]:
    """Each run of capitalised words, less those that are `taken` by a course or a date."""
    for start, run in _capitalised_runs(text):
        words = list(map(folded, run))
        before = text[max(0, start - 8) : start]
        opens = _OPENS_SENTENCE.search(before) and not _AFTER_TITLE.search(before)
        if opens and not _opens_with_name(words, taken):
            run = run[1:]
        if name := [word for word in run if _may_be_name(folded(word), taken)]:
            yield name


@lru_cache(maxsize=16384)
def sound_of(word: str) -> str:
    sound = folded(word)
    for spelling, same in _SOUNDS:
        sound = spelling.sub(same, sound)
    return sound


def _capitalised_runs(text: str) -> list[tuple[int, list[str]]]:
    runs: list[tuple[int, list[str]]] = []
    end = 0
    for found in _WORD.finditer(text):
        word = found[0]
        if word[0].isupper() and (not word.isupper() or folded(word) in GIVEN_NAMES):
            if not runs or text[end : found.start()] not in (" ", "-"):
                runs.append((found.start(), []))
            runs[-1][1].append(word)
            end = found.end()
    return runs


def _opens_with_name(words: list[str], taken: set[str]) -> bool:
    """The first word of a sentence has a capital anyway."""
    if words[0] in GIVEN_NAMES:
        return True
    return len(words) > 1 and words[1] not in GIVEN_NAMES and _may_be_name(words[1], taken)


def _may_be_name(word: str, taken: set[str]) -> bool:
    return len(word) > 1 and all(
        word not in others for others in (taken, NOT_NAMES, NEVER_IN_A_NAME, REPORTING)
    )
