"""The flags that the check can raise, in plain words."""

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

NOT_SAID = "not_said"
CORRECTED = "corrected"
AGENT_ONLY = "agent_only"
UNSUPPORTED = "unsupported"
CALLED_OFF = "called_off"
UNFINISHED = "unfinished"
TOO_LONG = "too_long"
UNCHECKED = "unchecked"

TITLES: dict[str, str | Promise] = {
    NOT_SAID: _("Never said"),
    CORRECTED: _("Corrected by the caller"),
    AGENT_ONLY: _("Said only by the agent"),
    UNSUPPORTED: _("Not borne out"),
    CALLED_OFF: _("Perhaps no request"),
    UNFINISHED: _("Unfinished summary"),
    TOO_LONG: _("Too long to check"),
    UNCHECKED: _("Meaning not checked"),
}

_DETAILS = {
    NOT_SAID: _("The caller never said %(value)s"),
    CORRECTED: _("The caller corrected this: %(value)s"),
    AGENT_ONLY: _("Only the agent said %(value)s"),
    UNSUPPORTED: _("The call does not bear this out: “%(value)s”"),
    CALLED_OFF: _("The caller may have needed nothing in the end: “%(value)s”"),
    UNFINISHED: _("The summary is empty or stops in the middle of a sentence"),
    TOO_LONG: _("The summary or the call is so long that only a part was checked"),
    UNCHECKED: _("The checking model was not available, so only figures and names were checked"),
}
_CORRECTED = {
    "amount": _("The caller corrected this amount: %(value)s"),
    "course": _("The caller corrected this course: %(value)s"),
    "date": _("The caller corrected this date: %(value)s"),
    "email": _("The caller corrected this email address: %(value)s"),
    "id_number": _("The caller corrected this ID number: %(value)s"),
    "name": _("The caller corrected this name: %(value)s"),
    "period": _("The caller corrected this period: %(value)s"),
    "phone": _("The caller corrected this phone number: %(value)s"),
}


def detail(code: str, value: str, kind: str) -> str:
    """A code that an earlier release stored, and this one lacks, is shown as it is."""
    if code == CORRECTED and kind in _CORRECTED:
        return str(_CORRECTED[kind]) % {"value": value}
    if code not in _DETAILS:
        return f"{code} {value}".strip()
    return str(_DETAILS[code]) % {"value": value}
