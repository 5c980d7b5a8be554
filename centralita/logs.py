import logging

from agents.socket_secret import hide_secrets


class SecretFreeFormatter(logging.Formatter):
    """Django, Daphne and Channels all print a request's path when something goes wrong."""

    def format(self, record: logging.LogRecord) -> str:
        return hide_secrets(super().format(record))
