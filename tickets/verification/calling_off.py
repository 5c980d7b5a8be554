"""Notice a caller who ends by saying that nothing needs doing. The model overlooks it."""

import re
from collections.abc import Sequence

from base.language.text import folded, start_and_end
from tickets.verification.lines import Line
from tickets.verification.statements import Statement

_REQUESTS = re.compile(
    r"(?<!\bno )\b(?:pide|solicita|reclama|exige|necesita|quiere|desea|asks|requests|wants|needs)\b"
)
_NOTHING_NEEDED = re.compile(
    r"\bya,? (?:(?!no\b|sin\b)\w+,? ){0,6}(?:solucionado|resuelto|arreglado)\b"
    r"|\b(?:ya no (?:hace falta|lo necesito|es necesario)|no necesito nada(?! mas)|olvidelo"
    r"|no (?:hace falta que )?(?:toquen?|hagan?|anoten?|apunten?|tramiten?) nada"
    r"|(?:era solo|solo era) (?:para|por) (?:saber|preguntar|curiosidad|dar las gracias|hacerme)"
    r"|solo (?:queria|llamaba para) (?:saberlo|informarme|dar las gracias)|todo en orden"
    r"|never mind|no need to do anything|(?:it's|it is) (?:fixed|sorted|solved) now"
    r"|i was just (?:curious|wondering))\b"
)
_LAST_LINES = 2
_QUOTED_CHARACTERS = 160


def called_off(statements: Sequence[Statement], lines: Sequence[Line]) -> str | None:
    """The caller's words, if the summary has a request all the same."""
    if not any(_REQUESTS.search(folded(statement.text)) for statement in statements):
        return None
    for text in [line.text for line in lines if not line.by_agent][-_LAST_LINES:]:
        if _NOTHING_NEEDED.search(folded(text)):
            return start_and_end(text, _QUOTED_CHARACTERS)
    return None
