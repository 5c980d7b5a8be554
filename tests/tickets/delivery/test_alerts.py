from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from tests.support.mailbox import OFFICE, mailbox
from tests.tickets.delivery.conftest import latest, make_ticket, send, send_after_the_pause, states
from tickets.delivery.alerts import alert_time, queue_alerts
from tickets.delivery.configuration import save_mail
from tickets.delivery.models import Delivery, MailSettings
from tickets.models import Ticket


def october(day, hour=23, minute=59):
    """In 2026, the 5th and the 19th are Mondays, and the clocks go back on the 25th."""
    return datetime(2026, 10, day, hour, minute, tzinfo=ZoneInfo("Europe/Madrid"))


@pytest.fixture
def at(monkeypatch):
    """Sets the clock, and lets the server look for alerts twice."""

    def look(moment):
        monkeypatch.setattr(timezone, "now", lambda: moment)
        for _ in range(2):
            queue_alerts()
            # A row's default time comes from the real clock.
            Delivery.objects.filter(state="waiting", attempts=0).update(next_try_at=moment)
            send()

    return look


def due(day, **values):
    return make_ticket(created_at=october(1), due_at=october(day), **values)


@pytest.mark.parametrize(
    ("created", "deadline", "expected"),
    [
        (october(1), october(7), october(6, 9, 0)),
        (october(1), october(10), october(9, 9, 0)),
        (october(1), october(11), october(9, 9, 0)),
        (october(1), october(12), october(9, 9, 0)),
        (october(1), october(26), october(23, 9, 0)),
        (october(6, 15), october(7), october(7, 9, 0)),
        (october(10, 12), october(12), october(12, 9, 0)),
        (october(9, 15), october(10), october(9, 15)),
        (october(7, 15), october(7), october(7, 15)),
        (october(6, 15), october(7, 8), october(6, 15)),
    ],
)
def test_a_deadline_alert_comes_while_staff_can_still_act(created, deadline, expected):
    assert alert_time(deadline, created) == expected


def test_a_pending_urgent_ticket_alerts_once_and_says_that_it_is_unreviewed(box, ticket):
    make_ticket(priority="urgent", status="approved")
    queue_alerts()
    assert states() == {}

    Ticket.objects.update(priority="urgent")
    for _ in range(2):
        queue_alerts()
        send()

    (alert,) = box.received
    assert alert.recipients == [OFFICE]
    assert alert["Subject"] == f"Urgent: {ticket.reference} awaits review (Complaint)"
    assert "NOT YET REVIEWED" in alert.get_content()
    assert "Lucía Ferrer" not in alert.get_content()


def test_an_alert_held_up_by_the_mail_server_is_dropped_once_the_ticket_is_reviewed(box):
    make_ticket(priority="urgent")
    box.refusals[OFFICE] = "451 Busy"
    queue_alerts()
    send()
    box.refusals.clear()
    Ticket.objects.update(status="rejected")
    send_after_the_pause()
    assert (box.received, states()) == ([], {"urgent": "withdrawn"})


def test_a_refused_alert_is_not_queued_again(box):
    make_ticket(priority="urgent")
    box.refusals[OFFICE] = "550 No such user"
    for _ in range(2):
        queue_alerts()
        send()
    assert Delivery.objects.get().state == "failed"


def test_only_open_tickets_alert_and_only_when_their_time_comes(box, at):
    pending, approved = due(26), due(26, status="approved")
    for status in ("rejected", "merged", "closed"):
        due(26, status=status)
    make_ticket()
    at(october(23, 8, 59))
    assert box.received == []

    at(october(23, 9, 0))
    at(october(26, 9, 0))

    assert sorted(
        (email["Subject"], "NOT YET REVIEWED" in email.get_content()) for email in box.to(OFFICE)
    ) == [
        (f"{pending.reference} is due on 26 October 2026, and is not yet reviewed", True),
        (f"{approved.reference} is due on 26 October 2026", False),
    ]


def test_a_moved_deadline_alerts_again_and_a_held_alert_for_the_old_one_is_dropped(box, at):
    due(7)
    at(october(6, 10))
    Ticket.objects.update(due_at=october(9))
    box.refusals[OFFICE] = "451 Busy"
    at(october(8, 10))
    box.refusals.clear()
    Ticket.objects.update(due_at=october(14))
    at(october(13, 10))
    assert [" 7 October " in email["Subject"] for email in box.received] == [True, False]
    assert [each.state for each in Delivery.objects.all()] == ["sent", "withdrawn", "sent"]


def test_turning_email_on_sends_what_is_still_news_and_no_more(db):
    now = timezone.now()
    long_ago = now - timedelta(days=30)
    stale = make_ticket(priority="urgent", created_at=long_ago, due_at=now - timedelta(hours=1))
    fresh = make_ticket(priority="urgent")
    nearly_due = make_ticket(created_at=long_ago, due_at=now + timedelta(hours=1))
    queue_alerts()
    assert states() == {}

    with mailbox() as box:
        save_mail(MailSettings(**box.settings))
        queue_alerts()
        send()

    assert len(box.received) == 2
    assert (latest("urgent").ticket, latest("deadline").ticket) == (fresh, nearly_due)
    assert stale.deliveries.get().problem == "no_mail"


def test_looking_for_alerts_costs_the_same_with_many_tickets(box, django_assert_num_queries):
    for _ in range(20):
        make_ticket(priority="urgent", due_at=timezone.now() + timedelta(minutes=30))
    queue_alerts()
    with django_assert_num_queries(4):
        queue_alerts()
