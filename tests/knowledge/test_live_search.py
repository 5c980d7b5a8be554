import asyncio
import threading

import pytest
from django.core.files.base import ContentFile

from knowledge.live_search import LiveSearch
from knowledge.search import KnowledgeSearch
from knowledge.services import add_document, ingest_now
from tests.support.waiting import eventually


@pytest.fixture
def held(transactional_db):
    """The real search, with an embedder that waits until it is let go."""
    for name, text in {"bus.txt": "El autobús sale a las ocho.", "bar.txt": "Hay menú."}.items():
        ingest_now(add_document(name, ContentFile(text.encode())).document)
    search = KnowledgeSearch.open()
    embed, search.batches, search.go = search.embed, [], threading.Event()

    def waiting(queries):
        search.batches.append(queries)
        search.go.wait()
        return embed(queries)

    search.embed = waiting
    yield search
    search.go.set()
    search.close()


async def test_keywords_answer_alone_when_the_embedder_is_late(held):
    live = LiveSearch(held, deadline_s=0.01, one_thread=False)
    found = await live.find("¿A qué hora salen los autobuses?", limit=3)
    assert found.keywords_only
    assert [hit.document for hit in found.result.passages] == ["bus.txt"]
    await live.close()


async def test_waiting_queries_go_in_batches_and_callers_go_first(held):
    live = LiveSearch(held, deadline_s=300, one_thread=False)

    def find(text, ahead):
        return asyncio.create_task(live.find(text, limit=3, ahead=ahead))

    first = find("primera", True)
    await eventually(lambda: held.batches)
    rest = [find("antes", True), find("comer", False), find("viajar", False)]
    abandoned = find("nadie", False)
    await asyncio.sleep(0)
    abandoned.cancel()
    await asyncio.wait([abandoned])
    held.go.set()
    results = await asyncio.gather(first, *rest)
    assert held.batches == [["primera"], ["comer", "viajar"], ["antes"]]
    assert [found.result.passages[0].document for found in results[2:]] == ["bar.txt", "bus.txt"]
