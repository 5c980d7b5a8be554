"""Retell's REST API. The SDK takes seconds to import, so nothing imports it until it is used."""

import ssl
from functools import cache
from typing import TYPE_CHECKING

import httpx
from django.conf import settings

from agents.account.keys import api_key

if TYPE_CHECKING:
    from retell import Retell


def retell_client(timeout_s: float = 10, *, key: str = "") -> "Retell":
    """Raises NotConnected. It never retries, since a repeated request can ring a person twice."""
    key = key or api_key()
    from retell import Retell

    transport = httpx.Client(
        verify=_trusted_certificates(),
        limits=httpx.Limits(max_keepalive_connections=0),  # So that there is nothing to close.
        event_hooks={"response": [_insist_on_json]},
    )
    return Retell(
        api_key=key,
        base_url=settings.RETELL_BASE_URL,
        timeout=timeout_s,
        max_retries=0,
        http_client=transport,
    )


@cache
def _trusted_certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _insist_on_json(response: httpx.Response) -> None:
    """The SDK would hand back a web filter's page as if it were Retell's answer."""
    if response.is_success and "html" in response.headers.get("Content-Type", ""):
        raise httpx.DecodingError("The answer is a web page")
