"""Tickets in the caller's own words, for when the model fails or overlooks a plain request."""

import re
from collections.abc import Sequence

from base.language.text import folded, one_line
from tickets.flags import Flag
from tickets.models import Ticket
from tickets.proposal import Line, Proposal

_LONGEST_SUMMARY = 400

_WANT = (
    r"\b(?:quiero|queria|quisiera|necesito|me gustaria|i want|i need|i'd like|i would like)"
    r"(?! (?:saber|informacion|preguntar|to know|to ask|information))[^.?!]{0,30}"
)
_REFUSAL = re.compile(
    r"\b(?:(?:no|tampoco|nunca) (?:quiero|necesito|hace falta|me)|don't|do not|never)\b[^.,?!]*"
)
_REQUESTS = {
    Ticket.Type.COMPLAINT: rf"{_WANT}(?:reclama|queja|complain)",
    Ticket.Type.PAYMENT: rf"{_WANT}(?:devuelv|devolucion|refund)|cobrado dos veces|charged twice",
    Ticket.Type.CERTIFICATE: rf"{_WANT}(?:certifica|justificante)",
    Ticket.Type.ENROLMENT: rf"{_WANT}(?:matricular|de baja|reservar|enrol|withdraw)",
    Ticket.Type.TECHNICAL: r"no puedo (?:entrar|acceder)|(?:can't|cannot) (?:log|sign) in",
    Ticket.Type.CALLBACK: r"que me llamen?\b|(?:pueden|podrian) llamarme|call me back",
}


def plain_requests(caller_lines: Sequence[Line], flag: Flag) -> list[Proposal]:
    """One proposal for each type that the caller asks for in so many words."""
    by_type: dict[str, list[Line]] = {}
    for line in caller_lines:
        text = _REFUSAL.sub("", folded(line.text))
        if kind := next((k for k, cue in _REQUESTS.items() if re.search(cue, text)), None):
            by_type.setdefault(kind, []).append(line)
    # "And please call me" belongs to the request before it.
    if len(by_type) > 1 and (callback := by_type.pop(Ticket.Type.CALLBACK, None)):
        by_type[next(iter(by_type))] += callback
    return [in_own_words(lines, flag, kind) for kind, lines in by_type.items()]


def in_own_words(lines: Sequence[Line], flag: Flag, kind: str = Ticket.Type.OTHER) -> Proposal:
    summary = one_line(" ".join(line.text for line in lines))
    if len(summary) > _LONGEST_SUMMARY:
        summary = summary[:_LONGEST_SUMMARY].rsplit(" ", 1)[0] + "…"
    return Proposal(kind, Ticket.Priority.NORMAL, summary, lines, [flag])
