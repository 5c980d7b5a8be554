import pytest

from knowledge.search import IndexUnavailable, KnowledgeSearch, SearchResult
from knowledge.services import delete_document
from tests.knowledge.samples import ingested


def found_nothing(result: SearchResult) -> bool:
    return (result.answerable, result.passages) == (False, [])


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
    assert found_nothing(search.search(""))
    assert found_nothing(search.search(" ¿? \0\ud800", earlier=["", "\0", "x" * 99_999]))
    assert len(search.search("de la", limit=99).passages) == 5
    assert "quince" in search.search("eh " * 500_000 + "una reclamación").passages[0].text


def test_an_empty_index_answers_nothing(open_search) -> None:
    assert found_nothing(open_search().search("¿Cuánto cuesta?"))


def test_a_collection_limits_the_search(search: KnowledgeSearch) -> None:
    ingested("El curso de cocina cuesta 900 €.", "oferta.txt", "ventas")
    search.refresh()

    hits = search.search("precio de enfermería", collections=["ventas"]).passages

    assert [hit.document for hit in hits] == ["oferta.txt"]


def test_an_agent_may_search_several_collections(search: KnowledgeSearch) -> None:
    offer = ingested("El curso de cocina cuesta 900 €.", "oferta.txt", "ventas")
    ingested("El autobús sale a las ocho.", "bus.txt", "transporte")
    search.refresh()

    hits = search.search("precio de cocina", collections=["ventas", "transporte"]).passages

    assert [hit.document for hit in hits] == ["oferta.txt", "bus.txt"]
    assert (hits[0].document_id, hits[0].passage_id) == (offer.pk, offer.passages.get().pk)
    assert found_nothing(search.search("precio de cocina", collections=["borrada"]))


def test_the_verdict_does_not_depend_on_the_limit(search: KnowledgeSearch) -> None:
    for question in ("¿Cuánto cuesta un billete a Londres?", "¿Abren los viernes?", "¿Hay wifi?"):
        assert len({search.search(question, limit=limit).answerable for limit in (1, 3, 10)}) == 1


def test_a_follow_up_is_searched_with_its_subject(search: KnowledgeSearch) -> None:
    result = search.search("¿y cuánto tarda?", earlier=["Quiero poner una reclamación"])

    assert result.answerable
    assert "reclamación" in result.question
    assert "quince días" in result.passages[0].text


def test_a_vector_of_a_replaced_embedder_is_not_used(search: KnowledgeSearch) -> None:
    (vector,) = search.embed(["matrícula"])

    assert not search.rank("matrícula", vector, embedder_name=search.embedder_name).keywords_only
    assert search.rank("matrícula", vector, embedder_name="earlier").keywords_only
    assert search.rank("matrícula", vector[:9]).keywords_only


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


def test_a_late_call_after_closing_is_harmless(search: KnowledgeSearch) -> None:
    search.close()
    search.refresh()

    assert found_nothing(search.search("matrícula"))


def test_an_unreachable_qdrant_server_is_named(open_search, settings, refusing_port: int) -> None:
    settings.QDRANT_URL = f"http://127.0.0.1:{refusing_port}"

    with pytest.raises(IndexUnavailable, match="QDRANT_URL"):
        open_search()
