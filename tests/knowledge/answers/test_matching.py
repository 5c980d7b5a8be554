from datetime import timedelta

import pytest
from django.utils import timezone

from centralita.demo import answers as demo
from knowledge.answers.matching import AnswerBook, Match
from knowledge.answers.models import ApprovedAnswer

NEAR = "¿Dónde puedo aparcar el coche?"
PHRASINGS = "¿Dónde puedo aparcar?\n¿Se puede dejar el coche?"


def said(book, question="¿Hay aparcamiento?", vector=None, **options):
    match = book.match(question, vector, **{"language": "es"} | options)
    return match and match.text


def test_a_match_needs_no_database_or_embedder(book, approve, search, django_assert_num_queries):
    answer = approve("¿Dónde puedo aparcar?\n¿Hay aparcamiento?")
    book.refresh()
    search.embedded.clear()

    with django_assert_num_queries(0):
        match = book.match("hola buenas tienen parking", None, language="es")

    assert match == Match("Sí.", answer.pk, "¿Hay aparcamiento?")
    assert search.embedded == []


def test_the_same_hour_of_the_evening_is_another_number(book, approve):
    approve("¿Abren a las 8:00?")
    approve("Are you open at 8 am?", language="en")
    book.refresh()

    assert said(book, "¿Abren a las ocho?") == "Sí."
    assert said(book, "¿Abren a las 20:00?") is None
    assert said(book, "are you open at 8 am", language="en") == "Sí."
    assert said(book, "Are you open at 8 pm?", language="en") is None


@pytest.mark.parametrize(
    ("language", "question", "own", "others"),
    [
        ("es", "¿Cuándo empieza el grupo {}?", "A", ["E", "e", "O", "B", ""]),
        ("es", "¿El grupo {} tiene clase los viernes?", "E", ["A", "a", ""]),
        ("es", "¿Dónde está el taller {}?", "A", ["E", "e", "U"]),
        ("es", "¿Dónde está el aula {}?", "C", ["S", "Z"]),
        ("es", "¿Piden el nivel {}2 de inglés?", "A", ["B", "e", ""]),
        ("es", "¿Puedo cambiar del grupo {}?", "A al B", ["B al A", "E al B"]),
        ("en", "When does group {} start?", "A", ["I", "E", ""]),
    ],
)
def test_another_letter_is_another_question(book, approve, language, question, own, others):
    approve(question.format(own), language=language)
    book.refresh()

    assert said(book, question.format(own).lower(), language=language) == "Sí."
    for other in others:
        assert said(book, question.format(other), language=language) is None


def test_a_letter_that_is_a_word_names_nothing(book, approve):
    approve("¿Hay un grupo online?\n¿Abren a las 8?")
    book.refresh()

    for question in (
        "e hay un grupo a distancia",
        "¿Hay Un Grupo A Distancia?",
        "¿Y abren a las 8?",
    ):
        assert said(book, question) == "Sí."


def test_only_the_agents_language_and_collections_count(book, approve):
    approve(collection="sales")
    book.refresh()

    assert said(book) == said(book, collections=("sales", "fees")) == "Sí."
    assert said(book, collections=("fees",)) is None
    assert said(book, language="en") is None


def test_two_answers_that_fit_cancel_out_unless_they_say_the_same(book, approve):
    approve(collection="one")
    other = approve("¿Tiene parking el centro?", "No.", collection="two")
    book.refresh()
    assert said(book) is None
    assert said(book, collections=("two",)) == "No."

    other.text = "Sí."
    other.save()
    book.refresh()
    assert said(book) == "Sí."


@pytest.mark.parametrize(
    ("field", "days", "spoken"),
    [
        ("valid_until", 0, "Sí."),
        ("valid_until", -1, None),
        ("valid_from", 0, "Sí."),
        ("valid_from", 1, None),
    ],
)
def test_dates_include_their_own_day(book, approve, field, days, spoken):
    approve(**{field: timezone.localdate() + timedelta(days)})
    book.refresh()
    assert said(book) == spoken


def test_a_suspension_or_a_deletion_takes_effect_at_the_next_refresh(book, approve):
    answer = approve()
    book.refresh()
    ApprovedAnswer.objects.update(suspended_at=timezone.now())
    book.refresh()
    assert said(book) is None

    ApprovedAnswer.objects.update(suspended_at=None)
    book.refresh()
    assert said(book) == "Sí."

    answer.delete()
    book.refresh()
    assert said(book) is None


def test_a_correction_takes_effect_though_the_embedder_fails(book, approve, search):
    answer = approve()
    book.refresh()
    answer.text, answer.questions = "Ya no.", "¿Hay parking?"
    answer.save()
    search.embed = lambda queries: 1 / 0

    with pytest.raises(ZeroDivisionError):
        book.refresh()

    assert said(book) == "Ya no."


def test_nothing_is_embedded_twice(book, approve, search, django_assert_num_queries):
    approve()
    book.refresh()
    search.embedded.clear()

    with django_assert_num_queries(1):
        book.refresh()
    AnswerBook(search).refresh()

    assert search.embedded == []


def test_many_answers_are_embedded_over_several_refreshes(book, approve):
    for number in range(12):
        approve(f"¿Dónde está el aula {number}?", f"Planta {number}.")
    book.refresh()
    assert said(book, "dónde está el aula once") == "Planta 11."
    book.refresh()
    assert not ApprovedAnswer.objects.filter(vectors_of="").exists()


def test_a_looser_wording_needs_the_embedder_to_agree(book, approve, search):
    approve(PHRASINGS)
    book.refresh()
    near, far = search.embed([NEAR, "Otra cosa distinta"])

    assert said(book, NEAR, near) == "Sí."
    assert said(book, NEAR, far) is None
    assert said(book, NEAR, None) is None
    assert said(book, NEAR, near[:10]) is None


def test_a_new_embedder_is_noticed(book, approve, search):
    approve(PHRASINGS)
    book.refresh()
    (old,) = search.embed([NEAR])
    search.embedder_name = "other words"
    assert said(book, NEAR, old) is None

    book.refresh()
    assert said(book, NEAR, search.embed([NEAR])[0]) == "Sí."


@pytest.mark.parametrize("question", ["", "¿?", "\x00\ud800", "hola", "¿Hay aparcamiento? " * 500])
def test_noise_matches_nothing(book, approve, question):
    approve("¿Hay aparcamiento?\nHola")
    book.refresh()
    assert said(book, question) is None


def test_the_demo_loads_once_and_spares_what_was_edited(book):
    demo.load()
    ApprovedAnswer.objects.filter(demo_name="parking").update(text="No.", approved_by="ana")
    demo.load()
    book.refresh()
    assert ApprovedAnswer.objects.count() == 3
    assert "12 euros" in said(book, "cuánto vale el certificado de notas")

    demo.remove()
    assert [answer.text for answer in ApprovedAnswer.objects.all()] == ["No."]
