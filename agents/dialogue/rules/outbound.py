"""The rules for calls that we make, and for anyone who wants no more of them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property

from agents.dialogue.conversation import Conversation
from agents.dialogue.facts import Kind
from agents.dialogue.intake import COMPLAINT
from agents.dialogue.outbound import lead, wordings
from agents.dialogue.outbound.admission import asks_for_verdict
from agents.dialogue.outbound.lines import OUTBOUND_LINES, OutboundLines, spoken_time
from agents.dialogue.outbound.opt_out import asks_for_erasure
from agents.dialogue.outbound.signs import Sign, text_of, with_objection
from agents.dialogue.outbound.standing import PUT_OFF, Remark, Standing, remarks_in, standing_of
from agents.dialogue.rules.aftercare import helpline_given
from agents.dialogue.rules.lines import LINES
from agents.dialogue.rules.reply import FixedReply, Rule
from base.language.questions import asks_anything_else, is_question
from base.language.text import folded
from telemetry.trace import Action, Tool

_HANG_UP, _OPT_OUT = Action(Tool.END_CALL), Action(Tool.OPT_OUT)
_MOST_INTRODUCTIONS = 2  # Besides the greeting.
# The gate decides. Outside what the law allows anywhere, the agent warns that it may be later.
_OPENS, _CLOSES, _SATURDAY = time(9), time(21), 5


class OutboundRules:
    def __init__(self, now: Callable[[], datetime]) -> None:
        self._now = now

    def answer(self, call: Conversation) -> FixedReply | None:
        turn = _Turn(call, self._now())
        if not turn.remarks:
            return None
        if turn.sign is not Sign.OPT_OUT and helpline_given(call, LINES[call.persona.language]):
            return None  # Nothing is sold to someone in danger, and nobody hangs up on them.
        if turn.standing.sign is Sign.OPT_OUT and (reply := turn.opt_out()):
            return reply
        if call.cues.wants_person:
            return None
        # These are answered without a search, so there will be no meaning to wait for.
        ends = turn.sign in (Sign.NOT_INTERESTED, Sign.LATER) or call.cues.says_goodbye
        if ends and (reply := turn.objection()):
            return reply
        if turn.we_rang and turn.standing.sign is not Sign.OPT_OUT and (reply := turn.outcome()):
            return reply
        return turn.chances()

    def reconsider(self, call: Conversation) -> FixedReply | None:
        """For an opt-out that only the second ear hears, once search has read the words."""
        return _Turn(call, self._now()).objection()


@dataclass(frozen=True)
class _Turn:
    """It keeps no state: all is read from the transcript, so a reconnection loses nothing."""

    call: Conversation
    now: datetime

    @property
    def we_rang(self) -> bool:
        return lead.is_ours(self.call)

    @property
    def lines(self) -> OutboundLines:
        return OUTBOUND_LINES[self.call.persona.language]

    @property
    def anything_else(self) -> str:
        return LINES[self.call.persona.language].anything_else

    @cached_property
    def remarks(self) -> list[Remark]:
        return remarks_in(self.call.transcript, self.call.persona.language, we_rang=self.we_rang)

    @cached_property
    def standing(self) -> Standing:
        return standing_of(self.remarks)

    @property
    def sign(self) -> Sign:
        return self.remarks[-1].sign

    def opt_out(self) -> FixedReply | None:
        call, lines = self.call, self.lines
        gives_number = call.just_said(lines.ask_which_number) and self._gives_a_number
        if self.sign is not Sign.OPT_OUT and not gives_number:
            return self._after_opt_out()
        return self._confirm_opt_out()

    def objection(self) -> FixedReply | None:
        call, language = self.call, self.call.persona.language
        if not (self.we_rang and self.remarks) or self.standing.sign is Sign.OPT_OUT:
            return None
        sign = with_objection(self.sign, call.objection, call.question, call.last_reply, language)
        if sign is self.sign or call.cues.danger or call.hunch.danger:
            return None  # "No quiero saber nada de nadie" may be despair, which comes first.
        if sign is Sign.OPT_OUT:
            return self._confirm_opt_out()
        helped = helpline_given(call, LINES[language])
        return None if helped or call.cues.wants_person else self._annoyed()

    def _confirm_opt_out(self) -> FixedReply:
        call, lines = self.call, self.lines
        said, actions = [], [_OPT_OUT]
        if asks_for_erasure(text_of(call.question)):
            said.append(lines.erasure_noted)
            actions.append(self._ticket("other"))
        if call.cues.wants_person:
            last = LINES[call.persona.language].offer_person
        elif self._complains:
            last = call.persona.wording.offer_complaint
        elif self.we_rang:
            last = lines.sorry
            actions.append(_HANG_UP)
        else:
            last = self.anything_else
        dialled = self.we_rang and call.details.direction != "inbound"
        if not (dialled or call.details.has_number or self._gives_a_number):
            said.append(lines.ask_which_number)
            actions = [action for action in actions if action is not _HANG_UP]
        else:
            said = [lines.opted_out if self.we_rang else lines.opted_out_inbound, *said, last]
        return FixedReply(Rule.OPT_OUT, " ".join(said), tuple(actions))

    def outcome(self) -> FixedReply | None:
        lines = self.lines
        match self.sign:
            case Sign.MACHINE:
                return FixedReply(Rule.MACHINE, lines.to_a_machine, (_HANG_UP,))
            case Sign.WRONG_NUMBER:
                return FixedReply(Rule.NOT_THE_LEAD, lines.wrong_number, (_HANG_UP,))
            case Sign.FETCHING:
                return FixedReply(Rule.NOT_THE_LEAD, lines.will_wait)
            case Sign.NOT_INTERESTED:
                return self._leave(Rule.NOT_INTERESTED, lines.not_interested)
            case Sign.ANNOYED:
                return self._annoyed()
            case sign if sign in PUT_OFF and self.standing.sign in PUT_OFF:
                return self._later()
            case Sign.INTERESTED | Sign.LATER:
                return self._interested()
        return self._introduction() or self._before_leaving()

    def chances(self) -> FixedReply | None:
        if self.call.cues.asks_for_records or not asks_for_verdict(self.call.question):
            return None
        # On the service line nothing is sold.
        selling = self.we_rang and self.standing.sign not in (Sign.OPT_OUT, Sign.INTERESTED)
        offer = self.lines.offer_to_be_judged if selling else ""
        return FixedReply(Rule.CHANCES, f"{self.lines.cannot_judge} {offer}".strip())

    @property
    def _complains(self) -> bool:
        return COMPLAINT.search(folded(self.call.question)) is not None

    @property
    def _gives_a_number(self) -> bool:
        call = self.call
        return any(f.kind is Kind.PHONE and f.position >= call.position for f in call.facts.items)

    def _after_opt_out(self) -> FixedReply | None:
        """A word has undone our hang-up. The model does not get to sell to them."""
        call, lines = self.call, self.lines
        hung_up = call.just_said(lines.sorry) or not call.ever_said(lines.opted_out)
        stays = call.cues.wants_person or call.cues.asks_if_human or call.cues.calls_off
        if not self.we_rang or not hung_up or stays or self._complains:
            return None
        return FixedReply(Rule.OPT_OUT, f"{lines.opted_out} {lines.sorry}", (_OPT_OUT, _HANG_UP))

    def _annoyed(self) -> FixedReply | None:
        """Whatever sounds like an objection, but is not plainly one, is settled by asking."""
        call, lines = self.call, self.lines
        if call.ever_said(lines.offer_opt_out) or self._complains:
            return None
        why = wordings.WHY_MY_NUMBER.are_in(text_of(call.question))
        opening = lines.why_we_rang if why else lines.sorry
        return FixedReply(Rule.ANNOYED, f"{opening} {lines.offer_opt_out}")

    def _later(self) -> FixedReply:
        call, lines, language = self.call, self.lines, self.call.persona.language
        zone = lead.zone_in(call.details.variables)
        now = self.now.astimezone(zone or self.now.tzinfo)
        when = self.standing.when(now, language)
        ask = lines.ask_when_in if self.sign is Sign.ABSENT else lines.ask_when
        if when is None and not (call.just_said(ask) or call.cues.says_goodbye):
            return FixedReply(Rule.LATER, ask)
        if zone is None and call.details.direction and not call.details.simulated:
            # No campaign will make that call, so a person must.
            promise = LINES[language].will_call_back
            return self._leave(Rule.LATER, promise, self._ticket("callback"))
        if when is None:
            return self._leave(Rule.LATER, lines.will_ring_some_time)
        text = lines.will_ring.format(when=spoken_time(when, now.date(), language))
        lawful = when.at.weekday() < _SATURDAY and _OPENS <= when.at.time() < _CLOSES
        return self._leave(Rule.LATER, text if lawful else f"{text} {lines.if_allowed}")

    def _interested(self) -> FixedReply | None:
        call = self.call
        leaves = self.sign is Sign.LATER or self._is_leaving
        if not leaves and (
            is_question(call.question) or call.ever_said(self.lines.admissions_told)
        ):
            return None  # The question is answered first, and they are told as they leave.
        ticket = self._ticket("admissions", self.standing.positions[0])
        if leaves:
            return self._leave(Rule.INTERESTED, self.lines.admissions_told, ticket)
        text = f"{self.lines.admissions_told} {self.anything_else}"
        return FixedReply(Rule.INTERESTED, text, (ticket,))

    def _introduction(self) -> FixedReply | None:
        """For someone who has not heard who is ringing, or has just been handed the phone."""
        call = self.call
        unheard = sum(each.sign is Sign.HELLO for each in self.remarks)
        due = self.sign is Sign.HELLO and unheard <= _MOST_INTRODUCTIONS
        if not (due or call.just_said(self.lines.will_wait)):
            return None
        opening = call.persona.opening(call.details.variables, f"{self.now:%d/%m/%Y}")
        return FixedReply(Rule.INTRODUCTION, opening)

    @property
    def _is_leaving(self) -> bool:
        cues = self.call.cues
        return cues.says_goodbye or (cues.declines and asks_anything_else(self.call.last_reply))

    def _before_leaving(self) -> FixedReply | None:
        call, lines, stands = self.call, self.lines, self.standing.sign
        if not self._is_leaving or call.ever_said(lines.admissions_told):
            return None
        if stands is Sign.INTERESTED:
            return self._interested()
        engaged = stands is Sign.CURIOUS or (
            stands is Sign.NONE
            and any(each.sign is Sign.NONE and is_question(each.words) for each in self.remarks)
        )
        offered = any(map(call.ever_said, (lines.offer_admissions, lines.offer_to_be_judged)))
        if offered or not engaged:
            return None
        return FixedReply(Rule.INTERESTED, lines.offer_admissions)

    def _leave(self, rule: Rule, text: str, *actions: Action) -> FixedReply:
        farewell = self.call.persona.wording.farewell
        return FixedReply(rule, f"{text} {farewell}", (*actions, _HANG_UP))

    def _ticket(self, reason: str, position: int | None = None) -> Action:
        at = self.call.position if position is None else position
        return Action(Tool.OPEN_TICKET, {"reason": reason, "position": at})
