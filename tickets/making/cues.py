"""What the wording of one utterance shows, with no model. Quick enough for a live turn."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agents.dialogue.facts import Kind
from agents.dialogue.facts.caller import caller_words
from base.language.phrases import ends_mid_phrase
from base.language.questions import is_question
from base.language.text import folded, start_and_end

_LONGEST = 1600
_CLAUSE = r"[^.?!]{0,40}"
_WANTS = (
    r"\b(?:quiero|queremos|queria|queriamos|quisiera|necesito|necesitamos|necesitaba|necesitaria"
    r"|me gustaria|me hace falta|me haria falta|llam(?:o|aba) para"
    r"|(?:me|nos) (?:puede|podria|podeis)[ns]?|i want|i need|i'd like|i would like|could you)\b"
    r"(?! (?:usted )?(?:saber|inform|pregunt|consult|decir|indicar|explicar|repetir|recordar"
    r"|confirmar|hacer(?:le)? una (?:pregunta|consulta)|to know|to ask|tell|explain|repeat))"
)
_WANT = _WANTS + _CLAUSE
_REFUSAL = re.compile(
    r"\b(?:(?:no|tampoco|nunca) (?:quiero|necesito|hace falta|es necesario|me llame)|don't|do not"
    r"|never)\b[^.,?!]*"
)
# By the slug of a built-in type. The first that matches wins.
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
_WITHDRAWS = re.compile(
    r"\b(?:dej[ae]lo|olvid[ae]lo|mejor no|al final no|solucionado|ya no hace falta"
    r"|no (?:lo|la) (?:apunte|anote)|never mind|forget it)\b"
)
_TROUBLE = re.compile(
    r"\b(?:no (?:me|nos|le) (?:ha|han|llega|deja|funciona|aparece|sale)|no funciona|me han "
    r"|(?<!sin )problema|error|todavia no|aun no|nadie|doesn't work|haven't|a problem)"
)
# "¿Me hacen un justificante?" has the form of a question.
_PERSONAL = re.compile(
    r"\b(?:(?:me|nos)(?! (?:\w+ )?(?:dic|dec|indic|explic|inform|gustaria|recuerd))|mis?|my"
    r"|\w+(?:arme|erme|irme))\b"
)
_AND_ALSO = re.compile(
    r"\b(?:y tambien|tambien (?:quiero|queria|necesito)|ademas|y aparte|otra cosa|de paso"
    r"|ya que estoy|por otro lado|and also|i also)\b|[.?!] tambien\b"
)
_GOODBYE = re.compile(
    r"\b(?:gracias|adios|hasta luego|nada mas|(?:es|era) todo|me he equivocado de|thank|bye)"
)
_WINDS_UP = re.compile(
    r"\W*(?:vale|venga|bueno|hala|nada|no\W+no|ya esta|pues (?:nada|ya)|muy (?:bien|amable)"
    r"|de acuerdo|sin problema|perfecto|estupendo|fenomenal|genial|ok|all right|great)\b"
)
_PROMISE = re.compile(
    r"\b(?:(?:le|te|les) (?:llamar(?:emos|an?)|devolver(?:emos|an?) la llamada"
    r"|(?:van?|vamos) a llamar|(?:enviar|mandar|avisar|escribir|contestar|responder)(?:emos|an?))"
    r"|(?:se|nos) pondr(?:emos|an?) en contacto|(?:revisar|comprobar|tramitar)(?:emos|an?)"
    r"|(?:tomo|he tomado) nota|anoto|anotad[oa]s?|(?:doy|dejo|paso) (?:el )?aviso|aviso al?"
    r"|(?:quedan?|he|dejo) (?:apuntad|registrad|solicitad|pedid)[oa]s?"
    r"|l[oa]s? (?:apunto|registro|comunico|traslado|paso|solicito|tramito)"
    r"|(?:paso|traslado|pasare|trasladare) (?:su|el|la) \w+ al?"
    r"|(?:will|'ll) (?:call you|contact you|get back to you|be in touch|look (?:at|into)|pass)"
    r"|(?:made|making) a note)\b"
)
_OUR_REFERENCE = re.compile(r"\bt-\d")
_ANYTHING_ELSE = re.compile(r"\b(?:algo mas|(?:alguna|otra) cosa|anything else)\b")
_SUBJECT_FOLLOWS = re.compile(r"(?:reclama|queja|complain)\w* (?:por|sobre|contra|del?|about|con)")
_OFFER = re.compile(
    r"\b(?:que (?:le|te) llam|(?:tom|dej)\w+ (?:una? )?(?:nota|aviso|recado)|anot[eo]\b|apunt[eo]\b"
    r"|call you back|(?:take|make) a note)"
)
_ACCEPTS = re.compile(
    r"\W*(?:pues |ah |bueno )?(?:si|vale|claro|de acuerdo|por favor|venga|yes|ok)\b"
)
_CANNOT_ANSWER = re.compile(
    r"\b(?:no lo se|no se si|no he podido|no (?:tengo|dispongo de) (?:es[ae]|informacion|acceso)"
    r"|no puedo|do not know|don't know|could not|cannot|can't)\b"
)
_NEGATED = re.compile(r"\b(?:no|nadie|not|won't) (?:\w+ )?$")
_SENTENCE = re.compile(r"¿?[^.?!¿]+[.?!]?")
_CONTACT = {Kind.PHONE, Kind.EMAIL, Kind.ID_NUMBER}
_SHORT_ANSWER_WORDS = 8


@dataclass(frozen=True)
class CallerCues:
    plain_type: str | None  # The built-in type that it asks for in so many words.
    wants: bool  # Asks for something to be done.
    has_matter: bool  # More than courtesy, a name or a way to be reached.
    only_asks: bool  # All of its matter is a question that anyone might ask.
    # Neither a question nor a refusal, which an embedder takes for the request that they name.
    asserts: bool
    accepts: bool
    winds_up: bool  # A closing remark, which needs no answer.
    two_matters: bool
    changes_subject: bool
    joins_earlier: bool  # "Call me" or "I want to complain", about what was said before.


@dataclass(frozen=True)
class AgentCues:
    promises: bool
    offers: bool
    cannot_answer: bool
    asks_what_else: bool


@lru_cache(maxsize=4096)
def plain_type(speech: str) -> str | None:
    text = _without_refusals(speech)
    return next((slug for slug, cue in _PLAIN_REQUESTS.items() if re.search(cue, text)), None)


@lru_cache(maxsize=4096)
def withdraws(speech: str) -> bool:
    """Whether it takes the last request back, and makes no other."""
    text = folded(start_and_end(speech, _LONGEST))
    return bool(_WITHDRAWS.search(text)) and not re.search(_WANTS, _without_refusals(speech))


@lru_cache(maxsize=4096)
def caller_cues(speech: str, language: str) -> CallerCues:
    speech = start_and_end(speech, _LONGEST)
    text = _without_refusals(speech)
    wants = plain_type(speech) is not None or bool(re.search(_WANTS, text))
    pressing = wants or bool(_TROUBLE.search(text))
    matters = [part for part in _SENTENCE.findall(speech) if _has_matter(part, language)]
    also = _AND_ALSO.search(text)
    return CallerCues(
        plain_type=plain_type(speech),
        wants=wants,
        has_matter=pressing or (bool(matters) and _has_matter(speech, language)),
        only_asks=not pressing and bool(matters) and all(map(_asks_for_information, matters)),
        asserts=wants or not (all(map(is_question, matters)) or text != folded(speech)),
        winds_up=not (pressing or ends_mid_phrase(speech, language))
        and bool(_GOODBYE.search(text) or _WINDS_UP.match(text)),
        accepts=bool(_ACCEPTS.match(text)),
        two_matters=also is not None and _has_matter(text[: also.start()], language),
        changes_subject=also is not None,
        joins_earlier=plain_type(speech) in ("callback", "complaint")
        and not (also or _SUBJECT_FOLLOWS.search(text)),
    )


@lru_cache(maxsize=4096)
def agent_cues(speech: str) -> AgentCues:
    sentences = _SENTENCE.findall(folded(start_and_end(speech, _LONGEST)))
    questions = [each for each in sentences if "?" in each or "¿" in each]
    # A reference is read out a turn late, so it says nothing of the words before it.
    statements = [s for s in sentences if s not in questions and not _OUR_REFERENCE.search(s)]
    promises = (
        not _NEGATED.search(sentence[: found.start()])
        for sentence in statements
        if (found := _PROMISE.search(sentence))
    )
    return AgentCues(
        promises=any(promises),
        offers=any(map(_OFFER.search, sentences)),
        cannot_answer=any(map(_CANNOT_ANSWER.search, sentences)),
        asks_what_else=any(map(_ANYTHING_ELSE.search, questions)),
    )


def _without_refusals(speech: str) -> str:
    return _REFUSAL.sub("", folded(start_and_end(speech, _LONGEST)))


def _asks_for_information(sentence: str) -> bool:
    return is_question(sentence) and not _PERSONAL.search(folded(sentence))


def _has_matter(speech: str, language: str) -> bool:
    words = caller_words(speech, language)
    if not words.states_problem or any(group[0].kind in _CONTACT for group in words.mentions):
        return False
    return len(speech.split()) > _SHORT_ANSWER_WORDS or not _GOODBYE.search(folded(speech))
