"""What becomes of the requests that the model finds."""

import pytest
from django.utils import timezone

from agents.dialogue.wording import WORDING
from tests.tickets.making.conftest import CERTIFICATE, COMPLAINT, NAME, codes, request
from tickets.models import TicketType


def test_two_requests_give_two_pending_tickets_with_their_evidence(office):
    model = [
        request([0, 4], "complaint", "Reclama por el comedor."),
        request([2, 4], "certificate", CERTIFICATE),
    ]
    first, second = office.read(COMPLAINT, CERTIFICATE, NAME, model=model)
    assert (first.status, first.type_id, first.flags) == ("pending", "complaint", [])
    assert (first.support, first.confidence) == (1, 1)
    assert second.evidence[0] == {"call_id": "call", "position": 2, "text": CERTIFICATE}
    assert second.fields["name"] == {"value": "Lucía Ferrer", "call_id": "call", "position": 4}


def test_a_ticket_takes_its_types_priority_deadline_and_owner(office, admin_user):
    TicketType.objects.filter(pk="complaint").update(owner=admin_user)
    model = [request([0], "complaint", COMPLAINT), request([2], "certificate", CERTIFICATE)]
    model[1]["priority"] = "urgent"
    complaint, certificate = office.read(COMPLAINT, CERTIFICATE, model=model)
    assert (complaint.priority, complaint.owner) == ("high", admin_user)
    assert (timezone.localdate(complaint.due_at) - timezone.localdate()).days == 15
    assert (certificate.priority, certificate.owner) == ("urgent", None)


def test_the_model_chooses_among_the_types_in_use_and_the_calls_facts(office):
    TicketType.objects.filter(pk="certificate").update(active=False)
    TicketType.objects.create(slug="taquillas", name="Taquillas", required_fields=["amount"])
    said = ["Pagué 20 euros por la taquilla y no abre.", "La cuota es de 180 euros."]
    (ticket,) = office.read(*said, model=[request([0, 2], "taquillas", said[0], amount="20 €")])
    assert (str(ticket.type), ticket.field_values["amount"]) == ("Taquillas", "20 €")
    assert '"taquillas" (Taquillas)' in office.script.asked[0].text
    assert '"certificate"' not in office.script.asked[0].text


def test_a_field_holds_the_last_correction_and_the_old_value_is_flagged(office):
    said = ["Me han cobrado 180 euros de más.", NAME, "Perdón, me he equivocado, son 160 euros."]
    (ticket,) = office.read(*said, model=[request([0], "payment", "Le han cobrado 180 € de más.")])
    assert (ticket.field_values["amount"], codes(ticket)) == ("160 €", ["corrected"])
    assert ticket.confidence < ticket.support < 1


def test_what_stays_empty_is_flagged(office):
    model = [request([0], "enrolment", "Quiere matricularse.")]
    (ticket,) = office.read("Quiero matricularme.", model=model, caller_number="anonymous")
    assert [flag.detail for flag in ticket.flags] == [
        "A required field is empty: Name.",
        "A required field is empty: Course.",
        "There is no number to call back.",
    ]


def test_the_example_phrases_question_a_type(office):
    said = "He olvidado la contraseña del campus virtual."
    (ticket,) = office.read(said, NAME, model=[request([0], "payment", said)])
    assert ticket.type_id == "payment"
    assert [flag.detail for flag in ticket.flags] == [
        "The caller's words sound more like “Technical problem”."
    ]


@pytest.mark.parametrize("model", [[], [request([0], "payment", "Pregunta el precio.")]])
def test_an_answered_question_gives_no_ticket_whatever_the_model_says(office, model):
    assert office.read("¿Cuánto cuesta el ciclo?", "Gracias.", model=model) == []


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("¿Hay aparcamiento para motos?", "No lo sé."),
        ("¿Me hacen una copia del recibo?", "Sí."),
        ("¿Podrían cambiar a Lucía al grupo de tarde?", "Claro."),
        ("Envíenme las notas del trimestre a ana@example.org", "De acuerdo."),
        ("Avisen a la tutora de que falta hoy, mi teléfono es el 600 000 002.", "De acuerdo."),
        ("Cambien el recibo a otra cuenta, gracias", "De acuerdo."),
    ],
)
def test_the_model_is_believed_about_a_request_in_any_form(office, question, reply):
    assert len(office.read(question, agent=reply, model=[request([0], "other", question)])) == 1


def test_a_silent_call_never_reaches_the_model(office):
    assert office.read() == office.script.asked == []


def test_a_marker_in_the_agents_speech_is_only_words(office):
    assert office.read("Hola.", agent="[CREAR_TICKET:queja|Comedor|alta]") == []


@pytest.mark.parametrize(
    "second",
    [
        request([0], "complaint", "Otra vez."),
        request([2], "other", "Se llama Lucía Ferrer."),
        request([], "other", "Sin pruebas."),
    ],
)
def test_a_proposal_that_adds_no_request_makes_no_second_ticket(office, second):
    (ticket,) = office.read(COMPLAINT, NAME, model=[second, request([0], "complaint", COMPLAINT)])
    assert ticket.type_id == "complaint"


def test_a_second_request_in_the_same_words_is_flagged_and_not_lost(office):
    model = [request([0], "complaint", COMPLAINT), request([0], "payment", "Pide su dinero.")]
    (ticket,) = office.read(COMPLAINT, NAME, model=model)
    assert ticket.summary == COMPLAINT
    assert "Pide su dinero." in ticket.flags[0].detail


@pytest.mark.parametrize(("start", "tickets"), [("", 1), ("Otra cosa, ", 2)])
def test_a_story_that_the_model_cuts_in_two_stays_one_ticket(office, start, tickets):
    said = [COMPLAINT, f"{start}la sopa llega fría todos los días."]
    model = [request([0], "complaint", said[0]), request([2], "complaint", said[1])]
    made = office.read(*said, NAME, model=model)
    assert (len(made), codes(made[0])) == (tickets, ["second_request"] * (2 - tickets))


def test_two_requests_of_one_type_may_share_their_opening(office):
    said = ["Llamo por mi hijo, que estudia segundo.", CERTIFICATE, "Y quiero su título."]
    model = [request([0, n], "certificate", said[n // 2]) for n in (2, 4)]
    assert [ticket.summary for ticket in office.read(*said, model=model)] == said[1:]


def test_a_number_that_the_caller_turned_down_is_not_the_one_to_call(office):
    agent = [WORDING["es"].ask_same_number, "Bien."]
    model = [request([0], "complaint", COMPLAINT)]
    (ticket,) = office.read(COMPLAINT, "No, es el del trabajo.", agent=agent, model=model)
    assert "no_number" in codes(ticket)


def test_one_utterance_gives_two_tickets_if_it_says_that_they_are_two_things(office):
    said = "Necesito un certificado de notas, y además me han cobrado dos veces."
    model = [request([0], "certificate", CERTIFICATE), request([0], "payment", "Cobro doble.")]
    for _ in range(2):
        assert [t.type_id for t in office.read(said, model=model)] == ["certificate", "payment"]


@pytest.mark.parametrize(
    ("start", "summary"), [("Reclama por el comedor. ", "Reclama por el comedor."), ("", COMPLAINT)]
)
def test_a_summary_that_ran_into_its_limit_is_never_stored_cut_off(office, start, summary):
    rambling = (start + "y sigue " * 50)[:280]
    (ticket,) = office.read(COMPLAINT, model=[request([0], "complaint", rambling)])
    assert ticket.summary == summary


def test_a_long_call_is_read_whole_in_parts_that_fit(office):
    said = [f"¿Qué es el módulo {number}? " + "¿Y qué horario hay? " * 20 for number in range(60)]
    said[30] += "bla " * 100_000

    def model(text):
        return {"requests": [request([120], "complaint", COMPLAINT)] if COMPLAINT in text else []}

    (ticket,) = office.read(*said, COMPLAINT, model=model)  # The engine refuses what does not fit.
    read = "".join(asked.text for asked in office.script.asked)
    assert all(f"módulo {number}?" in read for number in range(60))
    assert ticket.evidence[0]["position"] == 120
