"""A real HTTP server on loopback, which keeps the webhooks that it is sent."""

import secrets
import threading
from base64 import b64encode
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks.webhooks import Webhook

RESPONSE_BODY = "private words of the receiver"


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes

    @property
    def key(self):
        return self.headers["webhook-id"]

    def verified(self, secret):
        """The event. Raises unless `secret` signed it."""
        return Webhook(secret).verify(self.body, self.headers)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        server.received.append(Received(self.path, headers, body))
        server.answering.wait()
        with suppress(ConnectionError):
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.send_header("Location", "/moved")
            self.end_headers()
            self.wfile.write(RESPONSE_BODY.encode())

    do_GET = do_POST

    def log_message(self, *args):
        pass


@contextmanager
def webhook_receiver(*, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}/hooks/tickets"
        server.secret = "whsec_" + b64encode(secrets.token_bytes(24)).decode()
        server.received = []
        server.statuses = []  # For the next requests. After those, 200.
        server.answering = threading.Event()  # Clear it to store a request and not say so yet.
        server.answering.set()
        # For `centralita shell -c`.
        server.shell_command = (
            "from base.encryption import encrypt; WebhookSettings.objects.update_or_create(pk=1, "
            f"defaults=dict(url={server.url!r}, encrypted_secret=encrypt({server.secret!r})))"
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()
