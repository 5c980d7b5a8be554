import json

import pytest

from tests.tickets.delivery.conftest import approve, latest, make_ticket, said, send, states
from tickets.deadlines import Horizon
from tickets.delivery import configuration, letters
from tickets.delivery.alerts import queue_alerts
from tickets.desk.spreadsheets import as_csv
from tickets.models import Ticket

PRIVATE = ("Cobro doble", "cobrado", "Lucía", "lucia@")


@pytest.fixture
def emergency(ticket):
    ticket.type_id, ticket.priority, ticket.due_at = "emergency", "urgent", Horizon().today
    ticket.save()
    return ticket


def test_email_and_webhook_go_at_once_and_once(emergency, box, receiver):
    for _ in range(2):
        queue_alerts()
        send()
    assert sorted(emergency.deliveries.values_list("kind", "state")) == [
        ("alarm", "sent"),
        ("urgent", "sent"),
    ]
    event = json.loads(latest("alarm").body)
    assert (event["type"], event["data"]["reference"]) == ("ticket.emergency", emergency.reference)
    assert not any(words in latest("alarm").body for words in PRIVATE)


def test_correcting_the_webhook_sends_the_alarm_that_was_waiting(emergency, receiver, closed_port):
    configuration.save_webhook(f"http://127.0.0.1:{closed_port}/")
    queue_alerts()
    send()
    assert states() == {"alarm": "waiting"}
    configuration.save_webhook(receiver.url)
    send()
    assert states() == {"alarm": "sent"}


def test_no_email_has_the_caller_or_their_words(emergency, box):
    written = [letters.urgent_alert(emergency), letters.for_owner(emergency, again=False)]
    assert not any(words in each.subject + each.body for each in written for words in PRIVATE)
    approve(emergency)
    assert states()["receipt"] == "skipped"


def test_the_banner_puts_it_first_without_its_words(emergency, staff_client):
    make_ticket(priority="urgent", summary="Otra cosa.")
    banner = staff_client.get("/calls/").text
    assert (emergency.reference in banner, "Cobro doble" in banner) == (True, False)


def test_the_student_goes_wherever_the_ticket_does(ticket, staff_client):
    ticket.fields["student"] = said("Pablo Ruiz")
    approve(ticket)
    assert "Student: Pablo Ruiz" in letters.for_owner(ticket, again=False).body
    assert json.loads(latest("webhook").body)["data"]["fields"]["student"]["value"] == "Pablo Ruiz"
    assert as_csv(Ticket.objects.all()).decode().strip().endswith(";Pablo Ruiz")
    assert "Pablo Ruiz" in staff_client.get(ticket.get_absolute_url()).text
