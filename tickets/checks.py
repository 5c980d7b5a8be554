"""Hold a summary against what the caller said. What only the agent said is no evidence."""

import re
from collections.abc import Sequence

from base.language.numbers import digit_runs, in_digits
from base.language.text import folded
from tickets import flags
from tickets.flags import Flag
from tickets.proposal import Proposal

_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*(?: ?[€%])?")
_NAME = re.compile(r"(?<=[\w,] )[A-ZÁÉÍÓÚÑ][^\W\d_]{2,}")
_CONTENT_WORD = re.compile(r"[^\W\d_]{4,}")
_SPELLING = re.compile(r"arroba|punto|\bat\b|\bdot\b|\W")
_PHONE_DIGITS = 9
_STEM_LETTERS = 5


class Checker:
    def __init__(self, caller_lines: Sequence[str], language: str, caller_number: str) -> None:
        self._language = language
        # Line by line: reading numbers is quadratic, and holds the GIL while it runs.
        runs = [run for line in caller_lines for run in digit_runs(line, language)]
        self._figures = set().union(*map(_readings, runs))
        lines = list(map(folded, caller_lines))
        self._said = "\n".join(lines)
        self._spelled = "".join(_SPELLING.sub("", line) for line in lines)
        numbers = [caller_number, *("".join(run) for run in runs)]
        self._has_number = any(sum(map(str.isdigit, each)) >= _PHONE_DIGITS for each in numbers)

    def flags_for(self, proposal: Proposal) -> list[Flag]:
        summary = proposal.summary
        rest = _EMAIL.sub(" ", summary)
        figures = _FIGURE.findall(in_digits(rest, self._language, from_value=3))
        unsaid = [
            *(email for email in _EMAIL.findall(summary) if _letters(email) not in self._spelled),
            *(figure for figure in figures if _digits(figure) not in self._figures),
            *(name for name in _NAME.findall(rest) if folded(name) not in self._said),
        ]
        found = [Flag(flags.NOT_SAID, value) for value in dict.fromkeys(unsaid)]
        if not _shares_words(summary, [line.text for line in proposal.evidence]):
            found.append(Flag(flags.UNLIKE_CALL))
        if not self._has_number:
            found.append(Flag(flags.NO_NUMBER))
        return found


def _readings(groups: Sequence[str]) -> set[str]:
    """Each group and each join of neighbours: people say phones and prices in pieces."""
    return {
        "".join(groups[start:end]).lstrip("0")
        for start in range(len(groups))
        for end in range(start + 1, min(start + 15, len(groups)) + 1)
    }


def _digits(figure: str) -> str:
    return re.sub(r"[.,]00\b|\D", "", figure).lstrip("0")


def _letters(text: str) -> str:
    return re.sub(r"\W", "", folded(text))


def _shares_words(summary: str, cited: Sequence[str]) -> bool:
    """A third is enough: this catches a summary of something else, and nothing subtler."""
    words = _CONTENT_WORD.findall(folded(summary))
    cited_words = {word for line in cited for word in _CONTENT_WORD.findall(folded(line))}
    stems = (word[: min(_STEM_LETTERS, len(word) - 1)] for word in words)
    shared = sum(any(each.startswith(stem) for each in cited_words) for stem in stems)
    return shared > 0 and shared * 3 >= len(words)
