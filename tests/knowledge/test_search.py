import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from knowledge.search import IndexUnavailable, KnowledgeSearch, SearchResult
from knowledge.services import delete_document
from tests.knowledge.samples import ingested

NOTHING = SearchResult(answerable=False, passages=[])


@pytest.fixture
def search(open_search) -> KnowledgeSearch:
    ingested()
    return open_search()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Hola, buenos días, quería saber cuánto cuesta el ciclo de enfermería", "1.200 €"),
        ("SECRETARIA", "de 9:00 a 14:00"),
        ("reclamaciones", "quince días"),
        ("¿Dónde puedo aparcar el coche?", "aparcamiento"),
        ("1200", "Enfermería"),
    ],
)
def test_a_question_finds_its_passage(search: KnowledgeSearch, question: str, answer: str) -> None:
    result = search.search(question)

    assert result.answerable
    assert answer in result.passages[0].text
    assert [hit.document for hit in result.passages] == ["guia.md"] * 3
    assert result.passages == sorted(result.passages, key=lambda hit: -hit.score)


def test_an_unrelated_question_is_not_answerable(search: KnowledgeSearch) -> None:
    assert not search.search("¿Quién pintó el Guernica?").answerable


def test_odd_queries_are_harmless(search: KnowledgeSearch) -> None:
    assert search.search("") == search.search(" ¿? \0\ud800") == NOTHING
    assert len(search.search("de la", limit=99).passages) == 5
    assert "quince" in search.search("eh " * 500_000 + "una reclamación").passages[0].text


def test_an_empty_index_answers_nothing(open_search) -> None:
    assert open_search().search("¿Cuánto cuesta?") == NOTHING


def test_a_collection_limits_the_search(search: KnowledgeSearch) -> None:
    ingested("El curso de cocina cuesta 900 €.", "oferta.txt", "ventas")
    search.refresh()

    hits = search.search("precio de enfermería", collection="ventas").passages

    assert [hit.document for hit in hits] == ["oferta.txt"]


def test_refresh_applies_additions_and_deletions(search: KnowledgeSearch) -> None:
    question = "¿A qué hora abre la cafetería?"
    before = search.search(question)
    menu = ingested("La cafetería abre a las ocho.", "cafeteria.txt")

    search.refresh()
    assert search.search(question).passages[0].document == "cafeteria.txt"

    delete_document(menu)
    search.refresh()
    assert search.search(question) == before


def test_search_makes_no_query_and_an_idle_refresh_one(
    search: KnowledgeSearch, django_assert_num_queries
) -> None:
    with django_assert_num_queries(0):
        search.search("matrícula")
    with django_assert_num_queries(1):
        search.refresh()


def test_searching_goes_on_while_another_thread_refreshes(search: KnowledgeSearch) -> None:
    done = threading.Event()

    def keep_searching() -> set[bool]:
        found = {"quince" in search.search("reclamación").passages[0].text}
        while not done.is_set():
            found.add("quince" in search.search("reclamación").passages[0].text)
        return found

    with ThreadPoolExecutor() as pool:
        searching = pool.submit(keep_searching)
        try:
            for number in range(5):
                document = ingested(f"El aula {number} tiene proyector.", "aulas.txt")
                search.refresh()
                delete_document(document)
                search.refresh()
        finally:
            done.set()

    assert searching.result() == {True}


def test_a_late_call_after_closing_is_harmless(search: KnowledgeSearch) -> None:
    search.close()
    search.refresh()

    assert search.search("matrícula") == NOTHING


def test_an_unreachable_qdrant_server_is_named(open_search, settings, refusing_port: int) -> None:
    settings.QDRANT_URL = f"http://127.0.0.1:{refusing_port}"

    with pytest.raises(IndexUnavailable, match="QDRANT_URL"):
        open_search()
