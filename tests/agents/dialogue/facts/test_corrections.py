import pytest

from agents.dialogue.facts import Kind

NAME = "Me llamo Lucía Ferrer."
PHONE = "Mi teléfono es el 612 345 678."
COURSE = "Estudio cocina."
AMOUNT = "Me cobraron 180 euros."
DATE = "Fue el 5 de octubre."


def states(facts):
    return [
        (fact.value, fact.position, fact.revision, fact.confirmed)
        for fact in facts.items
        if fact.kind is not Kind.PROBLEM
    ]


@pytest.mark.parametrize(
    ("first", "agent", "correction", "value"),
    [
        (AMOUNT, "Entiendo.", "No, perdón, son 150, no 180.", "150 €"),
        (AMOUNT, "Entiendo.", "No, son 150, no 180.", "150 €"),
        (AMOUNT, "Entiendo.", "No fueron 180 euros, sino 150.", "150 €"),
        (AMOUNT, "¿Algo más?", "Me he equivocado, eran ciento cincuenta euros.", "150 €"),
        (AMOUNT, "¿Ciento ochenta euros?", "No, ciento cincuenta.", "150 €"),
        (PHONE, "Anotado.", "Me he equivocado, es el 622 11 22 33.", "622112233"),
        (PHONE, "Anotado.", "Mejor llámeme al 622 11 22 33.", "622112233"),
        (PHONE, "¿612 345 678?", "No, acaba en setenta y nueve.", "612345679"),
        (PHONE, "¿612 345 678?", "Sí, pero acaba en 79.", "612345679"),
        (PHONE, "¿612 345 678?", "No acaba en 78, acaba en 79.", "612345679"),
        (COURSE, "Bien.", "No es cocina, es enfermería.", "Enfermería"),
        (COURSE, "¿Cocina, verdad?", "No, es enfermería.", "Enfermería"),
        (NAME, "Gracias.", "Perdón, me llamo Luisa Ferrer.", "Luisa Ferrer"),
        (NAME, "¿Lucía Ferrer?", "No, Lucía Ferrero.", "Lucía Ferrero"),
        (NAME, "¿Lucía Ferrer?", "No es Ferrer, es Ferrero.", "Lucía Ferrero"),
        (DATE, "¿El cinco de octubre?", "No, el seis.", "6 de octubre"),
        (DATE, "Bien.", "Quería decir el 5 de noviembre.", "5 de noviembre"),
    ],
)
def test_a_correction_replaces_the_value(hear, first, agent, correction, value):
    facts = hear(first, f"> {agent}", correction)
    assert states(facts) == [(value, 2, 2, False)]
    assert facts.corrections == (2,)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (NAME, "Soy Lucía."),
        (NAME, "Perdón, repítalo."),
        (PHONE, "Mi tarjeta acaba en 1234."),
        (PHONE, "Sí, el 612345678."),
        (PHONE, "¿El curso acaba en 2027?"),
        (NAME, "Perdón, Marta me dijo que llamara."),
        (NAME, "No, Marta es mi profesora."),
        (COURSE, "Mi hermana estudia enfermería."),
        (AMOUNT, "No, tengo 20 años."),
        (COURSE, "No es enfermería."),
    ],
)
def test_other_words_leave_a_value_alone(hear, first, later):
    facts = hear(first, "> Bien.", later)
    assert states(facts) == states(hear(first))
    assert facts.corrections == ()


def test_a_slip_is_corrected_within_an_utterance(hear):
    assert states(hear("Son 180 euros, perdón, 150.")) == [("150 €", 0, 2, False)]
    assert states(hear("612 34 56 78, perdón, 79.")) == [("612345679", 0, 2, False)]


def test_english_corrections_are_read(hear):
    facts = hear("I paid 180 euros.", "> Noted.", "Sorry, it was 150, not 180.", language="en")
    assert states(facts) == [("150 €", 2, 2, False)]


def test_a_denied_value_is_dropped_until_another_is_given(hear):
    assert states(hear(COURSE, "No es cocina.")) == []
    assert states(hear(COURSE, "No es cocina.", "Enfermería.")) == [("Enfermería", 2, 2, False)]


def test_further_amounts_are_added_and_the_latest_kept(hear):
    facts = hear(*(f"Perdone, también pagué {euros} euros." for euros in (10, 20, 30, 40)))
    assert [state[0] for state in states(facts)] == ["20 €", "30 €", "40 €"]
    assert facts.corrections == ()


def test_a_correction_finds_the_amount_that_it_names(hear):
    facts = hear("Pagué 180 euros y luego 30 euros.", "Eran 150, no 180.")
    assert states(facts) == [("150 €", 1, 2, False), ("30 €", 0, 1, False)]


def test_only_the_latest_correction_of_a_fact_is_listed(hear):
    facts = hear(
        AMOUNT, "Perdón, 150.", "No es por la mañana, es por la tarde.", "Digo, 160 euros."
    )
    assert states(facts) == [("160 €", 3, 3, False)]
    assert facts.corrections == (2, 3)


def test_at_most_four_corrections_are_listed(hear):
    assert hear(*["Me he equivocado."] * 6).corrections == (2, 3, 4, 5)


@pytest.mark.parametrize(
    ("first", "agent", "answers", "confirmed"),
    [
        (PHONE, "Su teléfono es el 612 345 678. ¿Es correcto?", ["Sí."], True),
        (PHONE, "¿Seis uno dos, tres cuatro cinco, seis siete ocho?", ["Eso es."], True),
        (PHONE, "¿612 345 678?", ["(unintelligible audio)", "Correcto."], True),
        (NAME, "He anotado Lucía Ferrer.", ["Sí, gracias."], True),
        (AMOUNT, "Ciento ochenta euros, ¿verdad?", ["Exacto."], True),
        (DATE, "¿El cinco de octubre?", ["si"], True),
        (COURSE, "¿Cocina y Gastronomía?", ["Sí, sí."], True),
        (PHONE, "¿612 345 678?", ["No."], False),
        (PHONE, "¿612 345 678?", ["Sí, pero espere."], False),
        (PHONE, "¿612 345 678?", ["Sí.", "Pero no sé si es ese."], False),
        (PHONE, "¿612 345 678?", ["Si me llaman, que sea tarde."], False),
        (PHONE, "¿612 345 679?", ["Sí."], False),
        (PHONE, "¿Algo más?", ["Sí."], False),
        (COURSE, "Cocina tiene 24 plazas. ¿Quiere que tome nota?", ["Sí."], False),
        ("Soy Lucía.", "Gracias, Lucía.", ["Sí."], False),
    ],
)
def test_agreeing_to_a_read_back_confirms(hear, first, agent, answers, confirmed):
    assert [state[3] for state in states(hear(first, f"> {agent}", *answers))] == [confirmed]


def test_a_correction_clears_a_confirmation(hear):
    call = [PHONE, "> ¿612 345 678?", "Sí.", "> Gracias.", "Perdón, acaba en 79."]
    assert states(hear(*call[:3])) == [("612345678", 0, 1, True)]
    assert states(hear(*call)) == [("612345679", 4, 2, False)]
    assert states(hear(*call, "> ¿612 345 679?", "Sí.")) == [("612345679", 4, 2, True)]
