"""Turn numbers as people say them into digits."""

import re

from text_to_num import alpha2digit

from base.language.text import storable

_UNITS = ("dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve")
# text2num knows these only by their proper spelling, and recognisers drop accents.
_SPELLINGS = {
    "veintidos": "veintidós",
    "veintitres": "veintitrés",
    "veintiun": "veintiuno",
    "veintiún": "veintiuno",
    **{f"{digit} mil": f"{unit} mil" for digit, unit in enumerate(_UNITS, start=2)},
}
_MISSPELLED = re.compile(rf"(?<![\w.,])(?:{'|'.join(_SPELLINGS)})\b", re.IGNORECASE | re.ASCII)
_REPEATED = re.compile(r"(?<!\bel )\b(?:doble|double|(triple)) (0|[1-9]\b)", re.IGNORECASE)
_OH = re.compile(r"\boh\b", re.IGNORECASE)
_OHS_AND_DIGITS = re.compile(r"\b(?:oh|double|triple|\d+)(?: (?:oh|double|triple|\d+))+\b", re.I)
_DIGIT_RUN = re.compile(r"\d+(?:(?:[ .,-]+| con )\d+)*")


def in_digits(text: str, language: str, from_value: int = 0) -> str:
    """A lone number below `from_value` stays a word."""
    text = _MISSPELLED.sub(lambda word: _SPELLINGS[word[0].lower()], storable(text))
    text = str(alpha2digit(text, language, from_value))
    if language == "en":
        text = _OHS_AND_DIGITS.sub(_with_zeros, text)
    return _REPEATED.sub(lambda said: said[2] * (3 if said[1] else 2), text)


def digit_runs(text: str, language: str) -> list[list[str]]:
    """The groups of each unbroken run of numbers: people say phones and prices in pieces."""
    return [re.findall(r"\d+", run) for run in _DIGIT_RUN.findall(in_digits(text, language))]


def _with_zeros(run: re.Match[str]) -> str:
    # "Oh, fifty euros" is an exclamation, so it takes a longer run to make a zero.
    return _OH.sub("0", run[0]) if run[0].count(" ") > 1 else run[0]
