"""Read lengths of time and times of day.

The text is words set apart by single spaces, with numbers in digits, in lower case and without
accents.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_HOUR = 60
_DAY = 24 * _HOUR
_MONTH = 30 * _DAY
_UNIT_MINUTES = {
    name: minutes
    for names, minutes in {
        "minuto minutos min minute minutes": 1,
        "hora horas h hour hours": _HOUR,
        "dia dias day days": _DAY,
        "semana semanas week weeks": 7 * _DAY,
        "quincena quincenas fortnight": 14 * _DAY,
        "mes meses month months": _MONTH,
        "trimestre trimestres": 3 * _MONTH,
        "ano anos year years": 12 * _MONTH,
    }.items()
    for name in names.split()
}
_UNIT = "|".join(_UNIT_MINUTES)
_COUNTS = {"un par de": 2, "a couple of": 2, "half an": 0.5, "half a": 0.5, "medio": 0.5}
_COUNTS |= {"media": 0.5, "un cuarto de": 0.25, "un 4º de": 0.25}
_COUNTS |= dict.fromkeys(["un", "una", "a", "an"], 1)
_HALF = r" (?:y medi[oa]|and a half)"
_PERIOD = re.compile(
    rf"(?<![^ ])(?:(?P<count>[0-9]{{1,4}}(?:[.,][0-9]{{1,2}})?|{'|'.join(_COUNTS)})"
    rf"(?P<half_first>{_HALF})? (?:(?:business|working|school) )?|(?=(?:{_UNIT}){_HALF}))"
    rf"(?P<unit>{_UNIT})(?P<half>{_HALF})?(?![^ -])"
)
_UNIT_WORD = re.compile(rf"\b({_UNIT})(?:ly)?\b")
_CLOCK = re.compile(
    r"(?<![^ ])(?:(?P<hour>[012]?[0-9]):(?P<minute>[0-5][0-9])(?: h| horas| [ap] ?m)?"
    r"|(?:(?<=\ba las )|(?<=\bde las )|(?<=\bsobre las )|(?<=\bhasta las )|(?<=\bdesde las )"
    r"|(?<=\ba la )(?=una\b))"
    r"(?P<spoken>[012]?[0-9]|una)(?:(?P<dotted>\.[0-5][0-9])| (?P<sign>y|menos) "
    r"(?P<past>media|cuarto|4º|[0-5]?[0-9]))?(?: h| horas)?"
    r"|(?P<english>1?[0-9])(?: (?P<english_minute>[0-5][0-9]))? (?:[ap] ?m|o'clock)"
    r"|half past (?P<half_past>1?[0-9]))(?![^ ])"
)
_PAST = {"media": 30, "cuarto": 15, "4º": 15}


@dataclass(frozen=True, slots=True)
class Span:
    minutes: float
    count: float  # Of its unit; or the hour.
    start: int
    end: int


def periods_in(words: str) -> Iterator[Span]:
    for found in _PERIOD.finditer(words):
        said = found["count"] or "un"
        count = _COUNTS.get(said) or float(said.replace(",", "."))
        count += 0.5 if found["half"] or found["half_first"] else 0
        minutes = count * _UNIT_MINUTES[found["unit"]]
        # "Quince días" is how Spanish says two weeks.
        yield Span(14 * _DAY if minutes == 15 * _DAY else minutes, count, *found.span())


def units_in(words: str) -> set[float]:
    """In minutes. "La semana pasada" bears out "hace una semana"."""
    return {_UNIT_MINUTES[unit] for unit in _UNIT_WORD.findall(words)}


def times_in(words: str) -> Iterator[Span]:
    """On a clock of twelve hours, since people seldom say which half of the day they mean."""
    for found in _CLOCK.finditer(words):
        said = found["hour"] or found["spoken"] or found["english"] or found["half_past"]
        hour = 1 if said == "una" else int(said)
        past = found["past"] or found["minute"] or found["english_minute"] or found["dotted"]
        minute = 30 if found["half_past"] else _PAST.get(past) or int((past or "0").lstrip("."))
        minutes = hour * _HOUR + (-minute if found["sign"] == "menos" else minute)
        yield Span(minutes % (12 * _HOUR), hour % 12, *found.span())
