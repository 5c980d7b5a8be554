"""Whether a phrase was said, whatever its case, accents, punctuation or way of giving numbers."""

import re

from base.language.phones import same_phone
from base.language.values.reading import Sort, Value, read_values

# "14 September" is "September the 14th", and a phone number may be grouped in any way.
_SAID_IN_MANY_WAYS = (Sort.DATE, Sort.TIME, Sort.PHONE, Sort.AMOUNT, Sort.PERIOD)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=\d)[.,](?=\d{3}(?!\d))", ""),
        (r"(?<=\d),(?=\d)", "."),
        (r"(?<=\d)[.:]00\b", ""),
        (r"\b0(?=\d:)", ""),
        (r"\b(?:euros?|eur)\b", "€"),
        (r"(?<!\d )€ (\d[\d.]*)", r"\1 €"),
        (r"\b(?:por (?:ciento|100)|per ?cent)\b", "%"),
    ]
]


def comparable(text: str, language: str) -> str:
    """Empty if `text` has no word or number."""
    words = read_values(text, language).speech.plain
    for pattern, replacement in _REWRITES:
        words = pattern.sub(replacement, words)
    return words


def says(speech: str, phrase: str, language: str) -> bool:
    """Only whole words and whole numbers count: "50" is not in "2.050"."""
    wanted = comparable(phrase, language)
    if wanted and f" {wanted} " in f" {comparable(speech, language)} ":
        return True
    value = _as_one_value(phrase, language)
    return value is not None and any(
        _is_same(value, each) for each in read_values(speech, language).values
    )


def _is_same(wanted: Value, said: Value) -> bool:
    if wanted.sort is said.sort is Sort.PHONE:
        return same_phone(str(wanted.key), str(said.key))
    return (said.sort, said.key) == (wanted.sort, wanted.key) and wanted.year in ("", said.year)


def _as_one_value(phrase: str, language: str) -> Value | None:
    reading = read_values(phrase, language)
    whole = (0, len(reading.speech.plain))
    values = (each for each in reading.values if (each.start, each.end) == whole)
    return next((each for each in values if each.sort in _SAID_IN_MANY_WAYS), None)
