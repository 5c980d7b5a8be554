"""Find a word on a ticket, with or without its accents."""

import re

from django.db import connection
from django.db.models import BinaryField, BooleanField, Func, Q, TextField, Value
from django.db.models.functions import Cast, Coalesce, Length, Replace
from django.db.models.lookups import LessThan

from tickets.fields import LABELS

_ACCENTED = {"a": "áàÁÀ", "e": "éèÉÈ", "i": "íïÍÏ", "o": "óòÓÒ", "u": "úüÚÜ", "n": "ñÑ", "c": "çÇ"}


def has_word(word: str) -> Q:
    """`word` is folded."""
    if connection.vendor == "sqlite":
        return _by_glob(word)
    pattern = "".join(
        f"[{letter}{_ACCENTED[letter]}]" if letter in _ACCENTED else re.escape(letter)
        for letter in word
    )
    searched = ["summary", "caller_number", *(f"fields__{name}__value" for name in LABELS)]
    return Q(*((f"{column}__iregex", pattern) for column in searched), _connector=Q.OR)


def _by_glob(word: str) -> Q:
    """SQLite has no regular expressions of its own, and calling Python for each is slow."""
    details = (
        Func("fields", Value(f"$.{name}.value"), function="json_extract", output_field=TextField())
        for name in LABELS
    )
    # Parsing the JSON is slow, and needless if it is plain ASCII and lacks the word.
    worth_parsing = Q(
        _call("like", f"%{word}%", "fields"),
        _call("like", "%\\%", "fields"),
        LessThan(Length("fields"), Length(Cast("fields", BinaryField()))),
        _connector=Q.OR,
    )
    in_details = Q(*(_holds(text, word) for text in details), _connector=Q.OR)
    return _summary_holds(word) | _holds("caller_number", word) | (worth_parsing & in_details)


def _holds(text: str | Func, word: str) -> Q:
    spelt = Q(_call("glob", f"*{_pattern(word)}*", text))
    # LIKE is far quicker than GLOB, but knows no accents, so it only rules texts out.
    plain = "".join(each if each.isascii() and each not in _ACCENTED else "_" for each in word)
    return Q(_call("like", f"%{plain}%", text)) & spelt if plain.strip("_") else spelt


def _summary_holds(word: str) -> Q:
    if not set(word) <= _ACCENTED.keys():
        return _holds("summary", word)
    # LIKE is no help. GLOB is twice as quick when it starts with one letter, not a choice.
    first = word[0]
    text: str | Func = "summary"
    for other in first.upper() + _ACCENTED[first]:
        text = Replace(text, Value(other), Value(first), output_field=TextField())
    return Q(_call("glob", f"*{first}{_pattern(word[1:])}*", text))


def _pattern(word: str) -> str:
    return "".join(map(_spellings, word))


def _call(function: str, pattern: str, text: str | Func) -> Func:
    # Never null, or SQLite would go on to the slower test.
    present = Coalesce(text, Value(""), output_field=TextField())
    return Func(Value(pattern), present, function=function, output_field=BooleanField())


def _spellings(letter: str) -> str:
    if letter.isalpha():
        return f"[{letter}{letter.upper()[0]}{_ACCENTED.get(letter, '')}]"
    return f"[{letter}]" if letter in "*?[" else letter
