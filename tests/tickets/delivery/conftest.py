"""The people and addresses in these tests are invented."""

import socket
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils import timezone

from base.encryption import encrypt
from telemetry.models import Call
from tests.support.mailbox import mailbox
from tests.support.webhook_receiver import webhook_receiver
from tickets.delivery.models import Delivery, MailSettings, WebhookSettings
from tickets.delivery.sending import send_due
from tickets.delivery.services import deliver_approved, withdraw_unsent
from tickets.models import Ticket, TicketType

CALLER = "lucia@correo.example"
OWNER = "marta@colegio.example"


def make_ticket(**values):
    kind, _ = TicketType.objects.get_or_create(slug="complaint")
    return Ticket.objects.create(**{"type": kind, "summary": "Cobro doble de 180 €.", **values})


def said(value):
    return {"value": value, "call_id": "call-1", "position": 1}


def approve(ticket):
    ticket.status = "approved"
    ticket.save()
    deliver_approved(ticket)


def reopen(ticket):
    ticket.status = "pending"
    ticket.save()
    withdraw_unsent(ticket)


def send():
    """As the server's polling would, however slow the machine."""
    while Delivery.objects.filter(next_try_at__lte=timezone.now()).exists():
        send_due()


def send_after_the_pause():
    Delivery.objects.exclude(next_try_at=None).update(next_try_at=timezone.now())
    send()


def states():
    """Of the latest delivery of each kind."""
    return {each.kind: each.state for each in Delivery.objects.all()}


def latest(kind):
    return Delivery.objects.filter(kind=kind).last()


@pytest.fixture
def ticket(db, django_user_model):
    return make_ticket(
        call=Call.objects.create(call_id="call-1", agent="aitana", language="es"),
        owner=django_user_model.objects.create_user("marta", OWNER),
        fields={"name": said("Lucía Ferrer"), "email": said(CALLER)},
        evidence=[{"call_id": "call-1", "position": 1, "text": "Me han cobrado dos veces."}],
        due_at=timezone.now() + timedelta(days=15),
    )


@pytest.fixture
def box(db):
    with mailbox() as box:
        MailSettings.objects.create(**box.settings)
        yield box


@pytest.fixture
def receiver(db):
    with webhook_receiver() as receiver:
        WebhookSettings.objects.create(url=receiver.url, encrypted_secret=encrypt(receiver.secret))
        yield receiver


@pytest.fixture
def closed_port():
    """Ours, so that nothing else can be listening on it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A file with a self-signed certificate for loopback, and its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=Centralita tests")
    now = datetime.now(UTC)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1)
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False
        )
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    file = tmp_path_factory.mktemp("tls") / "loopback.pem"
    file.write_bytes(signed.public_bytes(pem) + private)
    return file


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


@pytest.fixture(autouse=True)
def trusted(certificate, monkeypatch):
    """Also spares every connection the loading of the system's authorities."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
