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
_YES_OR_NO = re.compile(r"(?:\w+,? ){0,2}?(?:(?P<no>no)|si|eso|vale|yes|yeah|sure|ok|okay)\b")
_NEGATION = re.compile(r"\b(?:no|ni|sin|nunca|rechaza|not|never|without|declines?)\b|n't")
_SHORT_ANSWER_WORDS = 4
_PARTIES = {"es": ("Cliente", "Agente"), "en": ("Client", "Agent")}


def premise_for(claim: Claim, lines: Sequence[Line], language: str) -> str:
    """Empty if nobody whose words count has said anything."""
    if claim.of_both_sides:
        passages = _both_sides(lines, language)
    else:
        passages = _callers_side(lines, language, claim)
    wanted = _stems(claim.hypothesis)
    counts = Counter(stem for passage in passages for stem in _stems(passage) & wanted)
    nearness = [
        sum(math.log(1 + len(passages) / counts[stem]) for stem in sorted(_stems(each) & wanted))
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
def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:_STEM_LETTERS] for word in _WORD.findall(folded(text)))


def _both_sides(lines: Sequence[Line], language: str) -> list[str]:
    caller, agent = _PARTIES[language]
    return [
        f"{agent if line.by_agent else line.speaker or caller}: {_written(line.text, language)}"
        for line in lines
    ]


def _callers_side(lines: Sequence[Line], language: str, claim: Claim) -> list[str]:
    """The agent's question comes only with an answer that means nothing alone."""
    denies = bool(_NEGATION.search(folded(claim.hypothesis)))
    passages: list[str] = []
    asked: list[str] = []
    for line in lines:
        text = _written(line.text, language)
        if line.by_agent:
            asked = _QUESTION.findall(text)[-1:]
            continue
        answer = _YES_OR_NO.match(folded(text[:60]))
        # The model takes an offer for a request, even one that the caller turned down.
        declined = answer and answer["no"] and not denies
        if declined or not (answer or len(text.split()) <= _SHORT_ANSWER_WORDS):
            asked = []
        said = f"{line.speaker}: {text}" if line.speaker else text[:1].upper() + text[1:]
        passages.append(" ".join([*asked, said]))
        asked = []
    return passages


@lru_cache(maxsize=4096)
def _written(text: str, language: str) -> str:
    text = in_digits(text, language, from_value=3)
    return text if text[-1:] in ".?!" else f"{text}."
