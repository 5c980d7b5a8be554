"""Requests that the model does not deliver."""

from dataclasses import replace

import pytest

from telemetry.services import record_turn
from telemetry.trace import Outcome, TurnTrace
from tests.support.entailment import Doubting
from tests.support.script import Crash
from tests.tickets.making.conftest import CERTIFICATE, COMPLAINT, NAME, codes, request
from tickets.making.phrases import Opinion, Phrases
from tickets.models import TicketType
from tickets.verification.verifier import Verifier

HEATING = "La calefacción lleva días apagada."


def down(text):
    return Crash


@pytest.mark.parametrize(
    ("model", "code"),
    [
        (down, "model_failed"),
        ([], "model_missed"),
        ([request([], "complaint", "Algo inventado.")], "no_evidence"),
        ([request([0], "complaint", " ")], "model_failed"),
    ],
)
def test_when_the_model_is_no_help_the_callers_own_words_are_kept(office, model, code):
    (ticket,) = office.read(COMPLAINT, NAME, model=model)
    assert (ticket.summary, ticket.type_id, codes(ticket)) == (COMPLAINT, "complaint", [code])


def test_a_complaint_parted_from_a_whole_call_keeps_the_type_that_the_caller_named(
    office, monkeypatch
):
    monkeypatch.setattr(Phrases, "opinion", lambda *_: Opinion({"payment": 1}, True))
    whole_call = request([0, 2], "certificate", CERTIFICATE)
    tickets = office.read(CERTIFICATE, f"Otra cosa. {COMPLAINT}", model=[whole_call])
    assert [ticket.type_id for ticket in tickets] == ["certificate", "complaint"]


@pytest.mark.parametrize(
    ("kind", "summary", "kept"),
    [
        ("callback", "Pregunta por la piscina.", ("complaint", COMPLAINT)),
        ("complaint", "Se queja de la piscina.", ("complaint", "Se queja de la piscina.")),
        ("other", "Se queja del comedor.", ("other", "Se queja del comedor.")),
    ],
)
def test_a_named_request_outlives_a_reading_with_another_type_and_a_false_summary(
    office, kind, summary, kept
):
    office.reader = replace(office.reader, verifier=Verifier(Doubting("piscina")))
    said = ("¿Cuándo abre secretaría?", COMPLAINT, NAME)
    (first,) = office.read(*said, model=down)
    (ticket,) = office.read(*said, model=[request([0, 2, 4], kind, summary)])
    assert (ticket.pk, ticket.type_id, ticket.summary) == (first.pk, *kept)
    assert ticket.fields["name"]["value"] == "Lucía Ferrer"


def test_with_the_model_down_anything_that_was_not_settled_is_kept(office):
    (ticket,) = office.read("¿Cuándo abre secretaría?", HEATING, "Gracias, adiós.", model=down)
    assert ticket.summary == HEATING


def test_with_the_embedder_down_as_well_the_words_are_still_kept(office):
    def broken(texts):
        raise RuntimeError

    office.reader = replace(office.reader, phrases=Phrases(broken))
    (ticket,) = office.read(HEATING, model=down)
    assert (ticket.summary, ticket.type_id) == (HEATING, "other")


def test_with_the_model_down_a_greeting_is_still_no_request(office):
    assert office.read("Hola, buenos días.", "Nada, gracias, adiós.", model=down) == []


def test_staffs_own_example_phrases_find_what_the_model_overlooks(office):
    TicketType.objects.create(slug="taquillas", name="Taquillas", examples="Mi taquilla está rota.")
    (ticket,) = office.read("Tengo la taquilla rota.")
    assert (ticket.type_id, codes(ticket)) == ("taquillas", ["model_missed"])


@pytest.mark.parametrize(
    "said",
    [
        ["Quiero saber cómo matricularme."],
        ["No quiero poner una queja."],
        ["No hace falta que me llamen."],
        ["Please don't call me back."],
        [COMPLAINT, "Bueno, mire, déjelo."],
        ["¿Me puede dar el precio del certificado?"],
        ["Mi hija está muy contenta con las clases."],
    ],
)
def test_words_that_ask_for_nothing_give_no_ticket(office, said):
    assert office.read(*said) == []


@pytest.mark.parametrize(
    ("said", "types"),
    [
        ([COMPLAINT, CERTIFICATE], ["complaint", "certificate"]),
        (["Me han cobrado dos veces.", "Quiero poner una reclamación."], ["payment"]),
        (["Me han cobrado dos veces.", "Quiero poner una queja por eso."], ["payment"]),
        (["Quiero un reembolso.", "Es que no me lo han solucionado."], ["payment"]),
        ([CERTIFICATE, "Y que me llamen cuando esté."], ["certificate"]),
        ([CERTIFICATE, "Otra cosa, que me llame el tutor."], ["certificate", "callback"]),
        ([CERTIFICATE, "Le digo que necesito el certificado ya."], ["certificate"]),
    ],
)
def test_own_words_give_one_ticket_for_each_request(office, said, types):
    tickets = office.read(*said, model=down)
    assert [ticket.type_id for ticket in tickets] == types
    assert " ".join(ticket.summary for ticket in tickets) == " ".join(said)


@pytest.mark.parametrize(
    "agent",
    [
        ["Secretaría le llamará mañana.", "Adiós."],
        ["¿Quiere que le llamen?", "Muy bien."],
        ["Vaya.", "Lo anoto."],
    ],
)
def test_a_promised_follow_up_always_leaves_a_ticket(office, agent):
    (ticket,) = office.read(HEATING, "Sí, por favor.", agent=agent)
    assert (ticket.summary, codes(ticket)[0]) == (HEATING, "promised")


@pytest.mark.parametrize("offer", ["¿Quiere que le llamen?", "No le llamarán por eso."])
def test_an_offer_that_is_turned_down_is_no_promise(office, offer):
    assert office.read(HEATING, "No, gracias.", agent=[offer, "Adiós."]) == []


@pytest.mark.parametrize(
    ("later", "tickets"), [(f"Otra cosa. {CERTIFICATE}", 2), ("Además hace frío en el aula.", 1)]
)
def test_a_request_that_the_model_lumps_with_another_gets_its_own_ticket(office, later, tickets):
    made = office.read(HEATING, later, model=[request([0, 2], "complaint", HEATING)])
    assert [ticket.summary for ticket in made] == [HEATING, later][:tickets]


def test_a_promise_adds_no_ticket_to_the_one_that_it_is_about(office):
    model = [request([0], "complaint", HEATING)]
    said = [HEATING, "Es en el aula grande del fondo.", NAME]
    (ticket,) = office.read(*said, agent=["Vaya.", "Lo anoto.", "Le llamarán."], model=model)
    assert ticket.flags == []


def test_a_promise_counts_even_if_the_transcript_never_showed_it(office):
    office.record(HEATING, agent="")
    turn = TurnTrace(1, outcome=Outcome.SPOKEN, question=HEATING, reply="Le llamaremos hoy.")
    record_turn("call", turn)
    (ticket,) = office.read(HEATING, agent="")
    assert "promised" in codes(ticket)
    assert "cut_off" not in codes(ticket)


@pytest.mark.parametrize("reply", ["", "Un momento, por favor."])
@pytest.mark.parametrize("said", ["Mire, necesito que me", "Bueno, el autobús llega siempre tarde"])
def test_a_call_that_is_cut_off_during_a_request_leaves_a_ticket(office, said, reply):
    (ticket,) = office.read(NAME, said, agent=["Dígame.", reply])
    assert (ticket.summary, codes(ticket)[0]) == (said, "cut_off")


def test_with_the_model_down_a_second_request_is_not_lost(office):
    both = "Necesito un certificado y además quiero darme de baja."
    said = [both, "Mi hijo se dejó una mochila."]
    tickets = office.read(*said, agent=["¿Algo más?", "Bien."], model=down)
    assert [ticket.type_id for ticket in tickets] == ["certificate", "enrolment", "other"]


@pytest.mark.parametrize("last", ["Muchas gracias, hasta luego.", "Vale, lo pienso esta semana."])
def test_a_hang_up_after_a_closing_remark_cuts_nothing_off(office, last):
    said = ["¿Cuánto cuesta el ciclo?", last]
    assert office.read(*said, agent=["Mil euros.", ""]) == []


SORRY = "Perdone, ahora mismo no he podido consultarlo. ¿Me lo puede repetir?"


@pytest.mark.parametrize("reply", ["De acuerdo.", "Tomo nota, y el centro lo revisará."])
@pytest.mark.parametrize(
    "matter",
    [
        "Quiero poner una reclamación, porque me han cobrado dos veces la cuota de octubre.",
        "La calefacción del aula no funciona.",
    ],
)
def test_earlier_general_questions_stay_out_of_a_request(office, matter, reply):
    said = ["Hola. ¿Cuánto cuesta el ciclo de Cocina?", "¿Las clases son presenciales?", matter]
    (ticket,) = office.read(*said, agent=[SORRY, "Sí.", reply], model=down)
    assert ticket.summary == matter


@pytest.mark.parametrize(
    ("question", "reply", "matter"),
    [
        ("¿Por qué ha subido la cuota?", SORRY, "Quiero poner una reclamación."),
        ("¿Cuánto cuesta el ciclo?", SORRY, "Pues que me llamen."),
        ("¿Cuánto cuesta el ciclo?", "Tomo nota.", CERTIFICATE),
        ("¿Cuándo me devuelven la fianza?", SORRY, "Es que nadie me contesta."),
        ("¿Podrían abrir antes la biblioteca?", SORRY, CERTIFICATE),
    ],
)
def test_a_question_that_staff_may_need_is_kept(office, question, reply, matter):
    tickets = office.read(question, matter, agent=[reply, "De acuerdo."], model=down)
    assert " ".join(ticket.summary for ticket in tickets) == f"{question} {matter}"
