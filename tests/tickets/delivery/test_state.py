import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from tests.support.mailbox import mailbox
from tests.tickets.delivery.conftest import CALLER, OWNER, approve, latest, reopen, send
from tickets.delivery.models import MailSettings

pytestmark = pytest.mark.django_db


def shown(client, ticket):
    return client.get(reverse("delivery-state", args=[ticket.pk])).text


def retry_url(kind):
    return reverse("delivery-retry", args=[latest(kind).pk])


def test_a_ticket_with_no_deliveries_shows_nothing(admin_client, ticket):
    assert shown(admin_client, ticket).strip() == ""


def test_it_refreshes_only_while_something_is_to_come(admin_client, ticket, box, receiver):
    approve(ticket)
    assert 'hx-trigger="every 1s"' in shown(admin_client, ticket)
    send()
    page = shown(admin_client, ticket)
    assert page.count(">Sent<") == 3
    for absent in ("hx-get", "<button", "/hooks/tickets"):
        assert absent not in page


def test_a_failure_shows_its_reason_and_a_pause_its_next_try(admin_client, ticket, box, receiver):
    box.refusals[CALLER], receiver.statuses = "550 <b>No</b> such user", [503]
    approve(ticket)
    send()
    page = shown(admin_client, ticket)
    assert "550 &lt;b&gt;No&lt;/b&gt; such user" in page
    assert "The receiver is busy or has a fault. (HTTP 503)" in page
    assert (page.count("Next try:"), page.count("Try again")) == (1, 2)


def test_only_a_reviewer_retries_and_twice_sends_once(admin_client, staff_client, ticket, box):
    box.refusals[OWNER] = "550 No such user"
    approve(ticket)
    send()
    box.refusals.clear()
    assert "Try again" not in shown(staff_client, ticket)
    assert staff_client.post(retry_url("owner")).status_code == 403
    assert admin_client.get(retry_url("owner")).status_code == 405
    for _ in range(2):
        assert admin_client.post(retry_url("owner")).url == ticket.get_absolute_url()
        send()
    assert len(box.to(OWNER)) == 1


def test_a_withdrawn_delivery_cannot_be_retried(admin_client, ticket, box):
    approve(ticket)
    reopen(ticket)
    admin_client.post(retry_url("owner"))
    assert latest("owner").state == "withdrawn"
    assert "The ticket was reopened first." in shown(admin_client, ticket)


def test_what_missed_out_before_email_was_set_up_can_be_sent_now(admin_client, ticket):
    approve(ticket)
    page = shown(admin_client, ticket)
    assert "Email was not set up." in page
    assert "<button" not in page
    with mailbox() as box:
        MailSettings.objects.create(**box.settings)
        assert shown(admin_client, ticket).count("Send it now") == 2
        admin_client.post(retry_url("receipt"))
        send()
    (receipt,) = box.received
    assert "Colegio Ñandú" in receipt.get_content()


def test_the_card_says_what_is_set_up_and_links_only_for_those_who_may(receiver):
    card = render_to_string("delivery/_card.html")
    assert card.index("Not set") < card.index("Turned on")
    assert "/settings/delivery/" not in card
    perms = {"delivery": {"set_up_delivery": True}}
    assert "/settings/delivery/" in render_to_string("delivery/_card.html", {"perms": perms})
