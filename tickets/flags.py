"""What a reviewer should look at twice."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

NOT_SAID = "not_said"
UNLIKE_CALL = "unlike_call"
NO_EVIDENCE = "no_evidence"
MODEL_FAILED = "model_failed"
MODEL_MISSED = "model_missed"
SECOND_REQUEST = "second_request"
NOT_FOUND_AGAIN = "not_found_again"
NO_NUMBER = "no_number"

_DETAILS = {
    NOT_SAID: _("The caller never said “%(value)s”."),
    UNLIKE_CALL: _("The summary has little in common with the words that it cites."),
    NO_EVIDENCE: _("The model cited nothing that the caller said, so these are their own words."),
    MODEL_FAILED: _("The model could not read this call, so these are the caller's own words."),
    MODEL_MISSED: _("The model saw no request here, but the caller's words sound like one."),
    SECOND_REQUEST: _("The same words may hold a second request: “%(value)s”"),
    NOT_FOUND_AGAIN: _("A later reading of the whole call did not find this request."),
    NO_NUMBER: _("There is no number to call back."),
}


@dataclass(frozen=True)
class Flag:
    code: str
    value: str = ""

    @property
    def detail(self) -> str:
        return _DETAILS[self.code] % {"value": self.value}
