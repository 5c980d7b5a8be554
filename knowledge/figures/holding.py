"""Decide whether a text still gives a figure that has changed."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter

from base.language.values.reading import Sort
from knowledge.figures.comparing import Change
from knowledge.figures.lines import Line
from knowledge.figures.statements import (
    CONTACTS,
    WEB,
    Figure,
    Statement,
    Words,
    statement_of,
    telling,
)

_CHANGES_WEIGHED = 5  # Of those of one figure, when many rows had it.
_DIGITS = re.compile(r"\d{1,9}")
_THOUSANDS = re.compile(r"(?<=\d)[., ](?=\d{3})")
_SPELLED_NUMBER = re.compile(
    r"(?i)\b(?:un euro|uno|la una|primero|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once"
    r"|doce|trece|catorce|quince|dieci\w+|veint\w+|\w+enta|treinta|cien|\w*cient[oa]s?|quinient\w+"
    r"|mil|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty"
    r"|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|first|second|third|\w+[fnrx]th)\b"
)
# What any line that holds a figure of the sort has, where no one number gives it away.
_SIGNS: dict[str, re.Pattern[str]] = {
    Sort.PHONE: re.compile(r"(?:\d\D{0,2}){7}"),
    Sort.DIGITS: re.compile(r"(?:\d\D{0,2}){7}"),
    Sort.EMAIL: re.compile(r"@|arroba| at "),
    Sort.PERIOD: re.compile(
        r"(?i)min|\d ?h|h?our|hora|d[ií]a|day|sem|week|quinc|mes|month|añ|year"
    ),
    WEB: re.compile(r"(?i)\w\.[a-z]|punto|dot"),
}


@dataclass(frozen=True)
class Finding:
    change: Change
    line: Line  # Which still gives the old figure.


class Sieve:
    """Passes over most lines without reading them, which takes a millisecond each."""

    def __init__(self, figures: Iterable[Figure]) -> None:
        figures = list(figures)
        self._signs = {_SIGNS[figure.sort] for figure in figures if figure.sort in _SIGNS}
        self._numbers = {number for figure in figures for number in _numbers_in(figure)}
        if figures:
            self._signs.add(_SPELLED_NUMBER)

    def statements(self, lines: Iterable[Line]) -> Iterator[Statement]:
        for line in lines:
            numbers = _DIGITS.findall(f"{line.text} {_THOUSANDS.sub('', line.text)}")
            if not self._numbers.isdisjoint(map(int, numbers)) or any(
                sign.search(line.text) for sign in self._signs
            ):
                yield statement_of(line)


class OldFigures:
    """`standing` is what is still said: another row may have the amount that one row has lost.

    With `withdrawn`, a whole document has gone and `standing` is all the others. A text that
    names neither may then rest on one of those, so it is given the benefit of the doubt.
    """

    def __init__(
        self, changes: Sequence[Change], standing: Iterable[Line], *, withdrawn: bool = False
    ) -> None:
        self._withdrawn = withdrawn
        self._sieve = Sieve(change.old for change in changes)
        self._changes: dict[Hashable, list[Change]] = defaultdict(list)
        for change in changes:
            self._changes[change.old.sort, change.old.key].append(change)
        self._standing: dict[Hashable, list[tuple[Figure, Statement]]] = defaultdict(list)
        for statement in self._sieve.statements(standing) if changes else ():
            for figure in statement.figures:
                self._standing[figure.sort, figure.key].append((figure, statement))

    def __bool__(self) -> bool:
        return bool(self._changes)

    def found_in(self, lines: Iterable[Line], context: Words = frozenset()) -> list[Finding]:
        """`context` says what a line is about if it does not itself: an answer's questions."""
        holders: dict[Change, list[tuple[int, Line]]] = defaultdict(list)
        for statement in self._sieve.statements(lines):
            for figure in statement.figures:
                subject = statement.subject(figure)
                if change := self._change_of(figure, subject, context):
                    holders[change].append((len(telling(subject & change.subject)), statement.line))
        # Of several lines that give one figure, the one that is most about the same thing.
        return [Finding(change, max(own, key=itemgetter(0))[1]) for change, own in holders.items()]

    def left_standing(self) -> list[Finding]:
        """Where the changed text itself still gives the old figure for the same thing."""
        return [
            Finding(change, statement.line)
            for key, changes in self._changes.items()
            for change in changes[:_CHANGES_WEIGHED]
            if change.new and (subject := telling(change.statement.words | change.old.label))
            for figure, statement in self._standing.get(key, [])
            if not statement.line.cells
            and figure.is_same(change.old)
            and not figure.is_same(change.new)
            and subject <= statement.subject(figure)
            and change.new not in statement.figures
        ]

    def _change_of(self, figure: Figure, subject: Words, context: Words) -> Change | None:
        changes = [
            change
            for change in self._changes.get((figure.sort, figure.key), [])
            if figure.is_same(change.old) and not (change.new and figure.is_same(change.new))
        ]

        def closeness(change: Change) -> tuple[int, int]:
            return len(change.subject & subject), len(change.subject & context)

        closest = nlargest(_CHANGES_WEIGHED, changes, key=closeness)
        return next((each for each in closest if self._concerns(each, subject, context)), None)

    def _concerns(self, change: Change, subject: Words, context: Words) -> bool:
        changed = telling(change.subject)
        # "Un año" and "una hora" are said of anything.
        if change.old.sort == Sort.PERIOD and changed.isdisjoint(subject | context):
            return False
        for figure, statement in self._standing.get((change.old.sort, change.old.key), []):
            if not figure.is_same(change.old):
                continue
            other = telling(statement.subject(figure))
            if not change.new and (changed <= other or figure.sort in CONTACTS):
                return False  # It has only moved.
            if (subject | context) & (changed - other):
                continue
            if self._withdrawn or (subject | context) & (other - changed):
                return False
        return True


def _numbers_in(figure: Figure) -> list[int]:
    """One of these is in any line that writes the figure in digits."""
    key = figure.key[0] if isinstance(figure.key, tuple) else figure.key
    if not isinstance(key, int | float) or figure.sort in _SIGNS:
        return []
    if figure.sort == Sort.TIME:  # "Las 10 menos cuarto" is in the hour before.
        return [int(key) // 60 + hours for hours in (0, 1, 12, 13)]
    return [int(key)]
