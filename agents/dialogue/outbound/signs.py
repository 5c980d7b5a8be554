"""What one speech of the person's means, given what the agent had just said."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from agents.dialogue.cues import Cues, read_cues
from agents.dialogue.cues.phrases import Phrases, searchable, tokens_of
from agents.dialogue.hearing import Objection, objection_from_words
from agents.dialogue.outbound import wordings as w
from agents.dialogue.outbound.lines import OUTBOUND_LINES, OutboundLines
from agents.dialogue.outbound.look_alikes import without_look_alikes
from agents.dialogue.outbound.objecting import may_object, speaks_of_times
from agents.dialogue.outbound.opt_out import opts_out
from agents.dialogue.outbound.when import wish_in
from base.language.questions import asks_for_information, is_question, rough_sentences
from base.language.text import bare_words, folded, start_and_end

# Reading costs time on the event loop, so of a long speech only the two ends are read.
_LONGEST = 600
_LONGEST_FOR_OPT_OUT = 4000
_MOST_WORDS_IN_AN_EXCUSE = 10


class Sign(Enum):
    OPT_OUT = auto()
    MACHINE = auto()
    WRONG_NUMBER = auto()
    ABSENT = auto()  # Someone else has answered.
    FETCHING = auto()  # And is passing the phone on.
    NOT_INTERESTED = auto()
    LATER = auto()
    INTERESTED = auto()
    CURIOUS = auto()  # "Me interesa", with no step asked for.
    ANNOYED = auto()
    HELLO = auto()  # Has not heard who is ringing.
    NONE = auto()


_MAY_HIDE_AN_OPT_OUT = (Sign.NONE, Sign.CURIOUS, Sign.ANNOYED, Sign.NOT_INTERESTED, Sign.LATER)


def text_of(speech: str, longest: int = _LONGEST) -> str:
    return searchable(tokens_of(start_and_end(speech, longest)))


@lru_cache(maxsize=4096)
def sign_of(words: str, after: str, language: str, *, we_rang: bool, early: bool) -> Sign:
    """`after` is the agent's speech. Only `early` in a call can it turn out who has answered."""
    said = _Said(words, after, language)
    whole = text_of(words, _LONGEST_FOR_OPT_OUT)
    if opts_out(whole, we_rang=we_rang, call_offered=w.SPEAKS_OF_A_CALL.are_in(said.question)):
        if not we_rang or opts_out(without_look_alikes(whole), we_rang=True):
            return Sign.OPT_OUT
        # It only looks like one. To miss a real one would be worse, so they are asked.
        if not said.answers(said.lines.offer_opt_out):
            return Sign.LATER if said.has(w.NOT_AT_THAT_TIME) else Sign.ANNOYED
    if not we_rang:
        return Sign.NONE
    sign = _answer_to_us(said) or (early and _who_answers(said)) or _unprompted(said, early=early)
    heard = with_objection(sign, objection_from_words(words), words, after, language)
    # A doubt is not a sign: the rules ask about it, unless meaning settles it first.
    return heard if heard is Sign.OPT_OUT else sign


def with_objection(sign: Sign, objection: Objection, words: str, after: str, language: str) -> Sign:
    """OPT_OUT if the second ear is sure of one, ANNOYED if it is worth asking, or else `sign`."""
    if objection is Objection.NONE or sign not in _MAY_HIDE_AN_OPT_OUT:
        return sign
    said = _Said(words, after, language)
    if said.answers(said.lines.offer_opt_out) or said.cues.only_acknowledges:
        return sign
    if said.has(w.WELCOMES_CALLS):
        return sign
    # The ear blurs "no me llamen más" with "no me llamen más hoy", and with "¿no me llaman más?".
    if speaks_of_times(said.text):
        return Sign.ANNOYED if objection is Objection.SURE and sign is not Sign.LATER else sign
    looks_alike = without_look_alikes(said.text) != said.text
    plain = not (is_question(words) or said.names_a_time or looks_alike)
    return Sign.OPT_OUT if objection is Objection.SURE and plain else Sign.ANNOYED


@dataclass(frozen=True)
class _Said:
    words: str
    after: str
    language: str

    @cached_property
    def text(self) -> str:
        return text_of(self.words)

    @cached_property
    def question(self) -> str:
        """The sentence with which the agent ended."""
        return text_of("".join(rough_sentences(self.after[-300:].strip())[-1:]))

    @property
    def cues(self) -> Cues:
        return read_cues(self.words, self.language)

    @property
    def lines(self) -> OutboundLines:
        return OUTBOUND_LINES[self.language]

    @property
    def names_a_time(self) -> bool:
        return wish_in(self.words, self.language).names_a_time

    @property
    def asks(self) -> bool:
        return any(map(asks_for_information, rough_sentences(self.words[-_LONGEST:])))

    @property
    def agrees(self) -> bool:
        return self.cues.accepts or (self.has(w.SAYS_YES) and not self.has(w.HAS_A_BUT))

    def has(self, phrases: Phrases) -> bool:
        return phrases.are_in(self.text)

    def answers(self, *lines: str) -> bool:
        after = bare_words(folded(self.after[-_LONGEST:]))
        return any(bare_words(folded(line)) in after for line in lines)


def _answer_to_us(said: _Said) -> Sign | None:
    lines, cues = said.lines, said.cues
    refuses = said.has(w.NOT_INTERESTED)
    if said.answers(lines.offer_opt_out):
        stays = cues.declines or said.asks or said.has(w.CURIOUS) or said.has(w.INTERESTED)
        stays = stays or said.names_a_time or said.has(w.SOME_OTHER_TIME) or cues.wants_person
        unclear_no = said.text.startswith(" . no ") and not (refuses or cues.angry)
        return Sign.OPT_OUT if refuses or not (stays or unclear_no) else None
    if said.answers(lines.ask_when, lines.ask_when_in):
        if said.has(w.NEVER):
            return Sign.OPT_OUT
        if refuses or said.has(w.WRONG_NUMBER) or said.has(w.FETCHES) or said.has(w.IS_THE_LEAD):
            return None
        if said.answers(lines.ask_when_in):
            return Sign.ABSENT
        if cues.declines:
            return Sign.NOT_INTERESTED
        goes_on = not said.names_a_time and (said.asks or cues.wants_person or cues.asks_if_human)
        return None if goes_on or cues.angry or said.has(w.INTERESTED) else Sign.LATER
    if w.OFFERS_NEXT_STEP.are_in(said.question) and not w.OFFERS_FACTS.are_in(said.question):
        names_a_day = said.names_a_time and not (said.has(w.HAS_A_BUT) or said.asks)
        if not refuses and (said.agrees or names_a_day):
            return Sign.INTERESTED
        leaves = cues.declines or cues.winds_up or said.text.startswith(" . no ")
        if said.answers(lines.offer_admissions) and leaves and not (said.asks or said.names_a_time):
            return Sign.NOT_INTERESTED
    return None


def _who_answers(said: _Said) -> Sign | None:
    if said.has(w.MACHINE) and not said.words.rstrip().endswith("?"):
        return Sign.MACHINE
    if said.has(w.WRONG_NUMBER):
        return Sign.WRONG_NUMBER
    if said.has(w.FETCHES):
        return Sign.FETCHING
    if said.has(w.IS_THE_LEAD) or said.has(w.NOT_INTERESTED) or said.has(w.INTERESTED):
        return None
    not_them = said.cues.declines and w.ASKS_WHO_ANSWERS.are_in(said.question)
    return Sign.ABSENT if not_them or said.has(w.ABSENT) else None


def _unprompted(said: _Said, *, early: bool) -> Sign:
    cues = said.cues
    wants = said.has(w.INTERESTED)
    other_time = said.names_a_time or said.has(w.SOME_OTHER_TIME) or said.has(w.BUSY)
    if may_object(said.text) and not (
        wants or other_time or said.answers(said.lines.offer_opt_out)
    ):
        return Sign.ANNOYED
    goes_on = wants or said.asks or said.has(w.INSTEAD) or said.has(w.CURIOUS)
    names_a_call = said.has(w.ASKS_FOR_A_CALL) and said.names_a_time
    if said.has(w.NOT_INTERESTED) and not (goes_on or names_a_call):
        return Sign.NOT_INTERESTED
    if wants:
        return Sign.INTERESTED
    if _puts_off(said, early=early):
        return Sign.LATER
    if cues.angry or said.has(w.ANNOYED) or said.has(w.WHY_MY_NUMBER):
        return Sign.ANNOYED
    if cues.declines and w.ASKS_FOR_A_MOMENT.are_in(said.question):
        if " mal " in said.question or " bad " in said.question:
            return Sign.NONE
        return Sign.NOT_INTERESTED if cues.winds_up else Sign.LATER
    if said.has(w.CURIOUS):
        return Sign.CURIOUS
    says_hello = said.has(w.ONLY_HELLO) and ("?" in said.text or not said.after)
    return Sign.HELLO if said.has(w.WHO_IS_IT) or (early and says_hello) else Sign.NONE


def _puts_off(said: _Said, *, early: bool) -> bool:
    other_time = said.names_a_time or said.has(w.SOME_OTHER_TIME)
    if (other_time and said.has(w.ASKS_FOR_A_CALL)) or said.has(w.NOT_AT_THAT_TIME):
        return not said.has(w.ANNOYED) or said.has(w.SOME_OTHER_TIME)
    moment = w.ASKS_FOR_A_MOMENT.are_in(said.question)
    if said.has(w.BUSY) and not said.asks:
        # "Ahora no" may turn down whatever else was offered.
        return early or moment or not said.cues.declines
    brief = len(said.words.split()) <= _MOST_WORDS_IN_AN_EXCUSE and not said.asks
    proposes = said.has(w.PROPOSES) or not (is_question(said.words) or said.has(w.SAYS_YES))
    excuse = said.has(w.OCCUPIED) or (other_time and proposes)
    return (moment or not said.after) and brief and excuse and not said.has(w.CARRIES_ON)
