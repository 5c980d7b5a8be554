import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from knowledge.embedding import Embedder, current_embedder
from knowledge.search import KnowledgeSearch


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path: Path) -> Path:
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


@pytest.fixture
def embedder(db) -> Embedder:
    return current_embedder()


@pytest.fixture
def open_search(db) -> Iterator[Callable[[], KnowledgeSearch]]:
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(KnowledgeSearch.open()))


@pytest.fixture
def refusing_port() -> Iterator[int]:
    """A loopback port that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
