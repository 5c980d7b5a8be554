import pytest

from agents.dialogue.conversation import CallDetails
from centralita.recall import recall_caller
from telemetry.models import Call

pytestmark = pytest.mark.django_db

NUMBER = "+34000000001"


def earlier_call(call_id, name, problem, number=NUMBER, status="pending"):
    facts = [{"kind": "name", "value": name}, {"kind": "problem", "value": problem}]
    call = Call.objects.create(call_id=call_id, caller_number=number, facts=facts)
    ticket = call.tickets.create(status=status)
    ticket.readings.create(call=call, type=ticket.type, evidence=[{"position": 0, "text": problem}])
    return ticket


def test_only_the_last_named_callers_open_tickets_are_recalled():
    earlier_call("a", "Pablo Ferrer", "Mis notas.")
    earlier_call("b", "Lucía Ferrer", "Una tontería.", status="rejected")
    ticket = earlier_call("c", "Lucía Ferrer", "Un cobro doble.")
    memory = recall_caller("now", CallDetails("inbound", NUMBER))
    assert (memory.name, memory.last_subject) == ("Lucía Ferrer", "Un cobro doble.")
    assert memory.open_tickets == (f"{ticket.reference}: Un cobro doble.",)
    assert memory.belongs_to("lucia ferrer gómez")
    assert not memory.belongs_to("Lucía")


@pytest.mark.parametrize(
    "details",
    [CallDetails("inbound", "anonymous"), CallDetails("inbound", "+34000000002"),
     CallDetails("inbound", NUMBER, simulated=True)],
)  # fmt: skip
def test_other_withheld_and_simulated_callers_get_no_memory(details):
    earlier_call("a", "Lucía Ferrer", "Un cobro doble.")
    earlier_call("b", "Lucía Ferrer", "Un cobro doble.", number="anonymous")
    assert recall_caller("now", details) is None


@pytest.mark.parametrize("held", ["María", "María José"])
def test_given_names_alone_unlock_nothing(held):
    earlier_call("a", held, "Mis notas.")
    assert not recall_caller("now", CallDetails("inbound", NUMBER)).belongs_to("María José Pérez")
