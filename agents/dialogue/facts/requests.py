"""Tell asking the school to see to something from only asking it a question."""

import re
from functools import lru_cache

from base.language.questions import is_question
from base.language.text import folded, start_and_end

LONGEST = 1600
# All of these read folded text.
WANTS = re.compile(
    r"\b(?:quiero|queremos|queria|queriamos|quisiera|necesito|necesitamos|necesitaba|necesitaria"
    r"|me gustaria|me hace falta|me haria falta|llam(?:o|aba) para"
    r"|(?:me|nos) (?:puede|podria|podeis)[ns]?|i want|i need|i'd like|i would like|could you)\b"
    r"(?! (?:usted )?(?:saber|inform|pregunt|consult|decir|indicar|explicar|repetir|recordar"
    r"|dar (?:mas )?(?:el precio|informacion|el horario|el telefono|la direccion)"
    r"|confirmar|hacer(?:le)? una (?:pregunta|consulta)|to know|to ask|tell|explain|repeat))"
)
TROUBLE = re.compile(
    r"\b(?:no (?:me|nos|le) (?:l[oa] )?(?:ha|han|llega|deja|funciona|aparece|sale)|no funciona"
    r"|me han |(?<!sin )problema|error|todavia no|aun no|nadie|doesn't work|haven't|a problem)"
)
AND_ALSO = re.compile(
    r"\b(?:y tambien|tambien (?:quiero|queria|necesito)|ademas|y aparte|otra cosa|de paso"
    r"|ya que estoy|por otro lado|and also|i also)\b|[.?!] tambien\b"
)
_WANT = WANTS.pattern + r"[^.?!]{0,40}"
_REFUSAL = re.compile(
    r"\b(?:(?:no|tampoco|nunca) (?:quiero|necesito|hace falta|es necesario|me llame)"
    r"|(?:don't|do not|never) (?:want|need|call))\b[^.,?!]*"
)
# By the slug of a built-in ticket type. The first that matches wins.
_PLAIN_REQUESTS = {
    "complaint": rf"{_WANT}(?:reclama|queja|complain)",
    "payment": rf"{_WANT}(?:devuelv|devolucion|devolver el dinero|reembols|factura|aplazar"
    r"|fraccionar|refund)|(?:cobrado|cobraron|cargado) (?:dos veces|de mas)|charged twice",
    "certificate": rf"{_WANT}(?:certifica|justificante)",
    "enrolment": rf"{_WANT}(?:matricular|apuntar|inscribir|de baja|reservar|convalid|enrol"
    r"|withdraw)",
    "technical": r"no (?:puedo|consigo|me deja) (?:entrar|acceder)"
    r"|(?:can't|cannot) (?:log|sign) in",
    "callback": r"que (?:me|nos) (?:llamen?|llameis|devuelvan? la llamada)\b"
    r"|(?:puede|podria)n? llamarme|me (?:puede|podria)n? llamar|\bllamenme|call me back",
}
_GRIEVANCE = re.compile(
    r"\b(?:una verguenza|inadmisible|inaceptable|indignad[oa]|estoy (?:muy )?(?:hart|enfadad)[oa]"
    r"|unacceptable|a disgrace|fed up)\b"
)
# These have the words of trouble, and tell of none.
_NO_TROUBLE = re.compile(
    r"\b(?:(?:todavia|aun) no(?= (?:lo )?(?:se|he decidido)\b|\W*$)|haven't decided"
    r"|no hay (?:ningun )?problema|ningun problema|not a problem|no me ha quedado claro"
    r"|me han (?:dicho|hablado|comentado|recomendado))"
)
_FOR_INFORMATION = re.compile(r"\binform(?:acion|ation|arme|arnos)\b")


@lru_cache(maxsize=4096)
def plain_types(speech: str) -> tuple[str, ...]:
    """At most one on each side of an "and also"."""
    found = (
        next((slug for slug, cue in _PLAIN_REQUESTS.items() if re.search(cue, part)), None)
        for part in AND_ALSO.split(without_refusals(speech), maxsplit=1)
    )
    return tuple(dict.fromkeys(filter(None, found)))


@lru_cache(maxsize=4096)
def raises_matter(speech: str) -> bool:
    """A complaint, or a plain request. Asking for a call only says how to deal with one."""
    text = _NO_TROUBLE.sub("", without_refusals(speech))
    requested = set(plain_types(speech)) - {"callback"}
    return bool(requested or TROUBLE.search(text) or _GRIEVANCE.search(text))


@lru_cache(maxsize=4096)
def enquires(speech: str) -> bool:
    speech = start_and_end(speech, LONGEST)
    asks = is_question(speech) or _FOR_INFORMATION.search(folded(speech))
    return bool(asks) and not raises_matter(speech)


def without_refusals(speech: str) -> str:
    return _REFUSAL.sub("", folded(start_and_end(speech, LONGEST)))
