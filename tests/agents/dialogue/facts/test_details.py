"""Email addresses, ID numbers, and the answers to the agent's own questions. All are invented."""

import pytest

from agents.dialogue.facts import Kind, read_facts
from agents.dialogue.facts.agent import agent_words
from telemetry.trace import Utterance


def values(facts):
    return [fact.value for fact in facts.items if fact.kind is not Kind.PROBLEM]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Lucía punto Ferrer arroba gmail punto com.", "lucia.ferrer@gmail.com"),
        (
            "Mi correo es lucia ferrer noventa y dos arroba gmail punto com.",
            "luciaferrer92@gmail.com",
        ),
        ("Envíelo a ana guion bajo gil arroba mi centro punto es, gracias.", "ana_gil@micentro.es"),
        ("Es eme punto ruiz, todo junto, arroba example punto org.", "m.ruiz@example.org"),
        ("Es a punto ruiz arroba example punto com punto ar.", "a.ruiz@example.com.ar"),
        ("Es jota a lopez arroba example punto com.", "jalopez@example.com"),
        ("Mi DNI es 12345678Z.", "12345678Z"),
        ("Es el 12.345.678-Z.", "12345678Z"),
        ("Doce, treinta y cuatro, cincuenta y seis, setenta y ocho, letra zeta.", "12345678Z"),
        (
            "Doce millones trescientos cuarenta y cinco mil seiscientos setenta y ocho zeta.",
            "12345678Z",
        ),
        ("Cuatro ceros, doce, treinta y cuatro, uve doble.", "00001234W"),
        ("Mi NIE es equis uno dos tres cuatro cinco seis siete ele.", "X1234567L"),
        ("Y1234567X.", "Y1234567X"),
        ("Mi DNI es 12345678 y quiero un certificado.", "12345678"),
    ],
)
def test_a_detail_is_read_as_it_is_written(hear, said, expected):
    assert values(hear(said)) == [expected]


@pytest.mark.parametrize(
    "said",
    [
        "He escrito a secretaria arroba centro punto es y nadie contesta.",
        "No me funciona el gmail.",
        "No encuentro la arroba en el teclado.",
        "Mi expediente es el 12345678.",
        "No entiendo la letra de mi hijo.",
    ],
)
def test_no_detail_is_invented(hear, said):
    assert values(hear(said)) == []


def test_a_written_address_is_no_name_and_no_phone_number():
    facts = read_facts([Utterance("user", "Es Ana.Dos612345678@Example.com.")], "es")
    assert [fact.value for fact in facts.items] == ["ana.dos612345678@example.com"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["> ¿Su DNI?", "Doce treinta y cuatro", "> Sí.", "cincuenta y seis 78", "zeta"],
            "12345678Z",
        ),
        (["> ¿Su DNI?", "12345678.", "> ¿Y la letra?", "La zeta."], "12345678Z"),
        (
            ["> ¿Su correo?", "Ana punto gil", "> Sí.", "arroba gmail punto com"],
            "ana.gil@gmail.com",
        ),
        (["> ¿Su correo?", "Ana punto", "gil arroba gmail", "punto com"], "ana.gil@gmail.com"),
    ],
)
def test_a_detail_may_come_in_pieces(hear, lines, expected):
    facts = hear(*lines)
    assert ([fact.value for fact in facts.items], facts.corrections) == ([expected], ())


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Mi DNI es 12345678Z.", "Perdón, 12345687K."], "12345687K"),
        (["Mi DNI es 12345678 be, no, perdón, la letra es zeta."], "12345678Z"),
        (["Mi DNI es 12345678Z, perdón, acaba en 87."], "12345687Z"),
        (["ana arroba gmail punto com", "> ¿ana@gmail.com?", "No, de hotmail."], "ana@hotmail.com"),
        (["ana arroba example punto com, perdón, punto es"], "ana@example.es"),
        (["ana arroba gmail punto com", "Mejor a eva arroba gmail punto com."], "eva@gmail.com"),
    ],
)
def test_the_last_correction_of_a_detail_wins(hear, lines, expected):
    facts = hear(*lines)
    assert (values(facts), facts.corrections) == ([expected], (len(lines) - 1,))


def test_a_detail_that_is_read_back_is_confirmed(hear):
    facts = hear("Mi DNI es 12345678Z.", "> 12345678Z, ¿correcto?", "Sí.")
    assert [(fact.value, fact.confirmed) for fact in facts.items] == [("12345678Z", True)]


ANSWERS = {
    "es": [
        ("¿Me dice su nombre y apellidos?", "name", "Xiomara Quispe.", "Xiomara Quispe"),
        ("¿A qué número de teléfono podemos llamarle?", "phone", "Al 612 345 678.", "612345678"),
        (
            "¿Le llamamos a este mismo número de teléfono?",
            "phone",
            "No, al 612345678.",
            "612345678",
        ),
        ("¿Le llamamos a este mismo número de teléfono?", "phone", "Sí.", None),
        (
            "¿Cuál es su correo electrónico?",
            "email",
            "Ana arroba gmail punto com.",
            "ana@gmail.com",
        ),
        ("¿Me dice su DNI o NIE?", "id_number", "61234567.", "61234567"),
        ("¿Me dice su DNI o NIE?", "id_number", "No lo tengo aquí.", None),
        ("¿De qué ciclo se trata?", "course", "De farmacia.", "Farmacia"),
        ("¿De qué ciclo se trata?", "course", "Del de prótesis dentales.", "Prótesis dentales"),
        ("¿De qué ciclo se trata?", "course", "No lo sé.", None),
        ("¿De qué ciclo se trata?", "course", "¿Cuánto cuesta?", None),
        ("¿De qué importe se trata?", "amount", "De ciento ochenta.", "180 €"),
        ("¿De qué fecha se trata?", "date", "Del tres de marzo.", "3 de marzo"),
        ("¿De qué fecha se trata?", "date", "El lunes pasado.", "lunes pasado"),
        ("¿De qué fecha se trata?", "date", "Del día quince.", "día 15"),
        ("¿De qué fecha se trata?", "date", "No me acuerdo del mes.", None),
    ],
    "en": [
        ("May I have your full name?", "name", "Wei Zhang.", "Wei Zhang"),
        ("What phone number can we call you back on?", "phone", "612 345 678.", "612345678"),
        ("Shall we call you back on this phone number?", "phone", "Yes.", None),
        (
            "What is your email address?",
            "email",
            "It's jo dot lee at gmail dot com.",
            "jo.lee@gmail.com",
        ),
        ("What is your ID number?", "id_number", "X1234567L.", "X1234567L"),
        ("What is your ID number?", "id_number", "AB123456.", "AB123456"),
        ("What is your ID number?", "id_number", "712345678.", "712345678"),
        ("Which course is it about?", "course", "Nursing.", "Enfermería"),
        ("What amount is it about?", "amount", "Two hundred.", "200 €"),
        ("What date is it about?", "date", "March the third.", "3 March"),
        ("What date is it about?", "date", "Yesterday.", "yesterday"),
    ],
}


@pytest.mark.parametrize(
    ("language", "question", "kind", "answer", "expected"),
    [(language, *row) for language, rows in ANSWERS.items() for row in rows],
)
def test_a_bare_answer_gives_its_fact(hear, language, question, kind, answer, expected):
    said = f"{'Se paga el 5 de mayo.' if language == 'es' else 'It is due in May.'} {question}"
    assert agent_words(said, language).asks_for == (kind,)

    facts = hear(f"> {said}", answer, language=language)

    given = [(fact.kind, fact.value) for fact in facts.items if fact.kind is not Kind.PROBLEM]
    assert given == ([(kind, expected)] if expected else [])
