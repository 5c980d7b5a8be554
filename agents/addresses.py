"""Where Retell, or the simulator, reaches an agent."""

import re

from django.conf import settings

from agents.models import Agent

DEFAULT_SERVER_URL = "http://127.0.0.1:8000"


def socket_url(agent: Agent, server_url: str) -> str:
    return re.sub("^http", "ws", server_url.rstrip("/")) + agent.websocket_path


def remember_server_url(url: str) -> None:
    """So that commands which share the data folder find the running server."""
    (settings.DATA_DIR / "server-url").write_text(url)


def local_server_url() -> str:
    try:
        return (settings.DATA_DIR / "server-url").read_text()
    except FileNotFoundError:
        return DEFAULT_SERVER_URL
