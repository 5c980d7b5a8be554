"""Choose the lines of a call that are nearest to a claim, and write them out for the model."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from base.language.numbers import in_digits
from base.language.text import folded
from tickets.verification.claims import Claim
from tickets.verification.lines import Line

_PREMISE_CHARACTERS = 700
_STEM_LETTERS = 5
_WORD = re.compile(r"[^\W_]{3,}|[0-9]+")
_QUESTION = re.compile(r"(?:^|(?<=[.!?] )|¿)[^.!?¿]*\?")
_PARTIES = {"es": ("Cliente", "Agente"), "en": ("Client", "Agent")}


def premise_for(claim: Claim, lines: Sequence[Line], language: str) -> str:
    """Empty if nobody whose words count has said anything."""
    passages = _passages(lines, language, claim.of_both_sides)
    wanted = stems(claim.hypothesis)
    counts = Counter(stem for passage in passages for stem in stems(passage) & wanted)
    nearness = [
        sum(math.log(1 + len(passages) / counts[stem]) for stem in sorted(stems(each) & wanted))
        for each in passages
    ]
    chosen: list[int] = []
    room = _PREMISE_CHARACTERS
    for index in sorted(range(len(passages)), key=lambda index: -nearness[index]):
        if not chosen or len(passages[index]) <= room:
            chosen.append(index)
            room -= len(passages[index])
    return " ".join(passages[index] for index in sorted(chosen))


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    return frozenset(word[:_STEM_LETTERS] for word in _WORD.findall(folded(text)))


def _passages(lines: Sequence[Line], language: str, both_sides: bool) -> list[str]:
    """A question stays with its answer, which may mean nothing alone."""
    caller, agent = _PARTIES[language]
    passages, asked = [], ""
    for line in lines:
        text = _written(line.text, language)
        if not line.by_agent:
            passages.append(f"{asked}{line.speaker or caller}: {text}")
            asked = ""
        elif both_sides:
            passages.append(f"{agent}: {text}")
        else:
            questions = _QUESTION.findall(text)
            asked = f"{agent}: {questions[-1].strip()} " if questions else ""
    return passages


@lru_cache(maxsize=4096)
def _written(text: str, language: str) -> str:
    text = in_digits(text, language, from_value=3)
    return text if text[-1:] in ".?!" else f"{text}."
