from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from tests.tickets.desk.samples import NOT_SAID, called_in
from tickets.delivery.models import Delivery
from tickets.desk import editing, review
from tickets.desk.revisions import Stale
from tickets.models import Ticket


def status_of(ticket):
    ticket.refresh_from_db()
    return ticket.status


def test_approval_is_recorded_and_is_what_starts_delivery(visit, admin_user, ticket):
    page = visit(ticket)
    assert not Delivery.objects.exists()
    assert "is approved." in page.approve(note="Visto").text()
    assert status_of(ticket) == "approved"
    assert (ticket.reviewed_by, ticket.review_note) == (admin_user, "Visto")
    assert ticket.deliveries.exists()
    assert "Approved admin" in visit(ticket).text(".history")


def test_an_approval_that_cannot_queue_its_delivery_is_not_kept(monkeypatch, admin_user, ticket):
    monkeypatch.setattr(review, "deliver_approved", lambda ticket: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        review.approve(ticket.pk, by=admin_user, seen=1)
    assert (status_of(ticket), ticket.events.count()) == ("pending", 1)


def test_a_flagged_ticket_needs_a_confirmation(visit):
    ticket = called_in(flags=[NOT_SAID])
    page = visit(ticket).approve(note="Mi nota")
    assert "Confirm that you have checked them." in page.text("[role=alert]")
    assert status_of(ticket) == "pending"
    page.approve(confirmed="on")
    assert (status_of(ticket), ticket.review_note) == ("approved", "Mi nota")
    assert "Flags checked" in visit(ticket).text(".history")


def test_a_confirmation_does_not_carry_over_to_a_ticket_that_changed(visit, colleague):
    ticket = called_in(flags=[NOT_SAID])
    page = visit(ticket)
    editing.edit(ticket.pk, {"phone": ""}, by=colleague, seen=1)
    page = page.approve(confirmed="on")
    assert page.status == 409
    assert "Phone to call back: 600000001 →" in page.text("[role=alert]")
    assert "confirmed" not in page.values("#approval")


@pytest.mark.parametrize(
    ("typed", "error"),
    [({}, "Choose a reason."), ({"reason": "other"}, "in a few words"), ({"reason": "x"}, "valid")],
)
def test_a_rejection_needs_a_reason(visit, ticket, typed, error):
    page = visit(ticket).reject(**typed)
    assert (page.status, status_of(ticket)) == (400, "pending")
    assert error in page.text("details[open] .errorlist")


def test_a_rejection_sends_nothing(visit, ticket):
    visit(ticket).reject(reason="duplicate", note="Es el de ayer")
    assert (status_of(ticket), ticket.rejection_reason) == ("rejected", "duplicate")
    assert "There is a ticket for this already" in visit(ticket).text(".facts")
    assert not Delivery.objects.exists()


def test_a_second_decision_is_refused_and_its_note_is_shown_back(visit, colleague, ticket):
    page = visit(ticket)
    review.approve(ticket.pk, by=colleague, seen=1)
    page = page.reject(reason="other", note="Mi motivo")
    assert (page.status, status_of(ticket)) == (409, "approved")
    assert "Approved marta" in page.text("[role=alert]")
    assert "Mi motivo" in page.text("[role=alert]")


@pytest.mark.django_db(transaction=True)
def test_of_several_who_approve_at_once_one_wins(admin_user, ticket):
    together = Barrier(4)

    def attempt(_):
        together.wait()
        try:
            review.approve(ticket.pk, by=admin_user, seen=1)
        except Stale:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(attempt, range(4))) == 1
    assert ticket.deliveries.filter(kind="webhook").count() == 1


def test_a_decision_leads_on_within_the_list_and_then_to_those_skipped(visit):
    first, second, third = (called_in(type="complaint") for _ in range(3))
    called_in(type="payment")
    page = visit(second, "?type=complaint").approve()
    assert page.path == third.get_absolute_url()
    page = page.reject(reason="wrong")
    assert page.path == first.get_absolute_url()
    assert page.approve().response.redirect_chain == [("/tickets/?type=complaint", 302)]


def test_bulk_approval_leaves_the_flagged_and_the_changed(visit, colleague):
    clean, changed, flagged = called_in(), called_in(), called_in(flags=[NOT_SAID])
    page = visit("/tickets/")
    offered = [tick["value"] for tick in page.soup.select(".tick input")]
    assert offered == [f"{clean.pk}:1", f"{changed.pk}:1"]
    editing.edit(changed.pk, {"summary": "Otra cosa."}, by=colleague, seen=1)
    page = page.send("#bulk", ticket=[*offered, f"{flagged.pk}:1", "nonsense", "9" * 30 + ":1"])
    assert [status_of(t) for t in (clean, changed, flagged)] == ["approved", "pending", "pending"]
    assert "1 ticket is approved." in page.text()
    assert f"have not seen: {changed}, {flagged}." in page.text()


def test_reopening_goes_one_step_back(visit, ticket):
    visit(ticket).approve(note="Visto")
    sent = ticket.deliveries.count()
    visit(ticket).do("close")
    assert status_of(ticket) == "closed"
    page = visit(ticket).do("reopen")
    assert (status_of(ticket), ticket.deliveries.count()) == ("approved", sent)
    ticket.deliveries.update(state="waiting")
    page.do("reopen")
    assert (status_of(ticket), ticket.reviewed_by, ticket.review_note) == ("pending", None, "")
    assert set(ticket.deliveries.values_list("state", flat=True)) == {"withdrawn"}
    actions = [event.action for event in ticket.events.all()]
    assert actions == ["opened", "approved", "closed", "reopened", "reopened"]


@pytest.mark.parametrize("action", ["close", "reopen"])
def test_a_pending_ticket_is_neither_closed_nor_reopened(admin_client, ticket, action):
    assert admin_client.post(f"/tickets/{ticket.pk}/{action}/", {"revision": 1}).status_code == 409
    assert (status_of(ticket), ticket.revision) == ("pending", 1)


@pytest.mark.parametrize(
    "data", [{"decision": "delete", "revision": 1}, {"decision": "approve", "revision": "x"}]
)
def test_a_get_or_a_made_up_request_changes_nothing(admin_client, ticket, data):
    assert admin_client.get(f"/tickets/{ticket.pk}/review/").status_code == 405
    assert admin_client.post(f"/tickets/{ticket.pk}/review/", data).status_code == 400
    assert status_of(ticket) == "pending"


def test_a_colleague_without_permission_only_reads(staff_client, visit, ticket):
    page = visit(ticket, client=staff_client)
    assert ticket.summary in page.text()
    assert not page.soup.select("main form")
    for action in ("review", "edit", "assign", "comment", "close", "reopen", "merge"):
        assert staff_client.post(f"/tickets/{ticket.pk}/{action}/").status_code == 403


def test_an_owner_comments_on_and_closes_their_own_ticket(
    staff_client, django_user_model, visit, ticket
):
    visit(ticket).approve()
    Ticket.objects.update(owner=django_user_model.objects.get(username="colleague"))
    visit(ticket, client=staff_client).do("comment", text="Devuelto.").do("close")
    assert status_of(ticket) == "closed"


def test_a_reopened_ticket_keeps_its_flags_after_its_call_has_expired(admin_user):
    ticket = called_in(flags=[NOT_SAID])
    review.reject(ticket.pk, by=admin_user, seen=1, reason="wrong")
    ticket.call.delete()
    review.reopen(ticket.pk, by=admin_user, seen=2)
    assert review.approve_unflagged({ticket.pk: 3}, by=admin_user).left == [ticket.pk]
    assert Ticket.objects.get().flags == [NOT_SAID]
