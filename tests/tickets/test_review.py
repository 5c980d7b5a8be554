import pytest

from tickets.models import Ticket

pytestmark = pytest.mark.django_db


@pytest.fixture
def ticket():
    return Ticket.objects.create(type="complaint", summary="El comedor.")


def send(client, ticket, decision="approve", revision=1, **more):
    data = {"decision": decision, "revision": revision, **more}
    response = client.post(f"/tickets/{ticket.pk}/review/", data)
    ticket.refresh_from_db()
    return response


@pytest.mark.parametrize(("decision", "status"), [("approve", "approved"), ("reject", "rejected")])
def test_a_manager_decides(admin_client, admin_user, ticket, decision, status):
    assert send(admin_client, ticket, decision, note="Visto").status_code == 302
    assert (ticket.status, ticket.reviewed_by, ticket.review_note) == (status, admin_user, "Visto")
    assert "Visto" in admin_client.get(ticket.get_absolute_url()).text


def test_a_second_decision_does_not_overwrite_the_first(admin_client, ticket):
    send(admin_client, ticket)
    assert send(admin_client, ticket, "reject").status_code == 409
    assert ticket.status == "approved"


def test_a_ticket_that_changed_unseen_is_not_approved_and_the_note_is_kept(admin_client, ticket):
    Ticket.objects.update(revision=2)
    assert "Mi nota" in send(admin_client, ticket, note="Mi nota").text
    assert ticket.status == "pending"


def test_a_colleague_without_permission_can_only_read(staff_client, ticket):
    assert "Approve" not in staff_client.get(ticket.get_absolute_url()).text
    assert send(staff_client, ticket).status_code == 403
    assert ticket.status == "pending"


def test_a_get_or_a_made_up_decision_changes_nothing(admin_client, ticket):
    assert admin_client.get(f"/tickets/{ticket.pk}/review/").status_code == 405
    assert send(admin_client, ticket, "delete").status_code == 400
    assert ticket.status == "pending"


def test_the_list_opens_on_pending_tickets_and_finds_a_reference(admin_client, ticket):
    done = Ticket.objects.create(type="other", summary="Hecho.", status="approved")

    def listed(query):
        return list(admin_client.get(f"/tickets/{query}").context["page"])

    assert listed("") == [ticket]
    assert listed("?status=") == [done, ticket]
    assert listed(f"?status=&q={done.reference.lower()}") == [done]
    assert listed("?type=payment") == []
