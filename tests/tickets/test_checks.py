import pytest

from tickets.checks import Checker
from tickets.proposal import Line, Proposal


def flags_for(summary, said, language="es", number="+34000000001"):
    proposal = Proposal("other", "normal", summary, [Line(0, "user", said)])
    return [
        (flag.code, flag.value) for flag in Checker([said], language, number).flags_for(proposal)
    ]


@pytest.mark.parametrize(
    ("summary", "said"),
    [
        ("Le cobraron 180 € de más.", "me cobraron ciento ochenta euros de más"),
        ("Pagó 1.200,00 €.", "pagué mil doscientos euros"),
        ("Pagó 99,50 €.", "pagué noventa y nueve con cincuenta"),
        ("Llamar al 600112233.", "pueden llamar al seis cero cero once veintidós treinta y tres"),
        ("Pide un certificado para Iñigo Muñoz.", "un certificado para iñigo muñoz"),
        ("Enviar a ana.gil@centro.example.", "enviar a ana punto gil arroba centro punto example"),
    ],
)
def test_what_the_caller_said_in_any_form_is_not_flagged(summary, said):
    assert flags_for(summary, said) == []


@pytest.mark.parametrize(
    ("summary", "value"),
    [
        ("Le cobraron 180 € de más.", "180 €"),
        ("Le cobraron 15 de más.", "15"),
        ("Le cobraron trescientos de más.", "300"),
        ("Le cobraron de más a Marta.", "Marta"),
        ("Cobraron: x@y.es", "x@y.es"),
    ],
)
def test_what_the_caller_never_said_is_flagged(summary, value):
    assert flags_for(summary, "me cobraron 150 euros de más") == [("not_said", value)]


def test_english_numbers_are_read():
    assert flags_for("Charged 180.", "I was charged one hundred and eighty", "en") == []


def test_a_summary_of_something_else_is_flagged():
    assert flags_for("Solicita cambiar de grupo.", "Buenos días") == [("unlike_call", "")]


@pytest.mark.parametrize(
    ("said", "number", "flagged"),
    [("llamar", "", True), ("llamar", "anonymous", True), ("llamar al 600 11 22 33", "", False)],
)
def test_a_ticket_with_no_way_to_call_back_is_flagged(said, number, flagged):
    assert (("no_number", "") in flags_for("llamar", said, number=number)) is flagged
