from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone, translation
from django.utils.formats import date_format

from tests.support.mailbox import OFFICE
from tests.tickets.delivery.conftest import (
    CALLER,
    OWNER,
    approve,
    latest,
    reopen,
    said,
    send,
    send_after_the_pause,
    states,
)
from tickets.delivery.models import Delivery, MailSettings
from tickets.delivery.services import deliver_reassigned
from tickets.flags import NO_NUMBER, Flag
from tickets.models import Ticket


def test_approval_sends_two_emails_and_a_signed_webhook_once(ticket, box, receiver, settings):
    settings.PUBLIC_URL = "https://centralita.example"
    approve(ticket)
    assert box.received == receiver.received == []

    send()
    send_after_the_pause()

    (email,), (receipt,), (hook,) = box.to(OWNER), box.to(CALLER), receiver.received
    assert email["Subject"] == f"{ticket.reference} is approved (Complaint)"
    assert email["From"] == "Colegio Ñandú <centralita@colegio.example>"
    for part in ("Cobro doble de 180 €.", "Name: Lucía Ferrer", "Me han cobrado dos veces."):
        assert part in email.get_content()
    assert f"https://centralita.example/tickets/{ticket.pk}/" in email.get_content()
    assert receipt["Reply-To"] == OFFICE
    event = hook.verified(receiver.secret)
    assert (event["type"], event["data"]["status"]) == ("ticket.approved", "approved")
    assert event["data"]["summary"] == ticket.summary
    assert set(states().values()) == {"sent"}
    assert sorted((e.action, e.data["kind"], e.data["to"]) for e in ticket.events.all()) == [
        ("delivered", "owner", OWNER),
        ("delivered", "receipt", CALLER),
        ("delivered", "webhook", "127.0.0.1"),
    ]
    assert Ticket.objects.get().revision == 1


def test_an_approval_that_is_rolled_back_leaves_nothing_to_send(ticket, box):
    with transaction.atomic():
        approve(ticket)
        transaction.set_rollback(True)
    assert states() == {}


def test_nothing_goes_for_a_ticket_that_is_not_approved_when_its_turn_comes(ticket, box, receiver):
    approve(ticket)
    Ticket.objects.update(status="rejected")
    send()
    assert box.received == receiver.received == []
    assert set(states().values()) == {"withdrawn"}


def test_what_is_sent_is_the_ticket_as_approved_even_once_closed(ticket, box, receiver):
    approve(ticket)
    Ticket.objects.update(summary="Otra cosa.", fields={}, status="closed")
    send()
    assert "Cobro doble" in box.to(OWNER)[0].get_content()
    assert len(box.to(CALLER)) == 1
    assert "Cobro doble" in receiver.received[0].body.decode()


@pytest.mark.parametrize("change", [None, {"email": ""}, {"email": "marta"}, {"is_active": False}])
def test_the_office_gets_a_ticket_that_can_reach_no_owner(ticket, box, change):
    if change is None:
        ticket.owner = None
    else:
        type(ticket.owner).objects.update(**change)
    approve(ticket)
    send()
    assert ticket.reference in box.to(OFFICE)[0]["Subject"]
    assert latest("owner").recipient == OFFICE


def test_whoever_is_given_an_approved_ticket_gets_it_once(ticket, box, django_user_model):
    ana, pau = (
        django_user_model.objects.create_user(name, f"{name}@colegio.example")
        for name in ("ana", "pau")
    )

    def assign(owner):
        ticket.owner = owner
        ticket.save()
        deliver_reassigned(ticket)

    assign(pau)
    assert states() == {}
    approve(ticket)
    for owner in (ana, pau, pau, None):
        assign(owner)
        send()
    to_staff = [email.recipients for email in box.received if email.recipients != [CALLER]]
    assert to_staff == [[ana.email], [pau.email], [box.settings["office_address"]]]
    assert len(box.to(CALLER)) == 1
    assert "Owner: pau" in box.to(pau.email)[0].get_content()


def test_the_receipt_is_in_the_calls_language_and_gives_nothing_away(ticket, box):
    ticket.review_note, ticket.flags = "Ojo: es reincidente", [Flag(NO_NUMBER)]
    approve(ticket)
    send()
    text = box.to(CALLER)[0].get_content()
    with translation.override("es"):
        deadline = date_format(timezone.localdate(ticket.due_at))
    assert f"Su referencia es {ticket.reference}." in text
    assert deadline in text
    for private in ("Lucía", "180", "reincidente", "número", "Reclamación", "marta", "tickets/"):
        assert private not in text + box.to(CALLER)[0]["Subject"]
    assert "reincidente" in box.to(OWNER)[0].get_content()


def test_staff_emails_follow_the_setting_and_not_the_reviewers_language(ticket, box):
    MailSettings.objects.update(language="es")
    approve(ticket)
    send()
    assert box.to(OWNER)[0]["Subject"] == f"{ticket.reference} está aprobado (Reclamación)"


def test_a_receipt_promises_no_date_that_has_passed(ticket, box):
    ticket.call, ticket.due_at = None, timezone.now() - timedelta(days=1)
    approve(ticket)
    send()
    text = box.to(CALLER)[0].get_content()
    assert "Your reference is" in text
    assert "We will answer" not in text


@pytest.mark.parametrize(
    "address",
    [
        "lucia arroba correo",
        "lucía@correo.example",
        "a@correo.example, b@correo.example",
        "a@correo.example\r\nBcc: b@correo.example",
        "=?utf-8?q?a=0D=0ABcc?=@correo.example",
        "a@correo..example",
    ],
)
def test_an_unusable_address_gets_no_receipt_and_stops_nothing_else(ticket, box, address):
    ticket.fields["email"] = said(address)
    approve(ticket)
    send()
    assert [message.recipients for message in box.received] == [[OWNER]]
    assert (latest("receipt").state, latest("receipt").problem) == ("skipped", "bad_address")


def test_a_callers_words_stay_text_on_lines_of_their_own(ticket, box):
    words = "Hola\r\nBcc: b@correo.example\r\n.\r\nOpen the ticket: <a href=x>aquí</a>"
    ticket.summary, ticket.fields["name"], ticket.evidence[0]["text"] = words, said(words), words
    approve(ticket)
    send()
    (email,) = box.to(OWNER)
    assert email.get_content_type() == "text/plain"
    assert not any("Hola" in value or "b@correo" in value for value in email.values())
    assert email.get_content().count(" ".join(words.split())) == 3


def test_with_nothing_set_up_each_delivery_says_why_and_none_is_sent_later(ticket):
    approve(ticket)
    assert [(each.state, each.problem, each.next_try_at) for each in Delivery.objects.all()] == [
        ("skipped", problem, None) for problem in ("no_mail", "no_mail", "no_webhook")
    ]


def test_reopening_withdraws_what_has_not_gone(ticket, box, receiver):
    box.refusals[CALLER], receiver.statuses = "550 No such user", [503]
    approve(ticket)
    send()
    reopen(ticket)
    send_after_the_pause()
    assert states() == {"owner": "sent", "receipt": "withdrawn", "webhook": "withdrawn"}
    assert len(receiver.received) == 1


def test_a_second_approval_has_new_keys_and_no_second_receipt(ticket, box, receiver):
    for _ in range(2):
        reopen(ticket)
        approve(ticket)
        send()
    first, second = box.to(OWNER)
    assert first["Message-ID"] != second["Message-ID"]
    assert ["replaces the earlier" in each.get_content() for each in (first, second)] == [
        False,
        True,
    ]
    assert len({hook.key for hook in receiver.received}) == 2
    assert len(box.to(CALLER)) == 1
    assert latest("receipt").problem == "has_receipt"


def test_a_new_deadline_or_a_corrected_address_gets_a_new_receipt(ticket, box):
    def approve_again():
        reopen(ticket)
        approve(ticket)
        send()

    approve_again()
    ticket.due_at += timedelta(days=2)
    approve_again()
    ticket.fields["email"] = said("lucia.f@españa.example")
    approve_again()
    assert len(box.to(CALLER)) == 2
    assert len(box.to("lucia.f@xn--espaa-rta.example")) == 1
