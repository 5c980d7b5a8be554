"""From a caller's words to passages, on whichever shelf serves."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.embedding import Embedder, Vector
from knowledge.retrieval.follow_ups import REMEMBERED_UTTERANCES, completed
from knowledge.retrieval.ranking import SearchResult, ranked
from knowledge.retrieval.shelf import Shelf
from knowledge.text import clean_line

MAX_QUERY_CHARS = 600


class Finder:
    """It never touches the database. Any thread may call any method."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    @property
    def embedder_name(self) -> str:
        """It changes when another embedder takes over."""
        return self._shelf.embedder.name

    @property
    def is_empty(self) -> bool:
        return not len(self._shelf)

    def search(
        self,
        query: str,
        *,
        limit: int = 3,
        collections: Sequence[str] = (),
        earlier: Sequence[str] = (),
    ) -> SearchResult:
        """No collections means all. `earlier` is what the caller said before, oldest first."""
        question, embed = self.complete(query, earlier), self.fixed_embed()
        return self.rank(
            question,
            embed([question])[0],
            limit=limit,
            collections=collections,
            embedder_name=embed.embedder.name,
        )

    def complete(self, query: str, earlier: Sequence[str]) -> str:
        """The question to search for. Of a very long query, the end is used."""
        recent = [_usable_part(utterance) for utterance in earlier[-REMEMBERED_UTTERANCES:]]
        return completed(_usable_part(query), recent, self._shelf.knows)

    def embed(self, queries: Sequence[str]) -> list[Vector]:
        """The slow half of `search`."""
        return self.fixed_embed()(queries)

    def fixed_embed(self) -> "FixedEmbed":
        """An `embed` that stays with today's embedder, for whoever keeps or compares vectors."""
        return FixedEmbed(self._shelf.embedder)

    def rank(
        self,
        query: str,
        vector: Vector | None,
        *,
        limit: int = 3,
        collections: Sequence[str] = (),
        embedder_name: str | None = None,
    ) -> SearchResult:
        """The quick half, for a question that `complete` gave and its vector.

        Keywords answer alone without one, or if its embedder has been replaced meanwhile.
        """
        question, shelf = _usable_part(query), None
        while limit > 0 and any(map(str.isalnum, question)) and shelf is not self._shelf:
            shelf = self._shelf  # If it turns out to be closed, another may have replaced it.
            if vector is not None and (
                embedder_name not in (None, shelf.embedder.name)
                or len(vector) != shelf.embedder.dimensions
            ):
                vector = None
            if found := shelf.candidates(question, vector, limit, collections):
                return ranked(question, found, limit)
        return SearchResult(answerable=False, passages=[], question=question)


@dataclass(frozen=True)
class FixedEmbed:
    """Two are equal if their vectors can be compared."""

    embedder: Embedder

    def __call__(self, queries: Sequence[str]) -> list[Vector]:
        return self.embedder.embed_queries([_usable_part(query) for query in queries])


def _usable_part(query: str) -> str:
    return clean_line(query)[-MAX_QUERY_CHARS:]
