"""What the wording of one of the caller's utterances shows, with no model."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agents.dialogue.facts import Kind
from agents.dialogue.facts.caller import caller_words
from agents.dialogue.facts.requests import (
    AND_ALSO,
    LONGEST,
    TROUBLE,
    WANTS,
    enquires,
    plain_types,
    raises_matter,
    without_refusals,
)
from base.language.phrases import ends_mid_phrase
from base.language.questions import asks_for_information, is_question, rough_sentences
from base.language.text import folded, start_and_end
from base.language.values.speech import speech_of

_WITHDRAWS = re.compile(
    r"\b(?:dej[ae]lo|olvid[ae]lo|mejor no|al final no|ya (?:esta|lo he) solucionado"
    r"|ya no hace falta|no (?:lo|la) (?:apunte|anote)|never mind|forget it)\b"
)
# "¿Cuándo me hacen el justificante?" has the form of a question.
_PERSONAL = re.compile(
    r"\b(?:(?:me|nos)(?! (?:\w+ )?(?:dic|dec|indic|explic|inform|gustaria|recuerd))|mis?|my"
    r"|\w+(?:arme|erme|irme))\b"
)
_COURTESY = re.compile(
    r"\b(?:gracias(?: por (?:todo|(?:su|la|tu) \w+))?|adios|hasta (?:luego|pronto|otra)|nada mas"
    r"|(?:es|era) todo|muy amable|me he equivocado de|thanks?|(?:good)?bye|that's all)\b"
)
_WINDS_UP = re.compile(
    r"\W*(?:vale|venga|bueno|hala|nada|no\W+no|ya esta|pues (?:nada|ya)|muy (?:bien|amable)"
    r"|de acuerdo|sin problema|perfecto|estupendo|fenomenal|genial|ok|all right|great)\b"
)
_SUBJECT_FOLLOWS = re.compile(
    r"(?:reclama|queja|complain)\w* (?:por|sobre|contra|del?|about|con) "
    r"(?!(?:es[t]?o|ello|favor|escrito|it|that|this)\b)"
)
_ACCEPTS = re.compile(
    r"\W*(?:pues |ah |bueno )?(?:si|vale|claro|de acuerdo|por favor|venga|yes|ok)\b"
)
_CONTACT = {Kind.PHONE, Kind.EMAIL, Kind.ID_NUMBER}
_CONTACT_WORDS = re.compile(r"\b(?:correo|electronico|e-?mail|dni|nie|contacto|address)\b")
_CLAUSE_END = re.compile(r"[,.;?!]| (?:y|pero|porque|and|but|because) |(?= (?:quiero|i want) )")
_ABOUT_A_PERSON = re.compile(
    r"\b(?:hablar|(?:pas|pon|comuni|transf)\w+ (?:con|a)|atiend\w+|atender\w*|persona|alguien"
    r"|humano|operador\w*|agente|llam(?:en?|arme)|speak|talk|through|transfer|person|someone"
    r"|human)\b"
)
_GIVES_A_REASON = re.compile(r"\b(?:porque|ya que|es que|because)\b")
_MAY_BE_POLITE = re.compile(r"\b(?<!se )(?:(?:puede|podria)[ns]?|podeis|(?:can|could|would) you)\b")
_ONLY_ADDS = re.compile(r"\W*(?:no|nada)\W+(?:solo|solamente|just|only)\b")


@dataclass(frozen=True)
class CallerCues:
    plain_types: tuple[str, ...]  # The built-in types that it asks for in so many words.
    wants: bool  # Asks for something to be done.
    presses: bool  # That, or tells of something wrong.
    has_matter: bool  # More than courtesy, a name or a way to be reached.
    only_asks: bool  # All of its matter is a question that anyone might ask.
    # Neither a question nor a refusal, which an embedder takes for the request that they name.
    asserts: bool
    accepts: bool
    winds_up: bool  # Sounds like a closing remark.
    two_matters: bool
    changes_subject: bool
    joins_earlier: bool  # Such as "call me", which is about what was said before.
    besides_person: bool  # Presses for something other than talking to someone.
    enquires: bool  # Like `only_asks`, and also "is there a car park?" or "some information".
    stands_alone: bool  # A complaint or a request that says what it is about.


@lru_cache(maxsize=4096)
def withdraws(speech: str) -> bool:
    """Whether it takes the last request back, and makes no other."""
    text = folded(start_and_end(speech, LONGEST))
    return bool(_WITHDRAWS.search(text)) and not WANTS.search(without_refusals(speech))


@lru_cache(maxsize=4096)
def caller_cues(speech: str, language: str) -> CallerCues:
    speech = start_and_end(speech, LONGEST)
    text, plain = without_refusals(speech), plain_types(speech)
    refuses = text != folded(speech)
    wants = bool(plain or WANTS.search(text))
    presses = wants or bool(TROUBLE.search(text))
    matters = [part for part in rough_sentences(speech) if _has_matter(part, language)]
    also = AND_ALSO.search(text)
    vague = plain in (("callback",), ("complaint",)) and not _SUBJECT_FOLLOWS.search(text)
    joins_earlier = not also and (vague or bool(_ONLY_ADDS.match(text)))
    only_asks = not presses and bool(matters) and all(map(_is_general_question, matters))
    return CallerCues(
        plain_types=plain,
        wants=wants,
        presses=presses,
        has_matter=presses or bool(matters),
        only_asks=only_asks,
        asserts=wants or not (refuses or all(map(is_question, matters))),
        accepts=bool(_ACCEPTS.match(text)) and not refuses,
        winds_up=not (presses or ends_mid_phrase(speech, language))
        and bool(_COURTESY.search(text) or _WINDS_UP.match(text)),
        two_matters=also is not None and _has_matter(text[: also.start()], language),
        changes_subject=also is not None,
        joins_earlier=joins_earlier,
        besides_person=any(
            not _ABOUT_A_PERSON.search(clause)
            and (plain_types(clause) or WANTS.search(clause) or TROUBLE.search(clause))
            for clause in (_CLAUSE_END.split(text) if presses else ())
        ),
        enquires=only_asks or (not presses and all(map(_is_enquiry, matters))),
        stands_alone=raises_matter(speech)
        and (not joins_earlier or bool(_GIVES_A_REASON.search(text) or TROUBLE.search(text))),
    )


def _is_general_question(sentence: str) -> bool:
    return asks_for_information(sentence) and not _PERSONAL.search(folded(sentence))


def _is_enquiry(sentence: str) -> bool:
    text = folded(sentence)
    return enquires(sentence) and not (_PERSONAL.search(text) or _MAY_BE_POLITE.search(text))


def _has_matter(speech: str, language: str) -> bool:
    words = caller_words(speech, language)
    if not words.states_problem:
        return False
    rest = speech_of(speech, language).plain
    for mention in (each for group in words.mentions for each in group if each.kind in _CONTACT):
        rest = rest[: mention.start].ljust(mention.end) + rest[mention.end :]
    return caller_words(_CONTACT_WORDS.sub("", _COURTESY.sub("", rest)), language).states_problem
