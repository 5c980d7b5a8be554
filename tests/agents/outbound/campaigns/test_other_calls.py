"""What a campaign learns from calls that it did not make."""

from datetime import date

import pytest

from agents.models import Agent
from agents.outbound.campaigns import settling
from agents.outbound.leads.gate import may_dial
from agents.outbound.models import DoNotCall, Outcome
from telemetry.models import Call
from telemetry.services import replace_transcript
from telemetry.trace import Utterance
from tickets.making.spotting import Spotter
from tickets.models import Ticket

OWN, OTHER = "+34612000001", "+34655123456"
STOP = "No me llamen más."


def rings(*said, number=OWN, agent="aitana", **more):
    usual = {"direction": "inbound", "language": "es", "connected": False, "status": "ended"}
    Call.objects.create(call_id="in", agent=agent, caller_number=number, **usual | more)
    pairs = ((Utterance("agent", "Dígame."), Utterance("user", words)) for words in said)
    replace_transcript("in", [each for pair in pairs for each in pair])
    for _ in range(2):
        Spotter().after_call("in")


def blocked():
    return set(DoNotCall.objects.values_list("phone", flat=True))


def test_retells_own_opt_out_counts_after_the_socket_has_closed(world):
    rings("Buenas.")
    world.add_lead(phone="+34612000009")
    world.run(1)
    told = {**world.api.dialled[-1], "call_id": "in", "metadata": {}}
    world.webhook("call_ended", told | {"disconnection_reason": "user_requested_dnc"})
    assert blocked() == {OWN}


@pytest.mark.parametrize(
    ("said", "phones"),
    [
        ([STOP, "No me llamen más al 655 123 456."], {OWN, OTHER}),
        ([STOP, "Es que me llaman a otro, al 655 123 456."], {OWN, OTHER}),
        (["Mi teléfono es el 655 123 456.", "No me llamen más al 655 123 456."], {OWN, OTHER}),
        ([STOP, "Necesito un certificado. Mi teléfono es el 655 123 456."], {OWN}),
        ([STOP, "Para el certificado, ¿me llaman al 655 123 456?"], {OWN}),
    ],
)
def test_each_number_that_an_opt_out_names_is_blocked(db, said, phones):
    rings(*said)
    assert blocked() == phones


@pytest.mark.parametrize("stand_in", ["+266696687", "+86282452253"])
def test_a_stand_in_is_no_number_to_block(db, stand_in):
    rings(STOP, "El 655 123 456.", number=stand_in)
    assert blocked() == {OTHER}


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("No me interesa, gracias.", Outcome.NOT_INTERESTED),
        ("Se han equivocado de número.", Outcome.WRONG_NUMBER),
        ("Quiero matricularme.", Outcome.INTERESTED),
    ],
)
def test_what_a_lead_says_on_ringing_back_settles_them(world, words, outcome):
    lead = world.add_lead(phone=OWN)
    missed = world.call(reason="dial_no_answer")
    rings(words, agent="gabriel")
    world.run()
    settling.settle(missed.pk)  # Retell's analysis of the missed call comes late.
    world.wait(days=2)

    lead.refresh_from_db()
    assert (lead.outcome, lead.attempts.count(), world.rung) == (outcome, 2, [OWN])
    assert Ticket.objects.filter(type="admissions").count() == (outcome == Outcome.INTERESTED)


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("No me interesa, gracias.", {"agent": "aitana"}),
        ("No me interesa, gracias.", {"agent": "gabriel", "simulated": True}),
        ("¿Quién es?", {"agent": "gabriel"}),
    ],
)
def test_other_incoming_calls_settle_nobody(world, words, call):
    world.add_lead(phone=OWN)
    rings(words, **call)
    world.run()
    assert world.rung == [OWN]


@pytest.mark.parametrize(("capacity", "calls"), [(2, 1), (4, 3), (None, 6)])
def test_room_is_the_lesser_of_the_slots_and_the_capacity(world, capacity, calls):
    world.add_leads(8)
    world.engine |= {"slots": 8, "capacity": capacity}
    world.run(8)
    assert len(world.rung) == calls


def test_a_wrong_number_is_wrong_for_every_campaign_until_it_is_given_again(world, admin_user):
    world.add_lead(phone=OWN)
    attempt = world.call("Se ha equivocado de número.")
    lead = world.add_lead(phone=OWN, campaign=world.add_campaign("Invierno"))
    world.wait(days=2)
    assert (world.rung, may_dial(lead, world.now).reason) == ([OWN], "wrong_number")

    lead.consented_on = date(2025, 10, 22)
    assert may_dial(lead, world.now).allowed

    settling.correct(attempt.pk, Outcome.NO_ANSWER, None, seen=attempt.outcome, by=admin_user)
    lead.refresh_from_db()
    assert lead.due_at is not None


@pytest.mark.parametrize(("published", "draft"), [("inbound", "outbound"), ("outbound", "inbound")])
def test_an_unpublished_change_of_direction_changes_no_opt_out(db, published, draft):
    agent = Agent.objects.create(slug="aitana", name="Aitana", direction=draft)
    agent.published = agent.versions.create(number=1, name="Aitana", direction=published)
    agent.save()
    rings("Quiero darme de baja.")
    assert blocked() == ({OWN} if published == "outbound" else set())
