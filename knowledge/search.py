"""Hybrid search over the documents in use, kept up to date and in repair."""

import logging
import threading
import time
from typing import Self

from base.hub import ModelUnavailable
from knowledge.embedding import (
    Embedder,
    current_embedder,
    load_embedder,
    refused_default,
    stored_embedder_name,
)
from knowledge.index.interface import IndexUnavailable
from knowledge.retrieval.finder import Finder
from knowledge.retrieval.mirror import Mirror
from knowledge.retrieval.ranking import Hit, SearchResult
from knowledge.retrieval.takeover import Reembedding, Takeover

__all__ = ["Hit", "IndexUnavailable", "KnowledgeSearch", "SearchResult"]

logger = logging.getLogger(__name__)

REBUILD_EVERY_S = 5


class KnowledgeSearch(Finder):
    """One process's view of the passages. Any thread may call any method."""

    def __init__(self, mirror: Mirror, takeover: Takeover | None) -> None:
        super().__init__(mirror.shelf)
        self._refreshing = threading.Lock()
        self._mirror = mirror
        self._takeover = takeover
        self._next_rebuild_s = 0.0
        self._closed = False

    @classmethod
    def open(cls) -> Self:
        """Blocks until warm. Raises `ModelUnavailable` or `IndexUnavailable`."""
        embedder = current_embedder()
        takeover = Takeover(embedder) if Takeover.is_needed(embedder) else None
        if takeover is not None:
            logger.warning(
                "A running server embeds the stored passages again with %s: %d of %d are done.",
                *(embedder.name, takeover.progress.done, takeover.progress.total),
            )
            embedder = _outgoing_embedder() or embedder
        search = cls(Mirror(embedder, changing_embedder=takeover is not None), takeover)
        search.search("¿Cuándo empieza el curso?")
        return search

    @property
    def instead_of(self) -> str | None:
        """The default embedder, if the hub refused it."""
        return None if self._takeover else refused_default(self._shelf.embedder)

    @property
    def reembedding(self) -> Reembedding | None:
        """How far a change of embedder has come."""
        return takeover.progress if (takeover := self._takeover) else None

    @property
    def keywords_only(self) -> bool:
        """While the index is damaged or unreachable, or most passages lack a usable vector."""
        return self._shelf.keywords_only

    def refresh(self, *, reembed: bool = True) -> None:
        """Apply what was published or removed, repair the index, and advance a takeover a step."""
        with self._refreshing:
            if self._closed:
                return
            self._mirror.update()
            self._shelf.check_index()
            takeover = self._takeover if reembed else None
            if takeover is not None:
                takeover.step()
            if takeover is not None and takeover.is_ready:
                if self._rebuild(takeover.embedder, changing_embedder=False):
                    takeover.finish()
                    self._takeover = None
            elif self._shelf.problem is not None:
                self._rebuild(self._shelf.embedder, changing_embedder=self._takeover is not None)

    def close(self) -> None:
        with self._refreshing:
            self._closed = True
            self._shelf.close()

    def _rebuild(self, embedder: Embedder, *, changing_embedder: bool) -> bool:
        """From the database, while the old shelf serves."""
        if time.monotonic() < self._next_rebuild_s:
            return False
        try:
            mirror = Mirror(embedder, changing_embedder=changing_embedder)
        except IndexUnavailable as error:
            logger.warning("Could not rebuild the search index. %s", error)
            self._next_rebuild_s = time.monotonic() + REBUILD_EVERY_S
            return False
        old, self._mirror, self._shelf = self._shelf, mirror, mirror.shelf
        old.close()
        logger.info("Rebuilt the search index with %s.", embedder.name)
        return True


def _outgoing_embedder() -> Embedder | None:
    try:
        return load_embedder(name) if (name := stored_embedder_name()) else None
    except ModelUnavailable as error:
        logger.warning("%s Keywords answer until the passages are embedded again.", error)
        return None
