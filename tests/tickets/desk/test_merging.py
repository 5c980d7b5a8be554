import pytest

from agents.models import Agent
from centralita.demo import school
from telemetry.models import Call
from tests.tickets.desk.samples import NOT_SAID, called_in
from tickets.composition import compose
from tickets.desk import editing, review
from tickets.desk.merging import candidates, merge
from tickets.desk.revisions import Refused
from tickets.models import Ticket, TicketType


def fresh(ticket):
    return Ticket.objects.get(pk=ticket.pk)


@pytest.fixture
def merged(admin_user):
    def merged(source, into):
        seen = {"seen": fresh(source).revision, "target_seen": fresh(into).revision}
        target = fresh(merge(source.pk, into.pk, by=admin_user, **seen))
        compose(target)  # As a repeated pass would.
        return target

    return merged


@pytest.fixture
def by_hand(admin_user):
    def by_hand(summary, **values):
        kind = TicketType.objects.get(pk="complaint")
        return editing.create({"type": kind, "summary": summary, **values}, by=admin_user)

    return by_hand


def test_two_calls_become_one_ticket_that_shows_both(visit, admin_user):
    source = called_in("Quiere la factura.", type="other", priority="urgent", email="a@example.com")
    target = called_in("Le cobraron dos veces.", amount="150 €")
    editing.comment(source, "Llamó enfadada", by=admin_user)
    page = visit(source, "merge/").send("form.stack", into=f"{target.pk}:1")
    source, target = fresh(source), fresh(target)
    assert (source.status, source.merged_into, target.readings.count()) == ("merged", target, 2)
    assert (target.type_id, target.priority) == ("payment", "urgent")
    assert target.summary == "Quiere la factura. Le cobraron dos veces."
    assert {"email", "amount"} < set(target.fields)
    assert len(page.soup.select(".transcripts .talk")) == 2
    assert "Llamó enfadada" in page.text(".history")
    listed = visit(source.call).text(".row")
    assert (listed.count(source.reference), listed.count(target.reference)) == (1, 1)


@pytest.mark.parametrize("hand_made_stays", [True, False])
def test_nothing_of_a_hand_made_ticket_is_lost(merged, by_hand, colleague, hand_made_stays):
    written = by_hand("Vino en persona.", name="Lucía Pardo", course="Cocina", owner=colleague)
    heard = called_in("Le cobraron dos veces.", amount="150 €")
    target = merged(heard, written) if hand_made_stays else merged(written, heard)
    assert "Vino en persona." in target.summary
    assert "Le cobraron dos veces." in target.summary
    assert target.field_values == {
        "name": "Lucía Pardo",
        "phone": "600000001",
        "course": "Cocina",
        "amount": "150 €",
    }
    assert (target.owner, len(target.evidence)) == (colleague, 1)


def test_of_two_typed_values_the_other_stays_in_sight(merged, by_hand, visit):
    source, target = by_hand("Uno.", name="Ana"), by_hand("Dos.", name="Eva", priority="high")
    target = merged(source, target)
    assert (target.summary, target.priority) == ("Dos. Uno.", "high")
    assert target.field_values == {"name": "Eva"}
    assert "Name: Ana" in visit(target).text(".ticket")


def test_a_value_that_was_removed_does_not_come_back(merged, admin_user):
    target, source = called_in(amount="150 €"), called_in(amount="999 €", course="Cocina")
    editing.edit(source.pk, {"amount": "", "course": ""}, by=admin_user, seen=1)
    values = merged(source, target).field_values
    assert (values["amount"], values.get("course")) == ("150 €", None)


def test_an_emergency_stays_one_whichever_ticket_is_chosen(merged, by_hand, colleague):
    TicketType.objects.filter(pk="emergency").update(owner=colleague)
    for other in (called_in(), by_hand("Vino en persona.")):
        target = merged(called_in(type="emergency"), other)
        assert (target.type_id, target.owner) == ("emergency", colleague)


def test_the_earlier_deadline_holds(merged):
    TicketType.objects.filter(pk="callback").update(deadline_days=1)
    source = called_in(type="callback")
    assert merged(source, called_in()).due_at == source.due_at


def test_a_merge_does_not_clear_the_flag_on_words_that_nobody_checked(merged, by_hand, admin_user):
    target = fresh(merged(called_in("Cobraron 180 €.", flags=[NOT_SAID]), by_hand("Vino.")))
    assert target.flags == [NOT_SAID]
    editing.edit(target.pk, {"course": "Cocina"}, by=admin_user, seen=2)
    assert fresh(target).flags == [NOT_SAID]
    editing.edit(target.pk, {"summary": "Cobraron 150 €."}, by=admin_user, seen=3)
    assert fresh(target).flags == []


def test_a_chain_of_merges_points_at_the_last_ticket(merged):
    first, second, third = called_in(), called_in(), called_in()
    merged(first, second)
    assert set(merged(second, third).merged.all()) == {first, second}


def test_what_cannot_be_merged_or_undone_is_refused(merged, admin_user):
    one, two, approved = called_in(), called_in(), called_in()
    review.approve(approved.pk, by=admin_user, seen=1)
    with pytest.raises(Refused, match="into itself"):
        merged(one, one)
    with pytest.raises(Refused, match="must await review"):
        merged(one, approved)
    merged(one, two)
    with pytest.raises(Refused, match="must await review"):
        merged(two, one)
    with pytest.raises(Refused, match="cannot be undone"):
        review.reopen(one.pk, by=admin_user, seen=2)


def test_a_target_that_changed_unseen_is_not_merged_into(visit, admin_user):
    source, target = called_in(), called_in()
    page = visit(source, "merge/")
    editing.edit(target.pk, {"name": "Eva"}, by=admin_user, seen=1)
    assert page.send("form.stack").status == 400
    assert page.send("form.stack", into=f"{target.pk}:1").status == 409
    assert fresh(source).readings.count() == 1


def test_the_same_callers_tickets_are_offered_first():
    same, source = called_in(type="other"), called_in()
    stranger = called_in("El comedor.", number="+34000000003")
    assert list(candidates(source, "")) == [same, stranger]
    assert list(candidates(source, "comedor")) == [stranger]


def simulated(summary):
    ticket = called_in(summary)
    Call.objects.filter(pk=ticket.call_id).update(simulated=True)
    return fresh(ticket)


def test_a_simulated_ticket_is_neither_offered_to_nor_merged_with_a_real_one(merged, by_hand):
    demo, other_demo = simulated("Uno."), simulated("Dos.")
    heard, written = called_in(), by_hand("Vino en persona.")
    assert list(candidates(demo, "")) == [other_demo]
    assert (list(candidates(heard, "")), list(candidates(written, ""))) == ([written], [heard])
    for pair in [(heard, demo), (demo, heard), (written, demo), (demo, written)]:
        with pytest.raises(Refused, match="simulated"):
            merged(*pair)
    assert merged(other_demo, demo).readings.count() == 2


def test_removing_the_demo_keeps_a_ticket_that_holds_a_real_request(by_hand):
    Agent.objects.create(slug="aitana", name="Aitana", is_demo=True)
    joined, took_in, only_demo = simulated("Uno."), simulated("Dos."), simulated("Tres.")
    called_in().readings.update(ticket=joined)
    Ticket.objects.filter(pk=by_hand("Vino en persona.").pk).update(merged_into=took_in)
    school.remove()
    left = Ticket.objects.filter(pk__in=[joined.pk, took_in.pk, only_demo.pk])
    assert set(left) == {joined, took_in}
