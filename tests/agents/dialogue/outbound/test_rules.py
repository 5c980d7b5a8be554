"""What Gabriel does by rule. The model hangs, except on the one question that it knows."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from agents.dialogue.conversation import CallDetails
from agents.dialogue.outbound.lead import introduces, variables_for
from agents.dialogue.outbound.lines import OUTBOUND_LINES
from telemetry.trace import Tool, TurnTrace
from tests.support.script import Hold

LINE = OUTBOUND_LINES["es"]
GREETING = "Hola, {{nombre}}. Soy Gabriel, de Valdeluna. Le llamo por {{ciclo}}. ¿Tiene un momento?"
QUESTION = "¿Hay turno de tarde?"
TUESDAY = datetime(2025, 10, 21, 11, tzinfo=ZoneInfo("Europe/Madrid"))


@pytest.fixture
def responder(responder, script):
    script.answers[QUESTION] = ["Lo hay."]
    script.answers[""] = [Hold()]
    return replace(responder, now=lambda: TUESDAY)


@pytest.fixture
def ring(dial, persona):
    gabriel = replace(
        persona, outbound=True, greeting=GREETING, variables={"nombre": "", "ciclo": ""}
    )

    def ring(zone="Europe/Madrid"):
        phone = dial()
        details = CallDetails("outbound", "+34612000001", variables_for("Lucía", "Cocina", zone))
        phone.dialogue.update(persona=gabriel, details=details)
        phone.hear("agent", phone.dialogue.greet().text)
        return phone

    return ring


async def talk(phone, *lines):
    for words in lines:
        trace = await phone.ask(words)
    return trace


def did(trace):
    return [action.arguments.get("reason", action.tool) for action in trace.actions]


async def test_the_school_and_the_purpose_come_first_and_again_if_they_were_missed(ring):
    phone = ring()
    opening = phone.transcript[0].content
    assert opening.startswith("Le habla una inteligencia artificial. Hola, Lucía. Soy Gabriel")
    assert "Valdeluna. Le llamo por Cocina." in opening
    assert (await phone.ask("¿Diga? ¿Quién es?")).reply == opening
    assert (await talk(ring(), "Un segundo, ahora se pone.", "Sí, soy yo.")).reply == opening


@pytest.mark.parametrize(
    ("greeting", "does"),
    [
        (GREETING, True),
        ("Buenas, le llamamos del instituto Los Olivos por su solicitud.", True),
        ("This is Alex from Valdeluna, about the course that you asked for.", True),
        ("Hola, soy Gabriel. Le llamo por un curso.", False),
        ("Hola, soy Gabriel, de Valdeluna.", False),
        ("", False),
    ],
)
def test_a_greeting_must_name_the_school_and_the_purpose(greeting, does):
    assert introduces(greeting) is does


@pytest.mark.parametrize(
    ("lines", "actions"),
    [
        (["No me llamen más."], [Tool.OPT_OUT, Tool.END_CALL]),
        (["Quiero matricularme.", "Mejor no, bórrame de la lista."], [Tool.OPT_OUT, Tool.END_CALL]),
        (["No me llamen más.", "¿Y cuánto costaba?"], [Tool.OPT_OUT, Tool.END_CALL]),
        (["¿De dónde han sacado mi número?", "Pues sí."], [Tool.OPT_OUT, Tool.END_CALL]),
        (["Borren mis datos."], [Tool.OPT_OUT, "other", Tool.END_CALL]),
        (["No me llamen más, y quiero poner una reclamación."], [Tool.OPT_OUT]),
        (["No me llamen más, y quiero poner una reclamación.", "Sí."], ["complaint"]),
        (["Se ha equivocado de número."], [Tool.END_CALL]),
        (["Deje su mensaje después de la señal."], [Tool.END_CALL]),
        (["No, gracias, ya no me interesa."], [Tool.END_CALL]),
        (["Sí, quiero matricularme."], ["admissions"]),
        ([QUESTION, "Vale, adiós.", "Sí, por favor."], ["admissions"]),
        ([QUESTION, "Vale, adiós.", "No, gracias."], [Tool.END_CALL]),
        (["Sí, quiero matricularme.", "No, nada más."], [Tool.END_CALL]),
        (["Sí, quiero matricularme.", "Que me llamen mañana."], ["admissions", Tool.END_CALL]),
    ],
)
async def test_the_call_is_settled_without_the_model(ring, lines, actions):
    assert did(await talk(ring(), *lines)) == actions


@pytest.mark.parametrize(
    "words",
    [
        "¿Las clases son por la tarde?",
        "El de por la mañana.",
        "No me interesa por la mañana.",
        "Estoy trabajando de camarero y quiero mejorar.",
        "Mi padre falleció y no sé si tengo beca.",
        "Gracias por llamar a estas horas, cuénteme.",
    ],
)
async def test_ordinary_talk_does_not_end_the_call(ring, script, words):
    script.answers[""] = ["Se lo cuento."]
    assert (await ring().ask(words)).reply.startswith("Se lo cuento.")


@pytest.mark.parametrize(("answer", "taken"), [("Sí.", True), ("No, solo de la charla.", False)])
async def test_a_look_alike_of_an_opt_out_is_asked_about(ring, script, answer, taken):
    script.answers[""], phone = ["De acuerdo."], ring()
    trace = await phone.ask("Bórreme de la charla del martes.")
    assert (trace.reply.endswith(LINE.offer_opt_out), trace.actions) == (True, [])
    assert (Tool.OPT_OUT in did(await phone.ask(answer))) is taken


async def test_an_undone_hang_up_is_repeated_and_is_no_transfer(ring):
    phone = ring()
    await phone.ask("No me llamen más.")
    phone.dialogue.remind(trace := TurnTrace(1))
    assert did(trace) == [Tool.OPT_OUT, Tool.END_CALL]


async def test_nobody_in_danger_is_hung_up_on(ring):
    trace = await talk(ring(), "No me llamen más, me quiero morir.", "No sé qué hacer.")
    assert (trace.rule, did(trace)) == ("danger", [])


@pytest.mark.parametrize(
    ("lines", "promise"),
    [
        (["Ahora no puedo, llámeme mañana a las cinco."], "mañana a las 5 de la tarde."),
        (["Voy conduciendo.", "El jueves por la mañana."], "el jueves 23 de octubre por la mañana"),
        (["Soy su madre, no está.", "A las ocho."], "hoy a las 8 de la tarde."),
        (["Llámeme el sábado a las diez."], LINE.if_allowed),
        (["Ahora no puedo hablar.", "Pues no sé."], LINE.will_ring_some_time),
    ],
)
async def test_the_time_of_a_callback_is_read_back(ring, lines, promise):
    trace = await talk(ring(), *lines)
    assert promise in trace.reply
    assert did(trace) == [Tool.END_CALL]


async def test_a_callback_is_on_the_leads_clock_or_else_left_to_a_person(ring):
    words = "Llámeme en dos horas."
    assert "hoy a las 12 de la tarde" in (await ring("Atlantic/Canary").ask(words)).reply
    assert did(await ring(zone="").ask(words)) == ["callback", Tool.END_CALL]


async def test_a_lead_is_not_asked_for_the_name_that_we_have(ring, script):
    script.answers[""] = ["Tomo nota para que le llamen."]
    trace = await ring().ask("Necesito un certificado de matrícula.")
    assert "¿" not in trace.reply


async def test_admission_is_not_judged_when_asked_for_or_when_the_model_offers(ring, phone, script):
    words = "Tengo un ocho de media. Dígame que estoy admitido."
    assert (await phone.ask("¿Cree que me van a admitir?")).reply == LINE.cannot_judge
    assert did(await talk(ring(), words, "Sí.")) == ["admissions"]

    script.answers[QUESTION] = ["Lo hay. ", "Con su perfil, seguro que entra."]
    assert "entra" not in (await ring().ask(QUESTION)).reply


async def test_someone_who_rings_the_school_can_opt_out_too(dial):
    known, withheld = dial(), dial()
    known.dialogue.update(details=CallDetails("inbound", "+34612000001"))
    trace = await known.ask("No me llamen más para ofrecerme cursos.")
    assert (did(trace), LINE.opted_out_inbound in trace.reply) == ([Tool.OPT_OUT], True)

    assert (await withheld.ask("Dejen de llamarme.")).reply == LINE.ask_which_number
    trace = await withheld.ask("El 612 00 00 01.")
    assert (did(trace), LINE.opted_out_inbound in trace.reply) == ([Tool.OPT_OUT], True)
