"""Read a Spanish DNI or NIE, written or dictated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from base.language.letters import LETTER, letter_named

_CONTROL_LETTERS = "TRWAGMYFPDXBNJZSQVHLCKE"
_NIE_PREFIXES = "XYZ"
_DIGITS = 8
_ALSO_WORDS = ("a", "y", "e", "de", "te", "ese")
# In words set apart by single spaces, with numbers in digits, in lower case and without accents.
_BEFORE_LETTER = r"(?:(?:y |con |and )?(?:la |the )?(?P<named>letra|letter) (?:es |is )?)?(?:la )?"
_NUMBER = re.compile(
    r"(?:\b(?P<prefix>[iy] griega|equis|ye|zeta|ceta|zed|[xyz]) )?"
    r"(?<![0-9][ .,])\b(?P<digits>[0-9](?:[ .]?[0-9]){6,7})(?![ .,/:]?[0-9])"
    rf"(?: {_BEFORE_LETTER}(?P<letter>{LETTER})(?![^ ]))?"
)


@dataclass(frozen=True, slots=True)
class IdNumber:
    value: str  # "12345678Z" or "X1234567L", or either without its last letter.
    start: int
    end: int


def id_numbers_in(words: str) -> Iterator[IdNumber]:
    """A wrong control letter is kept: it is what the person said."""
    for found in _NUMBER.finditer(words):
        number, start = re.sub(r"\D", "", found["digits"]), found.start("digits")
        if len(number) < _DIGITS:
            if not found["prefix"]:
                continue
            number, start = letter_named(found["prefix"]).upper() + number, found.start()
        letter = letter_named(found["letter"] or "").upper()
        is_a_word = found["letter"] in _ALSO_WORDS and found.end() < len(words)
        if is_a_word and not found["named"] and letter != control_letter(number):
            letter = ""
        if letter and letter in _CONTROL_LETTERS:
            yield IdNumber(number + letter, start, found.end())
        else:
            yield IdNumber(number, start, found.end("digits"))


def control_letter(number: str) -> str:
    """Of eight digits, or of a NIE's first letter and seven digits."""
    digits = number.translate(str.maketrans(_NIE_PREFIXES, "012"))
    return _CONTROL_LETTERS[int(digits) % len(_CONTROL_LETTERS)]
