"""When a pass runs, and what a failure does to it."""

import asyncio
import itertools

import pytest
from django.db import OperationalError, connection

from agents.engines.interface import Priority
from base.jobs.models import Job
from base.tasks import OwnedTasks
from telemetry.models import Call
from telemetry.trace import Outcome, TurnTrace, Utterance
from tests.support.script import Crash, Hold
from tests.support.waiting import eventually
from tests.tickets.making.conftest import CERTIFICATE, COMPLAINT, NAME, codes, request
from tickets.making import passes, storage
from tickets.making.heard import hear
from tickets.making.reader import Case
from tickets.making.spotting import Spotter
from tickets.making.types import types_in_use
from tickets.models import Ticket, TicketType


@pytest.mark.parametrize(
    ("question", "reply", "outcome", "asks"),
    [
        (COMPLAINT, "Vaya.", Outcome.SPOKEN, True),
        (COMPLAINT, "", Outcome.SUPERSEDED, False),
        ("¿Cuánto cuesta el ciclo?", "Mil.", Outcome.SPOKEN, False),
        ("¿Cuánto cuesta el ciclo?", "Le llamaremos.", Outcome.SPOKEN, True),
    ],
)
def test_which_turns_ask_for_a_pass(db, question, reply, outcome, asks):
    Spotter().after_turn(
        "call", "es", TurnTrace(1, outcome=outcome, question=question, reply=reply)
    )
    assert Job.objects.exists() == asks


def test_a_plain_request_is_spotted_with_what_its_type_requires(db):
    TicketType.objects.filter(pk="certificate").update(required_fields=["id_number"])
    spotter = Spotter()
    spotter.types = types_in_use()
    said = [Utterance("user", CERTIFICATE), Utterance("agent", "Lo anoto.")]
    assert [each.needs for each in spotter.spot(said)] == [("id_number", "phone")]
    assert [each.needs for each in spotter.spot(said[1:])] == [("name", "phone")]
    assert spotter.spot([*said, Utterance("user", "Mejor no, déjelo.")]) == []


def test_a_passing_failure_is_retried(office):
    answers = iter([Crash, {"requests": [request([0], "complaint", COMPLAINT)]}])
    (ticket,) = office.read(COMPLAINT, NAME, model=lambda text: next(answers))
    assert ticket.flags == []


async def test_an_engine_that_is_never_idle_only_delays_a_ticket(office, responder, monkeypatch):
    monkeypatch.setattr(passes, "YIELD_FOR_S", 0.05)
    office.record(COMPLAINT)
    live = responder.traffic.start(asyncio.Event().wait(), Priority.LIVE, calls := OwnedTasks())
    await office.run_jobs()
    assert (Ticket.objects.count(), live.done()) == (1, False)
    assert office.script.asked[0].priority is Priority.BACKGROUND
    await calls.cancel()


async def test_a_pass_during_the_call_gives_way_to_its_next_turn(office, responder):
    office.record(COMPLAINT, over=False)
    office.script.json_held = Hold()
    running = office.passes()
    await running.start_due()
    (asked,) = await eventually(lambda: office.script.asked)
    responder.traffic.start(asyncio.Event().wait(), Priority.DRAFT, calls := OwnedTasks())
    await office.run_jobs(running)
    assert asked.aborted
    assert Ticket.objects.get().summary == COMPLAINT
    await calls.cancel()


async def test_a_socket_that_comes_back_was_not_a_hang_up(office, monkeypatch):
    monkeypatch.setattr(passes, "REDIAL_WITHIN_S", 600)
    office.record("Estaba mirando el ciclo en la web y", agent="")
    running = office.passes()
    await running.start_due()
    await asyncio.sleep(0.05)
    Call.objects.update(connected=True)
    await office.run_jobs(running)
    assert office.script.asked == list(Ticket.objects.all()) == []


async def test_own_words_stand_in_until_a_late_model_has_finished(office, monkeypatch):
    monkeypatch.setattr(passes, "TICKET_WITHIN_S", 0)
    monkeypatch.setattr(passes, "LEAST_MODEL_TIME_S", 0)
    office.record(COMPLAINT, NAME)
    office.script.json_held = Hold()
    office.script.extract = lambda text: {"requests": [request([0], "complaint", "Reclama.")]}
    running = office.passes()
    await running.start_due()
    assert codes(await eventually(Ticket.objects.first)) == ["model_failed"]
    office.script.json_held.set()
    await office.run_jobs(running)
    assert [(t.summary, t.flags) for t in Ticket.objects.all()] == [("Reclama.", [])]


@pytest.fixture
def one_pass(office):
    office.record(COMPLAINT, CERTIFICATE)

    def one_pass():
        case = storage.with_tickets(Case(hear(Call.objects.get()), types_in_use()))
        return case, office.reader.read(case, [])

    return one_pass


def test_a_crash_at_any_statement_stores_all_of_a_pass_or_none(one_pass):
    case, proposals = one_pass()
    for fatal in itertools.count():
        statements = itertools.count()

        def crash(execute, *arguments, fatal=fatal, statements=statements):
            if next(statements) == fatal:
                raise OperationalError
            return execute(*arguments)

        try:
            with connection.execute_wrapper(crash):
                storage.store(case, proposals)
            break
        except OperationalError:
            assert not Ticket.objects.exists()
    assert fatal > 10
    storage.store(*one_pass())
    assert Ticket.objects.count() == 2


def test_of_two_passes_at_once_only_one_stores(one_pass):
    first, second = one_pass(), one_pass()
    storage.store(*first)
    with pytest.raises(storage.Overtaken):
        storage.store(*second)
    assert Ticket.objects.count() == 2
