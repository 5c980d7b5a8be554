from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from base.jobs.leases import LEASE
from tests.support.mailbox import OFFICE
from tests.support.webhook_receiver import RESPONSE_BODY
from tests.tickets.delivery.conftest import (
    CALLER,
    OWNER,
    approve,
    latest,
    make_ticket,
    reopen,
    send,
    send_after_the_pause,
    states,
)
from tickets.delivery import sending
from tickets.delivery.alerts import queue_alerts
from tickets.delivery.models import Delivery, MailSettings, WebhookSettings
from tickets.delivery.sending import send_due
from tickets.delivery.services import retry
from tickets.models import Ticket


class Killed(BaseException):
    pass


@pytest.fixture
def meanwhile(monkeypatch):
    """Runs a function each time that the sender waits, on the thread that has the database."""

    def install(function):
        wait = sending.wait

        def waiting(futures, timeout, until):
            function()
            return wait(futures, 0.01, until)

        monkeypatch.setattr(sending, "wait", waiting)

    return install


def test_with_nothing_to_do_it_costs_one_query(db, django_assert_num_queries):
    with django_assert_num_queries(1):
        send_due()


def test_every_retry_carries_the_same_key_and_the_same_words(ticket, box, receiver):
    ticket.fields = {}
    box.replies, receiver.statuses = ["451 Try later"], [500, 429]
    approve(ticket)
    send()
    assert states() == {"owner": "waiting", "receipt": "skipped", "webhook": "waiting"}
    assert latest("owner").reason == "The mail server asked us to try later. (451 Try later)"

    MailSettings.objects.update(sender="otra@otro.example")
    send_after_the_pause()
    send_after_the_pause()

    assert (latest("owner").state, latest("webhook").state) == ("sent", "sent")
    identifier = f"<{latest('owner').key}@colegio.example>"
    assert [email["Message-ID"] for email in box.received] == [identifier] * 2
    assert [hook.key for hook in receiver.received] == [str(latest("webhook").key)] * 3
    assert len({hook.body for hook in receiver.received}) == 1
    assert [event.action for event in ticket.events.all()] == ["delivered"] * 2


def test_retries_back_off_for_about_a_day_and_then_stop(ticket, receiver, closed_port):
    WebhookSettings.objects.update(url=f"http://127.0.0.1:{closed_port}/")
    approve(ticket)
    pauses = []
    send()
    while next_try_at := latest("webhook").next_try_at:
        pauses.append(next_try_at - timezone.now())
        send_after_the_pause()
    assert pauses[0] < timedelta(minutes=1) < timedelta(hours=4) < pauses[-1]
    assert timedelta(hours=23) < sum(pauses, timedelta()) < timedelta(hours=25)
    assert (latest("webhook").state, latest("webhook").problem) == ("failed", "unreachable")
    assert [event.action for event in ticket.events.all()] == ["delivery_failed"]


@pytest.mark.parametrize(("status", "problem"), [(401, "webhook_refused"), (307, "redirected")])
def test_a_refusal_or_a_redirect_stops_at_once(ticket, receiver, status, problem):
    receiver.statuses = [status]
    approve(ticket)
    send()
    send_after_the_pause()
    hook = latest("webhook")
    assert (hook.state, hook.problem, hook.problem_detail) == ("failed", problem, f"HTTP {status}")
    assert RESPONSE_BODY not in hook.reason
    assert [each.path for each in receiver.received] == ["/hooks/tickets"]


def test_a_refused_address_stops_at_once_and_a_retry_uses_the_corrected_one(ticket, box):
    box.refusals[OWNER] = "550 5.1.1 No such user"
    approve(ticket)
    send()
    assert (latest("owner").state, latest("receipt").state) == ("failed", "sent")
    assert ticket.events.get(action="delivery_failed").data == {"kind": "owner", "to": OWNER}

    type(ticket.owner).objects.update(email="m.gil@colegio.example")
    assert retry(Delivery.objects.all()) == 2  # With the webhook, which is still not set up.
    send()

    assert str(latest("owner").key) in box.to("m.gil@colegio.example")[0]["Message-ID"]
    assert states() == {"owner": "sent", "receipt": "sent", "webhook": "skipped"}
    assert len(box.to(CALLER)) == 1


def test_a_crash_after_the_receiver_took_it_sends_it_again_with_the_same_key(ticket, receiver):
    def die_on_recording(execute, sql, *rest):
        if sql.startswith("INSERT") and "ticketevent" in sql:
            raise Killed
        return execute(sql, *rest)

    approve(ticket)
    with connection.execute_wrapper(die_on_recording), pytest.raises(Killed):
        send_due()
    send()
    assert (latest("webhook").state, len(receiver.received)) == ("sending", 1)
    assert latest("webhook").next_try_at <= timezone.now() + LEASE

    send_after_the_pause()

    first, second = receiver.received
    assert (first.key, first.body) == (second.key, second.body)
    assert (latest("webhook").state, ticket.events.count()) == ("sent", 1)


@pytest.mark.parametrize("silent", ["email", "webhook"])
def test_a_silent_server_does_not_hold_up_the_other_kind(ticket, box, receiver, meanwhile, silent):
    stuck, working, kind = (
        (box, receiver, "webhook") if silent == "email" else (receiver, box, "owner")
    )
    stuck.answering.clear()
    approve(ticket)
    newcomers = [make_ticket(), make_ticket()]

    def approve_more_and_then_answer():
        if newcomers and stuck.received:
            approve(newcomers.pop())
        if Delivery.objects.filter(kind=kind, state="sent").count() == 3:
            stuck.answering.set()

    meanwhile(approve_more_and_then_answer)
    send()

    assert len(working.received) >= 3
    assert {each.attempts for each in Delivery.objects.filter(state="sent")} == {1}
    assert not Delivery.objects.exclude(state__in=["sent", "skipped"]).exists()


def test_a_try_that_never_ends_is_given_up_and_tried_later(ticket, receiver, monkeypatch):
    monkeypatch.setattr(sending, "LONGEST_TRY_S", 0)
    receiver.answering.clear()
    approve(ticket)
    send()
    assert (latest("webhook").state, latest("webhook").problem) == ("waiting", "no_answer")


def test_a_slow_try_keeps_its_lease(ticket, receiver, meanwhile, monkeypatch):
    monkeypatch.setattr(sending, "LEASE", timedelta(seconds=0.1))
    receiver.answering.clear()
    leases = set()

    def answer_once_renewed():
        leases.add(latest("webhook").next_try_at)
        if len(leases) > 1:
            receiver.answering.set()

    meanwhile(answer_once_renewed)
    approve(ticket)
    send()
    assert (latest("webhook").state, latest("webhook").attempts) == ("sent", 1)


@pytest.mark.parametrize(("status", "state"), [(200, "sent"), (503, "withdrawn")])
def test_a_reopening_during_a_try_ends_with_the_truth(ticket, receiver, meanwhile, status, state):
    receiver.statuses = [status]
    approve(ticket)
    meanwhile(lambda: reopen(ticket))
    send()
    assert (latest("webhook").state, latest("webhook").next_try_at) == (state, None)


def test_a_ticket_deleted_during_a_try_stops_nothing(ticket, receiver, meanwhile):
    approve(ticket)
    approve(make_ticket())
    meanwhile(Ticket.objects.filter(pk=ticket.pk).delete)
    send()
    assert Delivery.objects.get(kind="webhook").state == "sent"


def test_a_fault_in_one_delivery_is_logged_and_the_rest_still_go(ticket, box, caplog):
    approve(ticket)
    Delivery.objects.filter(kind="owner").update(subject="Two\nlines")
    send()
    assert (latest("owner").state, latest("owner").problem) == ("waiting", "unexpected")
    assert latest("receipt").state == "sent"
    assert "Could not send the owner" in caplog.text


def test_an_urgent_alert_goes_ahead_of_a_queue_of_approvals(ticket, box):
    approve(ticket)
    make_ticket(priority="urgent")
    queue_alerts()
    send()
    assert [email.recipients for email in box.received] == [[OFFICE], [OWNER], [CALLER]]


def test_secrets_stored_with_a_lost_key_ask_to_be_set_again(ticket, box, receiver, settings):
    MailSettings.objects.update(
        username="u", encrypted_password=WebhookSettings.objects.get().encrypted_secret
    )
    settings.SECRET_KEY = "another"
    approve(ticket)
    send()
    assert (latest("owner").problem, latest("webhook").problem) == ("password_lost", "secret_lost")
    assert set(states().values()) == {"failed"}
