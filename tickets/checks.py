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
_PHONE_DIGITS = 9
_STEM_LETTERS = 5


def check(proposal: Proposal, caller_words: str, language: str, caller_number: str) -> list[Flag]:
    summary = proposal.summary
    runs = digit_runs(caller_words, language)
    figures_said = set().union(*map(_readings, runs))
    said = folded(caller_words)
    spelled = re.sub(r"arroba|punto|\bat\b|\bdot\b|\W", "", said)
    rest = _EMAIL.sub(" ", summary)
    unsaid = [
        *(email for email in _EMAIL.findall(summary) if _letters(email) not in spelled),
        *(
            figure
            for figure in _FIGURE.findall(in_digits(rest, language, from_value=3))
            if _digits(figure) not in figures_said
        ),
        *(name for name in _NAME.findall(rest) if folded(name) not in said),
    ]
    found = [Flag(flags.NOT_SAID, value) for value in dict.fromkeys(unsaid)]
    if not _shares_words(summary, " ".join(line.text for line in proposal.evidence)):
        found.append(Flag(flags.UNLIKE_CALL))
    has_number = sum(map(str.isdigit, caller_number)) >= _PHONE_DIGITS
    if not has_number and not any(len("".join(run)) >= _PHONE_DIGITS for run in runs):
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


def _shares_words(summary: str, cited: str) -> bool:
    """A third is enough: this catches a summary of something else, and nothing subtler."""
    words = _CONTENT_WORD.findall(folded(summary))
    cited_words = _CONTENT_WORD.findall(folded(cited))
    stems = (word[: min(_STEM_LETTERS, len(word) - 1)] for word in words)
    shared = sum(any(each.startswith(stem) for each in cited_words) for stem in stems)
    return shared > 0 and shared * 3 >= len(words)
