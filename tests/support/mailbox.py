"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP, AuthResult

OFFICE = "oficina@colegio.example"


class Mailbox:
    def __init__(self, security, login):
        self.port = None
        self.security = security
        self.login = login
        self.received = []
        self.logins = []  # Every (user, password) that was tried.
        self.refusals = {}  # {address: the reply to its RCPT}
        self.replies = []  # To the next emails, once each is stored. After those, 250.
        self.answering = threading.Event()  # Clear it to store an email and not say so yet.
        self.answering.set()

    def to(self, address):
        return [message for message in self.received if message.recipients == [address]]

    @property
    def settings(self):
        """The fields of a `MailSettings` that sends here."""
        return {
            "host": "127.0.0.1",
            "port": self.port,
            "security": self.security,
            "sender": "centralita@colegio.example",
            "school_name": "Colegio Ñandú",
            "office_address": OFFICE,
            "language": "en",
        }

    @property
    def shell_command(self):
        """For `centralita shell -c`."""
        return f"MailSettings.objects.update_or_create(pk=1, defaults={self.settings!r})"

    def authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=self.logins[-1] == self.login, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        content = envelope.content.replace(b"\r\n", b"\n")
        message = message_from_bytes(content, policy=policy.default)
        message.recipients = envelope.rcpt_tos
        self.received.append(message)
        await asyncio.to_thread(self.answering.wait)
        return self.replies.pop(0) if self.replies else "250 OK"


@contextmanager
def mailbox(security="none", *, tls=None, login=None):
    """`tls` is the server's SSL context, and `login` the (user, password) that it demands."""
    box = Mailbox(security, login)
    started = threading.Event()

    def session():
        return SMTP(
            box,
            hostname="mailbox.example",
            tls_context=tls if security == "starttls" else None,
            authenticator=box.authenticate,
            auth_required=bool(login),
            # aiosmtpd counts only STARTTLS as encrypted.
            auth_require_tls=security == "starttls" or not login,
        )

    async def serve():
        box.loop, box.stopped = asyncio.get_running_loop(), asyncio.Event()
        ssl = tls if security == "tls" else None
        server = await box.loop.create_server(session, "127.0.0.1", 0, ssl=ssl)
        box.port = server.sockets[0].getsockname()[1]
        started.set()
        await box.stopped.wait()
        server.close()

    thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    started.wait()
    try:
        yield box
    finally:
        box.answering.set()
        box.loop.call_soon_threadsafe(box.stopped.set)
        thread.join()
