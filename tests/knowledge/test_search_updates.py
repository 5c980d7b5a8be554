"""Changes and damage, with the embedded index and with a server's client in its local mode."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from qdrant_client import QdrantClient, models

from knowledge.embedding import pack
from knowledge.index.edge import EdgeIndex
from knowledge.index.server import ServerIndex
from knowledge.models import Collection, Document, Passage
from knowledge.search import IndexUnavailable

QUESTION = "¿Cuánto cuesta cocina?"


@pytest.fixture
def server(settings, monkeypatch):
    client = QdrantClient(":memory:")
    monkeypatch.setattr(client, "close", lambda: None)  # A server outlives its clients.
    monkeypatch.setattr("knowledge.index.server.QdrantClient", lambda **options: client)
    settings.QDRANT_URL = "http://qdrant.invalid"
    return client


@pytest.fixture(params=["edge", "client"])
def either_index(request):
    if request.param == "client":
        request.getfixturevalue("server")


@pytest.fixture
def publish(embedder):
    """Stores a fee table of `rows` passages, all with one vector."""
    vector = pack(embedder.embed_passages(["Cocina cuesta 900 €."])[0])

    def store(price, *, rows=1, name="precios.txt"):
        document = Document.objects.create(
            collection=Collection.objects.get_or_create(name="general")[0],
            name=name,
            size_bytes=1,
            checksum=f"{name}{price}",
            status=Document.Status.READY,
            published_at=timezone.now(),
        )
        text = f"Cocina cuesta {price} €."
        Passage.objects.bulk_create(
            Passage(document=document, position=n, text=text, vector=vector, embedder=embedder.name)
            for n in range(rows)
        )
        return document

    return store


def change(document, **fields):
    document.passages.update(**fields)
    Document.objects.filter(pk=document.pk).update(published_at=timezone.now())


def prices(search, **options):
    return {hit.text.split()[2] for hit in search.search(QUESTION, **options).passages}


def test_a_search_sees_the_old_or_the_new_while_they_are_swapped(
    either_index, publish, open_search
):
    rows = 70  # More than one batch, and more than a search's candidates.
    document = publish(900, rows=rows)
    search, done = open_search(), threading.Event()
    (vector,) = search.embed([QUESTION])
    seen = set()

    def keep_searching():
        while not done.is_set():
            hits = search.rank(QUESTION, vector, limit=2 * rows).passages
            seen.add((len(hits), len({hit.text for hit in hits})))

    with ThreadPoolExecutor() as pool:
        searching = pool.submit(keep_searching)
        try:
            for price in (901, 903):
                change(document, text=f"Cocina cuesta {price} €.")
                search.refresh()
                document.delete()
                document = publish(price + 1, rows=rows)
                search.refresh()
        finally:
            done.set()
    searching.result()

    assert seen == {(rows, 1)}
    assert prices(search) == {"904"}


def test_points_being_written_or_removed_never_hide_the_rest(publish, open_search, monkeypatch):
    publish(900)
    search, seen = open_search(), []
    nearest = EdgeIndex.nearest
    monkeypatch.setattr(EdgeIndex, "is_shared", True)  # So that removed points linger.
    monkeypatch.setattr(EdgeIndex, "nearest", lambda *args: seen.append(args[2]) or nearest(*args))
    crowd = publish("cocina", rows=120, name="otro.txt")
    search.refresh()
    crowd.delete()
    search.refresh()
    seen.clear()

    assert prices(search) == {"900"}
    assert seen == [50, 200]


def test_a_replacement_during_the_reading_leaves_no_gap(publish, open_search):
    document = publish(900)
    search = open_search()
    change(document, text="Cocina cuesta 901 €.")
    pending = [document]

    def replace_first(execute, sql, *rest):
        if "knowledge_passage" in sql and pending:
            pending.pop().delete()
            publish(902)
        return execute(sql, *rest)

    with connection.execute_wrapper(replace_first):
        search.refresh()

    assert prices(search) == {"902"}


def test_a_disabled_passage_is_not_found_until_it_is_enabled(either_index, publish, open_search):
    document = publish(900)
    search = open_search()
    for disabled, expected in ((True, set()), (False, {"900"})):
        change(document, disabled=disabled)
        search.refresh()
        assert prices(search) == expected


def test_a_moved_and_renamed_document_is_followed(either_index, publish, open_search):
    publish(900)
    search = open_search()

    Document.objects.update(collection=Collection.objects.create(name="ventas"), name="tasas.txt")
    search.refresh()

    assert prices(search, collections=["general"]) == set()
    assert search.search(QUESTION, collections=["ventas"]).passages[0].document == "tasas.txt"


def test_next_years_fees_take_over_at_midnight(publish, open_search, monkeypatch):
    today = timezone.localdate()
    Document.objects.filter(pk=publish(900).pk).update(valid_until=today)
    Document.objects.filter(pk=publish(950).pk).update(valid_from=today + timedelta(days=1))
    search = open_search()
    assert prices(search) == {"900"}

    monkeypatch.setattr(timezone, "localdate", lambda: today + timedelta(days=1))
    search.refresh()

    assert prices(search) == {"950"}


def test_a_process_that_lags_keeps_its_version_on_a_shared_server(
    server, publish, open_search, monkeypatch
):
    document = publish(900)
    quick, slow = open_search(), open_search()
    monkeypatch.setattr("knowledge.retrieval.guarded_index.AUDIT_EVERY_S", 0)
    change(document, text="Cocina cuesta 950 €.")

    quick.refresh()
    assert (prices(quick), prices(slow)) == ({"950"}, {"900"})

    slow.refresh()
    quick.refresh()
    assert prices(quick) == prices(slow) == {"950"}
    assert server.count(server.get_collections().collections[0].name).count == 1


def mapped_files(folder):
    return [file for file in folder.rglob("*") if file.suffix in (".dat", ".mmap")]


def cut_short(folder):
    for file in mapped_files(folder):
        file.write_bytes(b"x")


def overwrite(folder):
    for file in folder.rglob("*.mmap"):
        with file.open("r+b") as content:
            content.write(b"\x7f" * 10_000)


@pytest.mark.parametrize("damage", [shutil.rmtree, cut_short, overwrite])
def test_a_damaged_index_is_rebuilt_while_keywords_answer(
    damage, publish, open_search, settings, tmp_path
):
    settings.DATA_DIR = tmp_path
    publish(900)
    search = open_search()

    damage(tmp_path / "index")

    assert prices(search) == {"900"}
    assert search.keywords_only
    search.refresh()
    assert prices(search) == {"900"}
    assert not search.keywords_only
    assert len(list((tmp_path / "index").glob("copy-*"))) == 1


def test_vectors_that_were_silently_wiped_are_noticed(publish, open_search, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    publish(900)
    search = open_search()
    (file,) = tmp_path.rglob("*.mmap")
    with file.open("r+b") as content:
        content.write(bytes(10_000))

    search.refresh()

    assert not file.exists()
    assert search.search(QUESTION).answerable


@pytest.mark.parametrize("lost", ["collection", "points"])
def test_a_server_that_lost_its_data_is_filled_again(lost, server, publish, open_search):
    publish(900)
    search = open_search()
    name = server.get_collections().collections[0].name
    if lost == "collection":
        server.delete_collection(name)
    else:
        server.delete(name, models.Filter())

    search.refresh()

    assert (server.count(name).count, prices(search), search.keywords_only) == (1, {"900"}, False)


def test_changes_still_arrive_while_the_server_is_down(server, publish, open_search, monkeypatch):
    monkeypatch.setattr("knowledge.search.REBUILD_EVERY_S", 0)
    document = publish(900)
    search = open_search()

    def refuse(*args, **options):
        raise IndexUnavailable("Down.")

    with monkeypatch.context() as outage:
        for method in ("__init__", "upsert", "count", "nearest", "matching"):
            outage.setattr(ServerIndex, method, refuse)
        change(document, text="Cocina cuesta 950 €.")
        search.refresh()
        assert (prices(search), search.keywords_only) == ({"950"}, True)
        assert prices(search, collections=["otra"]) == set()

    search.refresh()
    assert (prices(search), search.keywords_only) == ({"950"}, False)


def test_a_damaged_stored_vector_is_made_again(publish, open_search):
    publish(900).passages.update(vector=b"abc")

    assert open_search().search(QUESTION).answerable
