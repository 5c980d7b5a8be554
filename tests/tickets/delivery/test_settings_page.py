import socket
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.contrib.messages import get_messages
from django.urls import reverse
from django.utils import timezone
from standardwebhooks.webhooks import WebhookVerificationError

from base.encryption import decrypt
from tests.support.mailbox import OFFICE, mailbox
from tests.support.webhook_receiver import RESPONSE_BODY, webhook_receiver
from tests.tickets.delivery.conftest import OWNER, approve, latest, send, states
from tickets.delivery import network
from tickets.delivery.models import MailSettings, WebhookSettings

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS"),
]

LOGIN = ("centralita", "una clave larga")
ACCOUNT = {"username": LOGIN[0], "password": LOGIN[1]}


@pytest.fixture
def post(admin_client):
    """Returns what the page then tells the user: its message, or the form's errors."""

    def submit(name, data=None):
        response = admin_client.post(reverse(f"delivery-{name}"), data)
        if response.status_code == 400:
            return response.context[f"{name}_form"].errors
        return str(list(get_messages(response.wsgi_request))[-1])

    return submit


@pytest.fixture
def try_mail(post):
    return lambda box, **changes: post("mail", {**box.settings, "test": "", **changes})


@pytest.mark.parametrize(
    "name",
    ["mail", "mail-remove", "addresses", "webhook", "webhook-remove", "secret", "retry-failed"],
)
def test_a_colleague_can_change_nothing(staff_client, name):
    assert staff_client.post(reverse(f"delivery-{name}")).status_code == 403


def test_only_an_admin_sees_the_page_and_it_is_never_cached(staff_client, admin_client, receiver):
    assert staff_client.get("/settings/delivery/").status_code == 403
    page = admin_client.get("/settings/delivery/")
    assert receiver.secret in page.text
    assert "no-store" in page["Cache-Control"]


@pytest.mark.parametrize(
    ("security", "password"), [("starttls", LOGIN[1]), ("tls", LOGIN[1]), ("tls", " contraseña ")]
)
def test_a_test_email_arrives_and_the_password_is_never_shown(
    try_mail, admin_client, tls, security, password
):
    with mailbox(security, tls=tls, login=(LOGIN[0], password)) as box:
        assert f"on its way to {OFFICE}" in try_mail(box, username=LOGIN[0], password=password)
    assert box.to(OFFICE)[0]["Subject"] == "Test email from Centralita"
    stored = MailSettings.objects.get().encrypted_password
    assert decrypt(stored) == password
    assert password not in stored + admin_client.get("/settings/delivery/").text


def test_an_empty_password_keeps_the_saved_one_and_no_user_forgets_it(try_mail):
    with mailbox(login=LOGIN) as box:
        try_mail(box, **ACCOUNT)
        try_mail(box, username=LOGIN[0], school_name="Otro nombre")
        assert len(box.received) == 2
        assert "wants a user and a password" in try_mail(box)
    assert MailSettings.objects.get().encrypted_password == ""


@pytest.mark.parametrize("changed", ["host", "port", "security", "username"])
def test_a_saved_password_goes_nowhere_new_until_it_is_typed_again(try_mail, tls, changed):
    with mailbox("starttls", tls=tls, login=LOGIN) as box, mailbox(login=LOGIN) as other:
        try_mail(box, **ACCOUNT)
        before = MailSettings.objects.values().get()
        new = {"host": "localhost", "port": other.port, "security": "none", "username": "otra"}
        errors = try_mail(box, **{"username": LOGIN[0], changed: new[changed]})
    assert "type the password again" in errors["password"][0]
    assert (box.logins, other.logins) == ([LOGIN], [])
    assert MailSettings.objects.values().get() == before


def test_a_failed_test_email_says_why_in_plain_words(try_mail, tls, closed_port):
    with mailbox(login=LOGIN) as box:
        assert "could not be reached" in try_mail(box, port=closed_port)
        assert "refused the user or the password" in try_mail(box, username="a", password="b")
        for security in ("starttls", "tls"):
            assert "kind of security" in try_mail(box, security=security, **ACCOUNT)
        assert LOGIN not in box.logins
        box.refusals[OFFICE] = "550 No such user"
        assert "recipient's address. (550 No such user)" in try_mail(box, **ACCOUNT)
    with mailbox() as box:
        assert "does not accept a password" in try_mail(box, **ACCOUNT)
        box.replies = ["554 Looks like spam"]
        assert "refused the email" in try_mail(box)


def test_a_port_that_stays_silent_is_explained(try_mail, post, monkeypatch):
    monkeypatch.setattr(network, "TIMEOUT_S", 0.2)
    with mailbox() as box, socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        assert "port and the security may not match" in try_mail(box, port=port)
        hook = {"url": f"http://127.0.0.1:{port}/", "test": ""}
        assert "did not answer in time" in post("webhook", hook)


def test_nothing_goes_to_a_server_whose_certificate_is_not_trusted(
    try_mail, post, tls, monkeypatch
):
    with webhook_receiver(tls=tls) as receiver:
        hook = {"url": receiver.url, "test": ""}
        assert "accepted the test" in post("webhook", hook)
        monkeypatch.setenv("SSL_CERT_FILE", "no such file")
        assert "certificate is not trusted" in post("webhook", hook)
    assert len(receiver.received) == 1
    for security in ("starttls", "tls"):
        with mailbox(security, tls=tls, login=LOGIN) as box:
            assert "certificate is not trusted" in try_mail(box, **ACCOUNT)
        assert box.logins == box.received == []


def test_bad_mail_settings_are_refused_field_by_field(try_mail):
    with mailbox() as box:
        for field, changes in [
            ("host", {"host": f"smtp://127.0.0.1:{box.port}"}),
            ("port", {"port": 70000}),
            ("sender", {"sender": '"a b"@colegio.example'}),
            ("office_address", {"office_address": ""}),
            ("username", {"password": "sin usuario"}),
            ("password", {"username": "sin clave"}),
        ]:
            assert list(try_mail(box, **changes)) == [field]
    assert not MailSettings.objects.exists()


def test_bad_webhook_addresses_are_refused(post):
    with webhook_receiver() as receiver:
        url = receiver.url
        for bad in ("", "https://", url[7:], "ftp" + url[4:], url.replace("//", "//ana:clave@")):
            assert list(post("webhook", {"url": bad})) == ["url"]
    assert not WebhookSettings.objects.exists()


def test_off_our_network_nothing_private_may_go_unencrypted(try_mail, post, monkeypatch):
    monkeypatch.setattr("tickets.delivery.forms.is_nearby", lambda host: False)
    with mailbox(login=LOGIN) as box, webhook_receiver() as receiver:
        assert list(try_mail(box, **ACCOUNT)) == ["security"]
        assert "use https://" in post("webhook", {"url": receiver.url, "test": ""})["url"][0]
    assert box.logins == receiver.received == []


def test_the_webhook_test_is_signed_and_never_shows_the_response(post):
    with webhook_receiver() as receiver:
        receiver.statuses = [403]
        said = post("webhook", {"url": receiver.url, "test": ""})
    assert "The receiver refused it. (HTTP 403)" in said
    assert RESPONSE_BODY not in said
    secret = decrypt(WebhookSettings.objects.get().encrypted_secret)
    assert receiver.received[0].verified(secret)["type"] == "test"


def test_the_old_secret_signs_too_for_a_day_after_a_change(post, receiver):
    post("secret")
    new = decrypt(WebhookSettings.objects.get().encrypted_secret)
    post("webhook", {"url": receiver.url, "test": ""})
    WebhookSettings.objects.update(rotated_at=timezone.now() - timedelta(days=1))
    post("webhook", {"url": receiver.url, "test": ""})
    during, after = receiver.received
    assert during.verified(new) == during.verified(receiver.secret)
    assert after.verified(new)
    with pytest.raises(WebhookVerificationError):
        after.verified(receiver.secret)


def test_a_secret_whose_key_is_lost_can_be_replaced(post, admin_client, receiver):
    WebhookSettings.objects.update(encrypted_secret="unreadable")
    assert "can no longer be read" in admin_client.get("/settings/delivery/").text
    post("secret")
    assert "accepted the test" in post("webhook", {"url": receiver.url, "test": ""})


def test_correcting_the_settings_sends_what_was_waiting(post, ticket, box, closed_port):
    MailSettings.objects.update(port=closed_port)
    approve(ticket)
    send()
    assert latest("owner").state == "waiting"
    assert post("mail", box.settings) == "Saved."
    send()
    assert len(box.received) == 2


def test_failures_are_listed_and_can_all_be_tried_again(post, admin_client, ticket, box):
    box.replies = ["554 No"] * 2
    approve(ticket)
    send()
    assert "2 messages could not be sent" in admin_client.get("/settings/delivery/").text
    post("retry-failed")
    send()
    assert states() == {"owner": "sent", "receipt": "sent", "webhook": "skipped"}


def test_turning_both_off_stops_what_was_waiting(post, ticket, box, receiver):
    approve(ticket)
    post("mail-remove")
    post("webhook-remove")
    send()
    assert box.received == receiver.received == []
    assert set(states().values()) == {"skipped"}


def test_staff_addresses_are_checked_and_only_those_on_the_page_change(post, ticket, admin_user):
    field = f"address_{admin_user.pk}"
    assert list(post("addresses", {field: "sin arroba"})) == [field]
    post("addresses", {field: "jefa@colegio.example"})
    addresses = type(admin_user).objects.values_list("email", flat=True)
    assert set(addresses) == {"jefa@colegio.example", OWNER}


def test_a_stale_page_of_addresses_keeps_a_colleagues_change(
    post, ticket, admin_client, admin_user
):
    page = BeautifulSoup(admin_client.get(reverse("delivery-settings")).text, "lxml")
    shown = {each["name"]: each.get("value", "") for each in page.select("[name*=address_]")}
    users = type(admin_user).objects
    users.filter(username="marta").update(email="m.gil@colegio.example")
    post("addresses", shown | {f"address_{admin_user.pk}": "jefa@colegio.example"})
    addresses = users.values_list("email", flat=True)
    assert set(addresses) == {"jefa@colegio.example", "m.gil@colegio.example"}
