"""Read the figures of a row or a sentence, and the words that say what they are about."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from base.language.text import folded
from base.language.values.figures import MONTH_NUMBERS
from base.language.values.reading import Sort, Value, read_values
from base.language.values.speech import Speech
from knowledge.figures.lines import Line

Words = frozenset[str]

WEB = "web"
CONTACTS = (Sort.PHONE, Sort.EMAIL, WEB)
_AS_READ = (Sort.AMOUNT, Sort.PERCENTAGE, Sort.DATE, Sort.TIME, Sort.PERIOD, Sort.DIGITS, *CONTACTS)
_LEAST_BARE_AMOUNT = 100
_MOST_INSTALMENTS = 36

_DOMAINS = "es|com|org|net|edu|eu|cat|gal|eus|info|example"
_WEB = re.compile(
    r"(?i)(?<![\w@.-])(?:(?:https?://|www\.)[^\s;|<>]*[\w/]"
    rf"|[\w-]+(?:\.[\w-]+)*\.(?:{_DOMAINS})\b(?![@.]\w)(?:/[^\s;|<>]*\w)?)"
)
_SPOKEN_DOT = re.compile(rf"(?i) (?:punto|dot) (?=(?:{_DOMAINS})(?:[.,;]|$))")
_BARE_NUMBER = re.compile(r"\d{1,3}(?:[.,]\d{3})?(?:[.,]\d\d?)?|\d{4,6}(?:[.,]\d\d?)?")
_YEAR = re.compile(r"20[23]\d")  # No earlier ones: 1950 and 2000 are as often a fee.
_THOUSANDS_OF_HOURS = re.compile(r"(?<=\d)[.,](?=\d{3} ?(?:h|horas|hours)\b)")
_DOTTED_TIMES = re.compile(
    r"(?<![\d.,])([012]?\d)\.([0-5][05])( ?h?(?: a | to | ?- ?))([012]?\d)\.([0-5][05])\b"
    r"(?! ?(?:€|%|eur))"
)
_HOUR = r"(?:[012]?\d(?::\d\d)?|una|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce)"
_FRACTION = r"(?: y media| y cuarto| menos cuarto)"
# "De ocho y media a dos" is read as times once it has its articles.
_SPOKEN_TIMES = re.compile(
    rf"(?i)\bde (?=(?:{_HOUR} a )?{_HOUR}{_FRACTION})({_HOUR}{_FRACTION}?) a "
    rf"(?=(?>{_HOUR}\b{_FRACTION}?)(?! (?:horas|días|semanas|meses|años)))"
)
_SHORT_MONTHS = {name[:3]: name for name in MONTH_NUMBERS if name != "setiembre"}
_SHORT_MONTHS["sept"] = "septiembre"
# As a spreadsheet writes them: "14-sep", "14-sep-26".
_SHORT_DATE = re.compile(
    rf"(?ai)\b(\d\d?)(?:[-/]| de | (?!may))({'|'.join(_SHORT_MONTHS)})(?u:\b)\.?"
    r"(?:[-/](?:20)?(\d\d)\b(?![-/]))?"
)
_MONEY = re.compile(
    r"€|\b(?:eur|euros|precios?|pvp|importes?|costes?|cuotas?|mensualidad(?:es)?|matriculas?"
    r"|tarifas?|tasas?|fianza|prices?|fees?|costs?|amount|tuition|deposit)\b"
)
_SHARE = re.compile(r"%|\b(?:porcentaje|percent\w*)\b")
_DISCOUNT = re.compile(r"\b(?:descuento|dto|bonificacion|discount)\b")
_INSTALMENTS = re.compile(r"\b(?:cuotas|mensualidades|plazos|pagos|instalments)\b")
_COUNTED = re.compile(
    r"\b(?:horas|dias|semanas|meses|anos?|plazas|alumnos|creditos|edad|codigo|aula"
    r"|hours|days|weeks|months|years?|places|students|credits|age|code|room)\b"
)
_FROM_HOUR = re.compile(r"\b(?:de|from) $")
_FROM_HOUR_TO = re.compile(r"\b(?:de|from) \d\d?(?::\d\d)? (?:a|to) $")
_AFTER_HOURS = r"(?:$|,| (?:h|horas|y|los|en|de (?:la|lunes)|and|on)\b)"
_TO_HOUR = re.compile(rf" (?:a|to) \d\d?(?::\d\d|{_AFTER_HOURS})")
# They are in any sentence about any fee or date, so they tell none from another.
_COMMON = frozenset(
    folded(word)
    for word in re.split(
        r"\s",
        "del los las una uno unos unas por para con sin que son está están hay tiene tienen puede "
        "pueden este esta ese esa sus como más desde hasta entre sobre cada muy también pero "
        "cuánto cuándo cuál dónde cuesta cuestan vale valen precio precios importe coste euro "
        "euros año años mes meses día días ciclo ciclos curso cursos total the and for are was "
        "with from this that has have can per you your our how much what when cost costs price "
        "prices fee fees year month day course",
    )
)


@dataclass(frozen=True)
class Figure:
    sort: str
    key: Hashable  # The same however it is written or said.
    shown: str
    year: str = ""
    label: Words = frozenset()  # Its column's name, or the words that lead up to it.

    def is_same(self, other: "Figure") -> bool:
        same_year = self.year == other.year or not (self.year and other.year)
        return (self.sort, self.key) == (other.sort, other.key) and same_year


@dataclass(frozen=True)
class Statement:
    line: Line
    figures: tuple[Figure, ...]
    words: Words
    names: Words  # Those of the words that make it about one course or place, and not another.

    def subject(self, figure: Figure) -> Words:
        return self.words | figure.label | words_of(self.line.heading)


def statement_of(line: Line) -> Statement:
    if not line.cells:
        figures, words, courses = _read(line.text, line.language)
        capitalised = words_of(" ".join(filter(str.istitle, line.text.split()[1:])))
        return Statement(line, tuple(figures), words, courses or capitalised & words)
    figures, words = [], frozenset()
    for label, value in line.cells:
        in_cell, in_words, _ = _read(_with_unit(value, label, line), line.language)
        column = frozenset(folded(label).split()) & _COMMON | words_of(label)
        figures += [replace(figure, label=figure.label | column) for figure in in_cell]
        words |= in_words
    return Statement(line, tuple(figures), words, frozenset(filter(str.isalpha, words)))


def words_of(text: str) -> Words:
    return _stems(re.findall(r"\w+", folded(text)))


def telling(words: Words) -> Words:
    return words - _COMMON


def _stems(words: Iterable[str]) -> Words:
    return frozenset(
        re.sub(r"e?s$|e$", "", word)[:8]
        for word in words
        if word not in _COMMON and (len(word) > 2 or word[0].isdigit())
    )


def _with_unit(value: str, label: str, line: Line) -> str:
    """A cell often leaves its unit to the name of its column, its row or its table."""
    if not _BARE_NUMBER.fullmatch(value):
        return value
    label, whole = folded(label), int(re.sub(r"[.,]\d\d?$|[.,]", "", value))
    if _SHARE.search(label) or (_DISCOUNT.search(label) and whole <= 100 and "€" not in label):
        return f"{value} %"
    if (instalments := _INSTALMENTS.search(label)) and whole <= _MOST_INSTALMENTS:
        return f"{value} {instalments[0]}"
    if _MONEY.search(label):
        return f"{value} €"
    if counted := _COUNTED.search(label):
        return f"{value} {counted[0]}"
    is_numbering = whole < 10 or _YEAR.fullmatch(value)
    names = f"{line.cells[0][1]} {line.heading} {line.title}"
    about_money = _MONEY.search(folded(names).replace("_", " "))
    return f"{value} €" if about_money and not is_numbering else value


def _read(text: str, language: str) -> tuple[list[Figure], Words, Words]:
    """The figures, the other words, and the courses among those."""
    if "arroba" not in text:
        text = _SPOKEN_DOT.sub(".", text)
    text = _DOTTED_TIMES.sub(r"\1:\2\3\4:\5", _THOUSANDS_OF_HOURS.sub("", text))
    figures = [_web_address(found[0]) for found in _WEB.finditer(text)]
    text = _SPOKEN_TIMES.sub(r"de las \1 a las ", _WEB.sub(",", text))
    reading = read_values(_SHORT_DATE.sub(_whole_date, text), language)
    plain, start = reading.speech.plain, 0
    words: Words = frozenset()
    courses: Words = frozenset()
    for value, following in zip(reading.values, [*reading.values[1:], None], strict=False):
        if value.sort == Sort.COURSE:
            courses |= words_of(value.shown)  # By its full name, so that "DAW" is found too.
        elif figure := _figure(value, following, reading.speech):
            label = _stems(plain[start : value.start].split())
            figures.append(replace(figure, label=label))
            words, start = words | label, value.end
    return figures, words | courses | _stems(plain[start:].split()), courses


def _whole_date(short: re.Match[str]) -> str:
    day, month, year = short.groups()
    return f"{day} de {_SHORT_MONTHS[month.lower()]}" + (f" de 20{year}" if year else "")


def _web_address(written: str) -> Figure:
    return Figure(WEB, re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", written.lower()), written)


def _figure(value: Value, following: Value | None, speech: Speech) -> Figure | None:
    number = value.figure or 0
    if value.sort in (Sort.NUMBER, Sort.PERIOD) and number <= 24 and _is_hour(value, speech):
        return Figure(Sort.TIME, number % 12 * 60, f"{number:g}:00")
    if value.sort in _AS_READ:
        return Figure(value.sort, value.key, value.shown, value.year)
    if value.sort != Sort.NUMBER or _YEAR.fullmatch(value.shown):
        return None
    if following and following.sort == Sort.DATE:  # "Del 1 al 15 de julio".
        link = speech.plain[value.end : following.start]
        if link in (" al ", " y el ", " y ", " to ") and number <= 31:
            shown = re.sub(r"^\d+", value.shown, following.shown)
            return Figure(Sort.DATE, (int(number), following.month), shown, following.year)
    return next(_bare_number(value, speech), None)


def _is_hour(value: Value, speech: Speech) -> bool:
    """Either end of "de 9 a 14"."""
    before, after = speech.before(value.start), speech.paused[value.end :]
    if _FROM_HOUR.search(before) and _TO_HOUR.match(after):
        return True
    in_hours = value.shown.endswith((" h", " horas"))
    ends_well = in_hours if value.sort == Sort.PERIOD else re.match(_AFTER_HOURS, after)
    return bool(ends_well and _FROM_HOUR_TO.search(before))


def _bare_number(value: Value, speech: Speech) -> Iterator[Figure]:
    """What it may be, the likeliest first. A count is of something: 30 places are not 30 €."""
    unit = re.match(r" ([a-z]{3,}s)\b", speech.paused[value.end :])
    if unit and not unit[1].startswith(("mensuales", "anuales")):
        shown = speech.accented[value.start : value.end + unit.end()]
        yield Figure(Sort.NUMBER, (value.key, _INSTALMENTS.sub("plazos", unit[1])), shown)
    after_price = _MONEY.search(" ".join(speech.before(value.start).split()[-3:]))
    if (value.figure or 0) >= (10 if after_price else _LEAST_BARE_AMOUNT):
        yield Figure(Sort.AMOUNT, value.key, value.shown)
