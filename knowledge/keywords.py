"""BM25 terms: Spanish stems, with no regard to case or accents."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from qdrant_edge import Bm25, Bm25Config

Terms = dict[int, float]  # The hash of a stem, and its weight.

_TYPICAL_PASSAGE_TERMS = 45
_THOUSANDS_MARK = re.compile(r"(?<=\d)\.(?=\d{3}\b)")


class Vocabulary:
    """Counts the passages that hold each term.

    Qdrant can weigh terms by rarity itself, but Edge goes on counting deleted points.
    """

    def __init__(self) -> None:
        self._bm25 = Bm25(
            Bm25Config(language="spanish", ascii_folding=True, avg_len=_TYPICAL_PASSAGE_TERMS)
        )
        self._passages = 0
        self._passages_with: Counter[int] = Counter()

    def passage_terms(self, text: str) -> Terms:
        vector = self._bm25.embed_document(_THOUSANDS_MARK.sub("", text))
        return dict(zip(vector.indices, vector.values, strict=True))

    def query_terms(self, text: str) -> Terms:
        """Each term weighs its inverse document frequency."""
        vector = self._bm25.embed_query(_THOUSANDS_MARK.sub("", text))
        return {
            term: math.log((self._passages + 1) / (self._passages_with[term] + 0.5))
            for term in vector.indices
        }

    def add(self, passage_terms: Iterable[int]) -> None:
        self._passages += 1
        self._passages_with.update(iter(passage_terms))

    def remove(self, passage_terms: Iterable[int]) -> None:
        self._passages -= 1
        self._passages_with.subtract(iter(passage_terms))
