"""Post one event, signed as Standard Webhooks describes. Touches no database."""

import json
import secrets
import ssl
from base64 import b64encode
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from typing import Any
from uuid import UUID

import httpx
from django.utils import timezone
from standardwebhooks.webhooks import Webhook

from base.encryption import CannotDecrypt, decrypt
from tickets.delivery import network
from tickets.delivery.models import WebhookSettings
from tickets.delivery.problems import NotSent, Problem

_TRY_LATER = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_EARLY, HTTPStatus.TOO_MANY_REQUESTS)


def new_secret() -> str:
    return "whsec_" + b64encode(secrets.token_bytes(32)).decode()


def event(name: str, data: dict[str, Any]) -> str:
    envelope = {"type": name, "timestamp": timezone.now().isoformat(), "data": data}
    return json.dumps(envelope, ensure_ascii=False)


def send(hook: WebhookSettings, body: str, key: UUID) -> None:
    """Raises NotSent unless the receiver answered 2xx."""
    now = timezone.now()
    headers = {
        "content-type": "application/json",
        "user-agent": "Centralita",
        "webhook-id": str(key),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": _signatures(hook, body, key, now),
    }
    try:
        # Streamed so that the response's body is never read.
        with httpx.stream(
            "POST",
            hook.url,
            content=body.encode(),
            headers=headers,
            follow_redirects=False,
            timeout=network.TIMEOUT_S,
            verify=ssl.create_default_context(),  # The system's authorities, as for email.
            trust_env=not network.is_nearby(hook.host),  # A proxy is for the internet.
        ) as response:
            status = response.status_code
    except (httpx.ConnectError, httpx.ProxyError) as error:
        raise NotSent(network.problem_behind(error, Problem.UNREACHABLE)) from error
    except httpx.HTTPError as error:
        raise NotSent(network.problem_behind(error, Problem.CUT_OFF)) from error
    if status >= 500 or status in _TRY_LATER:
        raise NotSent(Problem.RECEIVER_FAILED, f"HTTP {status}")
    if not response.is_success:
        problem = Problem.REDIRECTED if response.is_redirect else Problem.WEBHOOK_REFUSED
        raise NotSent(problem, f"HTTP {status}", permanent=True)


def _signatures(hook: WebhookSettings, body: str, key: UUID, now: datetime) -> str:
    try:
        signers = [decrypt(hook.encrypted_secret)]
    except CannotDecrypt:
        raise NotSent(Problem.SECRET_LOST, permanent=True) from None
    if hook.old_secret_signs:
        with suppress(CannotDecrypt):  # Losing it may be why it was changed.
            signers.append(decrypt(hook.encrypted_old_secret))
    return " ".join(Webhook(secret).sign(str(key), now, body) for secret in signers)
