import asyncio

import pytest
from asgiref.sync import async_to_sync

from agents.engines.interface import Priority
from base.jobs.models import Job
from base.tasks import OwnedTasks
from telemetry.models import Call
from telemetry.services import replace_transcript
from telemetry.trace import Utterance
from tests.support.script import Crash, Hold
from tests.support.waiting import PATIENCE_S, eventually
from tickets import after_call
from tickets.after_call import Extractor
from tickets.models import Ticket
from tickets.services import request_extraction

pytestmark = pytest.mark.django_db(transaction=True)

COMPLAINT = "Quiero poner una reclamación por el comedor."
CERTIFICATE = "Necesito un certificado de notas."


def request(lines, kind, summary):
    return {"lines": lines, "type": kind, "priority": "normal", "summary": summary}


async def run_jobs(extractor):
    async with asyncio.timeout(PATIENCE_S):
        while await Job.objects.aexists():
            await extractor.start_due()
            await asyncio.sleep(0.01)


@pytest.fixture
def hang_up(scripted, responder, monkeypatch):
    """The caller's lines stand at 0, 2, 4..., each followed by the agent."""
    monkeypatch.setattr(after_call, "RETRY_IN_S", 0)
    Call.objects.create(
        call_id="call", language="es", caller_number="+34000000001", connected=False
    )

    def hang_up(*said, model=(), agent="De acuerdo."):
        lines = [each for s in said for each in (Utterance("user", s), Utterance("agent", agent))]
        replace_transcript("call", lines)
        scripted.script.extract = model if callable(model) else lambda _: {"requests": list(model)}
        request_extraction("call")
        async_to_sync(run_jobs)(Extractor(responder))
        return list(Ticket.objects.order_by("pk"))

    return hang_up


def codes(ticket):
    return [flag.code for flag in ticket.flags]


def test_two_requests_give_two_pending_tickets_with_their_evidence(hang_up):
    model = [
        request([0], "complaint", "Reclama por el comedor."),
        request([2], "certificate", CERTIFICATE),
    ]
    first, second = hang_up(COMPLAINT, CERTIFICATE, model=model)
    assert (first.status, first.type, first.flags) == ("pending", "complaint", [])
    assert second.evidence == [{"position": 2, "text": CERTIFICATE}]


@pytest.mark.parametrize(
    "question",
    [
        "¿Cuánto cuesta?",
        "Quiero saber cómo matricularme.",
        "No quiero poner una queja.",
        "No quiero que me llamen más.",
        "Please don't call me back.",
    ],
)
def test_a_question_gives_no_ticket(hang_up, question):
    assert hang_up(question) == []


def test_a_silent_call_never_reaches_the_model(hang_up, scripted):
    assert hang_up() == scripted.script.asked == []


def test_a_marker_in_the_agents_speech_is_only_words(hang_up):
    assert hang_up("Hola.", agent="[CREAR_TICKET:queja|Comedor|alta]") == []


def test_what_only_the_agent_said_is_flagged(hang_up):
    model = [request([0], "complaint", "Reclamación de 180 € por el comedor.")]
    (ticket,) = hang_up(COMPLAINT, model=model, agent="Le devolveremos 180 €.")
    assert [flag.detail for flag in ticket.flags] == ["The caller never said “180 €”."]


def test_a_repeated_proposal_makes_no_second_ticket(hang_up):
    model = [request([0], "complaint", COMPLAINT), request([0], "complaint", "Otra vez.")]
    (ticket,) = hang_up(COMPLAINT, model=model)
    assert ticket.summary == COMPLAINT


def test_a_second_request_in_the_same_words_is_not_lost(hang_up):
    model = [
        request([], "other", "Sin pruebas."),
        request([0], "complaint", COMPLAINT),
        request([0], "payment", "Pide una devolución."),
    ]
    (ticket,) = hang_up(COMPLAINT, model=model)
    assert ticket.summary == COMPLAINT
    assert "Pide una devolución." in ticket.flags[0].detail


def test_a_later_pass_may_retype_or_question_a_ticket_but_a_failed_one_changes_nothing(hang_up):
    said = ["Anulen mi plaza.", "Olvídelo."]
    hang_up(said[0], model=[request([0], "complaint", said[0])])
    (ticket,) = hang_up(*said, model=[request([0, 2], "enrolment", said[0])])
    assert (ticket.type, ticket.flags) == ("enrolment", [])
    (ticket,) = hang_up(*said, model=lambda text: Crash)
    assert (ticket.type, ticket.flags) == ("enrolment", [])
    (ticket,) = hang_up(*said, model=[])
    assert codes(ticket) == ["not_found_again"]


def test_a_call_that_goes_on_updates_its_pending_ticket_but_no_reviewed_one(hang_up):
    hang_up(COMPLAINT, model=[request([0], "complaint", "Antes.")])
    (ticket,) = hang_up(COMPLAINT, "Hace frío.", model=[request([0, 2], "complaint", "Después.")])
    assert ticket.summary == "Después."
    Ticket.objects.update(status="approved")
    (ticket,) = hang_up(COMPLAINT, "Hace frío.", model=[request([0, 2], "complaint", "Tarde.")])
    assert ticket.summary == "Después."


@pytest.mark.parametrize(
    ("model", "code"),
    [
        (lambda text: Crash, "model_failed"),
        ([], "model_missed"),
        ([request([], "complaint", "Algo inventado.")], "no_evidence"),
        ([request([0], "complaint", " ")], "model_failed"),
    ],
)
def test_when_the_model_is_no_help_the_callers_own_words_are_kept(hang_up, model, code):
    (ticket,) = hang_up(COMPLAINT, model=model)
    assert (ticket.summary, ticket.type, codes(ticket)) == (COMPLAINT, "complaint", [code])


def test_a_passing_failure_is_retried(hang_up):
    answers = iter([Crash, {"requests": [request([0], "complaint", COMPLAINT)]}])
    (ticket,) = hang_up(COMPLAINT, model=lambda text: next(answers))
    assert ticket.flags == []


def test_a_long_call_is_read_whole_in_parts_that_fit(hang_up, scripted):
    said = [f"Pregunta {number}. " + "Y más cosas. " * 30 for number in range(100)]
    said[50] += "bla " * 100_000

    def model(text):
        return {"requests": [request([200], "complaint", COMPLAINT)] if COMPLAINT in text else []}

    (ticket,) = hang_up(*said, COMPLAINT, model=model)  # The engine refuses what does not fit.
    read = "".join(asked.text for asked in scripted.script.asked)
    assert all(f"Pregunta {number}." in read for number in range(100))
    assert (ticket.cited_positions, ticket.flags) == ({200}, [])


@pytest.fixture
def ended_call(monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    Call.objects.create(
        call_id="call", language="es", caller_number="+34000000001", connected=False
    )
    replace_transcript("call", [Utterance("user", COMPLAINT)])
    request_extraction("call")


async def test_an_engine_that_is_never_idle_only_delays_a_ticket(
    ended_call, responder, monkeypatch
):
    monkeypatch.setattr(after_call, "YIELD_FOR_S", 0.05)
    live = responder.traffic.start(asyncio.Event().wait(), Priority.LIVE, calls := OwnedTasks())
    await run_jobs(Extractor(responder))
    assert (Ticket.objects.count(), live.done()) == (1, False)
    assert responder.engine.script.asked[0].priority is Priority.BACKGROUND
    await calls.cancel()


async def test_own_words_stand_in_until_a_late_model_has_finished(
    ended_call, responder, monkeypatch
):
    monkeypatch.setattr(after_call, "TICKET_WITHIN_S", 0)
    monkeypatch.setattr(after_call, "LEAST_MODEL_TIME_S", 0)
    script = responder.engine.script
    script.json_held = Hold()
    script.extract = lambda text: {"requests": [request([0], "complaint", "Reclama: comedor.")]}
    extractor = Extractor(responder)
    await extractor.start_due()
    assert codes(await eventually(Ticket.objects.first)) == ["model_failed"]
    script.json_held.set()
    await run_jobs(extractor)
    assert [(t.summary, t.flags) for t in Ticket.objects.all()] == [("Reclama: comedor.", [])]
