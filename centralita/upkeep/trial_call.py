"""One simulated call with no request in it, to show that the model answers and it is stored."""

import asyncio
import time

from django.core.management import CommandError
from django.utils.translation import gettext as _

from agents.addresses import local_server_url, socket_url
from agents.dialogue.rules.reply import Rule
from agents.models import Agent
from agents.retell.simulator.caller import SimulatedCall
from agents.retell.simulator.script import parse_script
from telemetry.models import Turn
from telemetry.trace import Outcome

_QUESTIONS = {"es": "¿Qué se puede estudiar en el centro?", "en": "What can I study there?"}
_STORED_WITHIN_S = 30


def make_trial_call() -> str:
    """Returns what to tell the user. Raises CommandError."""
    agent = Agent.objects.active().order_by("direction", "pk").first()  # Inbound ones first.
    if agent is None:
        return _("There is no agent yet, so no call was made.")
    call = SimulatedCall(socket_url(agent, local_server_url()), words_per_minute=0)
    question = _QUESTIONS.get(agent.persona.language, _QUESTIONS["en"])
    report = asyncio.run(call.play(parse_script(question)))
    answer = report.exchanges[-1]
    if not (answer.caller and answer.agent and answer.complete):
        raise CommandError(
            _("The call was dropped: %(reason)s.") % {"reason": report.disconnection_reason}
        )
    turns = Turn.objects.filter(call=report.call_id, response_id=answer.response_id)
    deadline_s = time.monotonic() + _STORED_WITHIN_S
    while (turn := turns.first()) is None and time.monotonic() < deadline_s:
        time.sleep(0.1)
    if turn is None:
        raise CommandError(_("The call was answered, but not stored."))
    if turn.failure or turn.rule == Rule.MESSAGE or turn.outcome == Outcome.FALLBACK:
        raise CommandError(
            _("The model gave no answer in the call %(id)s.") % {"id": report.call_id}
        )
    return f"{agent.name}: {answer.agent}"
