"""Take the corrections made to one version of a document over to another."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from heapq import nlargest

from base.language.text import bare_words
from knowledge.models import Correction, Passage

_TOKEN = re.compile(r"\w+(?:[.,:/@-]\w+)*|\s|\S")


@dataclass(frozen=True)
class Merged:
    text: str
    complete: bool  # False if the new version has itself changed some of the corrected words.


def placed(corrections: Iterable[Correction], texts: Sequence[str]) -> dict[int, Correction]:
    """By position, those whose original passage is among the texts."""
    free: dict[str, list[int]] = defaultdict(list)
    for position, text in enumerate(texts):
        free[text].append(position)
    places = {}
    for correction in corrections:
        if positions := free[correction.original]:
            _, position = min((abs(each - correction.position), each) for each in positions)
            positions.remove(position)
            places[position] = correction
    return places


def is_fulfilled(correction: Correction, texts: Sequence[str]) -> bool:
    """Whether the same edit has been made in the file itself, and under the same heading."""
    before, after = set(correction.original.splitlines()), set(correction.wanted_text.splitlines())
    if correction.disabled or after <= before:
        return False
    passages = [set(text.splitlines()) for text in texts]
    heading = correction.wanted_text.partition("\n")[0]
    under_it = {line for lines in passages if heading in lines for line in lines}
    return after - before <= under_it and all(map((before - after).isdisjoint, passages))


def likeliest_passages(correction: Correction, count: int = 3) -> list[Passage]:
    """What its passage may have become. A line that it corrected outweighs all other words."""
    words = set(bare_words(correction.original).split())
    corrected = set(correction.original.splitlines()) - set(correction.wanted_text.splitlines())

    def likeness(passage: Passage) -> tuple[int, float]:
        own = set(bare_words(passage.text).split())
        shared = len(own & words) / max(len(own | words), 1)
        return len(corrected.intersection(passage.text.splitlines())), shared

    return nlargest(count, correction.document.passages.only("document", "text"), key=likeness)


def merged(original: str, edited: str, current: str) -> Merged:
    """`current` with the changes that made `edited` out of `original`, for a person to check."""
    before, after, tokens = (_TOKEN.findall(text) for text in (original, edited, current))
    kept = SequenceMatcher(None, before, tokens, autojunk=False).get_matching_blocks()
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    complete = True
    for tag, start, end, edit_start, edit_end in reversed(edits):
        if tag == "equal":
            continue
        blocks = (
            each for each in kept if each.size and each.a <= start <= end <= each.a + each.size
        )
        if block := next(blocks, None):
            shift = block.b - block.a
            tokens[start + shift : end + shift] = after[edit_start:edit_end]
        else:
            complete = False
    return Merged("".join(tokens), complete)
