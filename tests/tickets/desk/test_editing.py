from datetime import timedelta

import pytest
from django.utils import timezone

from tests.tickets.desk.samples import NOT_SAID, called_in
from tickets.composition import compose
from tickets.desk import editing, review
from tickets.flags import Flag
from tickets.models import Ticket, TicketType


def test_only_what_was_typed_becomes_an_edit_and_outlives_a_later_pass(visit):
    ticket = called_in("Dos líneas.\nLa segunda.", email="no es un correo")
    page = visit(ticket).do("edit", phone="0034 612 34 56 78", name="", amount="150 €")
    ticket.refresh_from_db()
    compose(ticket)
    assert ticket.edited == ["amount", "name", "phone"]
    assert ticket.fields["phone"] == {"value": "+34612345678", "call_id": None, "position": None}
    assert "name" not in ticket.fields
    assert "Phone to call back: 600000001 → +34612345678" in page.text(".history")


def test_saving_with_no_change_leaves_no_trace(visit, ticket):
    visit(ticket).do("edit").do("assign")
    ticket.refresh_from_db()
    assert (ticket.revision, ticket.edited, ticket.events.count()) == (1, [], 1)


def test_a_correction_clears_its_flags_and_a_new_type_brings_its_own(visit, colleague):
    TicketType.objects.filter(pk="certificate").update(required_fields=["course"], owner=colleague)
    ticket = called_in(flags=[NOT_SAID])
    page = visit(ticket).do("edit", summary="Le cobraron 150 €.", type="certificate")
    ticket.refresh_from_db()
    assert ([flag.code for flag in ticket.flags], ticket.owner) == (["missing_field"], colleague)
    assert "not_said" in ticket.flags_raised
    assert "Type: Payments → Certificate" in page.text(".history")


@pytest.mark.parametrize(
    "bad", [{"phone": "61234"}, {"email": "ana@"}, {"summary": " "}, {"type": "x"}, {"name": "\0"}]
)
def test_a_bad_value_is_explained_and_the_rest_is_kept(visit, ticket, bad):
    page = visit(ticket).do("edit", course="Cocina", **bad)
    assert page.status == 400
    assert len(page.soup.select("details[open] .errorlist")) == 1
    assert page.values("details[open] form")["course"] == "Cocina"
    assert Ticket.objects.get().revision == 1


@pytest.mark.parametrize("also", [{}, {"email": "ana@"}])
def test_a_conflict_keeps_what_was_typed_and_what_the_other_saved(visit, colleague, ticket, also):
    page = visit(ticket)
    editing.edit(ticket.pk, {"name": "Lucía Pardo"}, by=colleague, seen=1)
    page = page.do("edit", course="Cocina", **also)
    assert page.status == 409
    assert "Name: Lucía Prado → Lucía Pardo" in page.text("[role=alert]")
    assert "course" not in Ticket.objects.get().fields
    page.do("edit", email="")
    values = Ticket.objects.get().field_values
    assert (values["name"], values["course"]) == ("Lucía Pardo", "Cocina")


def test_an_approved_ticket_is_not_edited(visit, admin_client, colleague, ticket):
    page = visit(ticket)
    review.approve(ticket.pk, by=colleague, seen=1)
    for revision in (1, 2):
        answer = page.do("edit", summary="Mi resumen", revision=revision)
        assert (answer.status, Ticket.objects.get().summary) == (409, ticket.summary)
        assert "Summary Mi resumen" in answer.text("[role=alert]")


def test_an_owner_and_a_deadline_move_after_approval_too(visit, colleague, ticket):
    day = timezone.localdate() + timedelta(days=20)
    visit(ticket).approve()
    assert visit(ticket).do("assign", due_at="2001-01-01").status == 400
    assert visit(ticket).do("assign", due_at="9999-12-31").status == 400
    visit(ticket).do("assign", owner=colleague.pk, due_at=day.isoformat())
    ticket.refresh_from_db()
    assert (ticket.status, ticket.owner) == ("approved", colleague)
    assert f"{timezone.localtime(ticket.due_at):%F %R}" == f"{day} 23:59"


def test_a_comment_does_not_get_in_the_way_of_a_reviewer(visit, ticket):
    page = visit(ticket)
    assert "<b>Llamé</b> yo" in visit(ticket).do("comment", text="<b>Llamé</b> yo").text(".history")
    assert visit(ticket).do("comment", text=" ").status == 400
    assert page.approve().status == 200


def test_a_ticket_made_by_hand_takes_the_rest_from_its_type_and_awaits_review(visit, colleague):
    TicketType.objects.filter(pk="complaint").update(priority="high", owner=colleague)
    form = "form.card"
    assert visit("/tickets/new/").send(form, summary="Sin tipo").status == 400
    page = visit("/tickets/new/").send(form, summary="El comedor.", type="complaint", name="Ana")
    ticket = Ticket.objects.get()
    assert (ticket.status, ticket.priority, ticket.owner) == ("pending", "high", colleague)
    assert timezone.localdate(ticket.due_at) == timezone.localdate() + timedelta(days=5)
    assert [flag.code for flag in ticket.flags] == ["no_number"]
    assert "Created by hand admin" in page.text(".history")


@pytest.mark.parametrize(("typed", "priority"), [({}, "urgent"), ({"priority": "low"}, "low")])
def test_a_hand_made_tickets_priority_follows_its_type_unless_typed(admin_user, typed, priority):
    TicketType.objects.filter(pk="emergency").update(priority="urgent")
    types = TicketType.objects.in_bulk()
    ticket = editing.create({"type": types["other"], "summary": "Vino.", **typed}, by=admin_user)
    editing.edit(ticket.pk, {"type": types["emergency"]}, by=admin_user, seen=1)
    assert Ticket.objects.get().priority == priority


@pytest.mark.parametrize(
    ("flag", "summary", "stands"),
    [
        (NOT_SAID, "Le cobraron 180 € a Lucía en octubre!", True),
        (NOT_SAID, "Reclama 180 euros.", True),
        (NOT_SAID, "Le cobraron 1180 € a Lucía en octubre.", False),
        (Flag("unsupported", "a Lucía en octubre"), "Un cobro A LUCIA, en octubre.", True),
        (Flag("unsupported", "a Lucía en octubre"), "Le cobraron 180 € a Lucía en mayo.", False),
        (Flag("called_off", "Déjelo, ya está."), "Pide una factura.", True),
        (Flag("unchecked"), "Les cobraron 180 € a Lucía en octubre.", True),
        (Flag("unchecked"), "Pide una factura.", False),
        (Flag("unfinished"), "Les cobraron 180 € a Lucía en octubre.", True),
        (Flag("unfinished"), "Le cobraron 180 € a Lucía en octubre dos veces.", False),
    ],
)
@pytest.mark.parametrize("raised_later", [False, True])
def test_an_edit_clears_only_the_flags_that_it_answers(
    admin_user, flag, summary, stands, raised_later
):
    original = "Le cobraron 180 € a Lucía en octubre."
    ticket = called_in(original, flags=[] if raised_later else [flag], support=0.2)
    editing.edit(ticket.pk, {"summary": summary}, by=admin_user, seen=1)
    ticket.refresh_from_db()
    if raised_later:
        ticket.readings.update(flag_data=[vars(flag)])
        compose(ticket)
    assert (ticket.flags, ticket.confidence) == (([flag], 0.14) if stands else ([], 1))
