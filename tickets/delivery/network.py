"""What sending by SMTP and by HTTP have in common."""

import socket
import ssl
from ipaddress import ip_address

from tickets.delivery.problems import Problem

TIMEOUT_S = 20

_CAUSES: list[tuple[type[OSError], Problem]] = [
    (socket.gaierror, Problem.UNKNOWN_HOST),
    (ssl.SSLCertVerificationError, Problem.CERTIFICATE),
    (TimeoutError, Problem.NO_ANSWER),
    (ssl.SSLEOFError, Problem.CUT_OFF),
    (ssl.SSLError, Problem.ENCRYPTION),
]


def problem_behind(error: BaseException, otherwise: Problem) -> Problem:
    """smtplib and httpx both wrap the socket's own error, which says the most."""
    for kind, problem in _CAUSES:
        if isinstance(error, kind):
            return problem
    cause = error.__cause__ or error.__context__
    return problem_behind(cause, otherwise) if cause else otherwise


def is_nearby(host: str) -> bool:
    """On this machine or its private network, where a connection may go unencrypted."""
    try:
        address = ip_address(host)
    except ValueError:
        # A bare number is another way to write any IP address.
        return "." not in host and host[:1].isalpha()
    return address.is_private and not address.is_link_local
