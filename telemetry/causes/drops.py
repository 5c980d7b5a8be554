"""Why a call dropped."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from telemetry.causes.cause import Cause, Code
from telemetry.models import Call
from telemetry.reasons import (
    LOST_CONNECTION,
    is_about_our_socket,
    is_about_the_account,
    reason_in_words,
)
from telemetry.templatetags.timings import milliseconds
from telemetry.vitals import FATAL_DELAY_MS, NO_CLOSE_FRAME, Ending, fatal_pong_ms, outlived_stall


def cause_of_drop(call: Call) -> Cause | None:
    """None if the call did not drop."""
    if call.ending != Ending.DROPPED:
        return None
    reason, last = call.disconnection_reason, call.sockets[-1] if call.sockets else {}
    in_words = {"reason": reason_in_words(reason)}
    if is_about_the_account(reason):
        sentence = _("%(reason)s; check the account in Retell.")
        return Cause(Code.RETELL_ACCOUNT, sentence % in_words)
    if reason.startswith("error") and not is_about_our_socket(reason):
        sentence = _("%(reason)s; if it happens again, give Retell's support this call's id.")
        return Cause(Code.RETELL_FAULT, sentence % in_words)
    if seen_here := _seen_on(last):
        return seen_here
    if is_about_our_socket(reason):
        code = Code.MISSED_KEEPALIVE if reason == LOST_CONNECTION else Code.BROKEN_CONNECTION
        sentence = _("%(reason)s; ask IT to check the network and the proxy.")
        return Cause(code, sentence % in_words)
    if last.get("close_code") == NO_CLOSE_FRAME:
        sentence = _(
            "The connection with Retell broke and did not come back; "
            "ask IT to check the network and the proxy."
        )
        return Cause(Code.BROKEN_CONNECTION, sentence)
    sentence = _("The record shows no cause for the drop; look the call up in Retell.")
    return Cause(Code.UNKNOWN, sentence)


def _seen_on(socket: Mapping[str, Any]) -> Cause | None:
    if socket.get("server_stopped"):
        sentence = _(
            "The server stopped during the call; "
            "ask IT why, and to restart it only when nobody is on the line."
        )
        return Cause(Code.SERVER_STOPPED, sentence)
    lag_ms, pong_ms = socket.get("loop_lag_ms") or 0, socket.get("pong_ms", [])
    if lag_ms > FATAL_DELAY_MS and not outlived_stall(pong_ms, lag_ms):
        sentence = _(
            "The server froze for %(time)s, so Retell gave it up for lost; "
            "ask IT what else was running on that machine."
        )
        return Cause(Code.BLOCKED_LOOP, sentence % {"time": milliseconds(lag_ms)})
    if late_ms := fatal_pong_ms(pong_ms):
        sentence = _(
            "Retell's check that the line is alive was answered %(time)s late; "
            "ask IT to check the network and the proxy."
        )
        return Cause(Code.MISSED_KEEPALIVE, sentence % {"time": milliseconds(late_ms)})
    return None
