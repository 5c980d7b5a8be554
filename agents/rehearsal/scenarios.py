"""Every change to a scenario."""

from collections.abc import Iterator
from itertools import count, groupby

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.models import Agent
from agents.rehearsal.models import LONGEST_NAME, Scenario
from agents.rehearsal.script import LONGEST_LINE, MOST_LINES, SILENCE, Script, Situation
from base.language.text import one_line
from telemetry.models import Call
from telemetry.trace import Outcome


class NameTaken(Exception):
    pass


class ChangedMeanwhile(Exception):
    def __init__(self, revision: int) -> None:
        self.revision = revision


class CallGone(Exception):
    pass


class NothingSaid(Exception):
    pass


def lock(agent: Agent) -> None:
    """Until the transaction ends, nobody else changes this agent's scenarios or runs."""
    Agent.objects.select_related(None).select_for_update().only("pk").get(pk=agent.pk)


@transaction.atomic
def save_scenario(
    agent: Agent, pk: int | None, name: str, script: Script, *, revision: int, of_call: bool = False
) -> Scenario:
    """One that was deleted meanwhile is made anew, unless it came from a call.

    That caller may have been erased. Raises NameTaken, ChangedMeanwhile and CallGone.
    """
    lock(agent)
    scenario = agent.scenarios.filter(pk=pk).first() if pk else None
    if scenario is None and of_call:
        raise CallGone
    namesake = agent.scenarios.filter(name=name).first()
    if namesake and namesake.script == script and scenario in (None, namesake):
        return namesake  # Nothing has changed, or the form was sent twice.
    if namesake and namesake != scenario:
        raise NameTaken
    if scenario is None:
        scenario = Scenario(agent=agent)
    elif scenario.script != script:
        if scenario.revision != revision:
            raise ChangedMeanwhile(scenario.revision)
        scenario.revision += 1
    scenario.name, scenario.is_demo = name, False
    scenario.write(script)
    scenario.save()
    return scenario


@transaction.atomic
def copy_scenario(original: Scenario) -> Scenario:
    lock(original.agent)
    return _copy(original, original.agent, _free_name(original.agent, original.name))


@transaction.atomic
def copy_scenarios(source: Agent, target: Agent) -> None:
    """For an agent that has just been copied. Doing it twice adds nothing."""
    for original in source.scenarios.exclude(name__in=target.scenarios.values("name")):
        _copy(original, target, original.name)


@transaction.atomic
def delete_scenario(scenario: Scenario) -> None:
    """Its results go too, and with them the last copy of its words."""
    lock(scenario.agent)
    scenario.delete()


@transaction.atomic
def scenario_from_call(call: Call, agent: Agent) -> Scenario:
    """The one that the call has already, if any. Raises NothingSaid.

    It expects nothing: a call is often saved because it went wrong.
    """
    lock(agent)
    if saved := agent.scenarios.filter(call=call).order_by("pk").first():
        return saved
    lines = tuple(_lines_of(call))[:MOST_LINES]
    if not lines:
        raise NothingSaid
    began = timezone.localtime(call.started_at)
    persona = agent.persona_of(call.prompt_version)
    situation = Situation.OPEN if persona.office.is_open(began) else Situation.CLOSED
    sent = {name: str(call.variables[name]) for name in agent.variables if name in call.variables}
    name = _("Call of %(time)s") % {"time": f"{began:%d/%m/%Y %H:%M}"}
    scenario = Scenario(agent=agent, name=_free_name(agent, name), call=call)
    scenario.write(Script(lines, (), Situation.WEB if call.web else situation, sent))
    scenario.save()
    return scenario


def _copy(original: Scenario, agent: Agent, name: str) -> Scenario:
    copy = Scenario(agent=agent, name=name, call_id=original.call_id)
    copy.write(original.script)
    copy.save()
    return copy


def _lines_of(call: Call) -> Iterator[str]:
    """All that the caller said between two answers is one line. A reminder follows a silence."""
    reminders = list(call.turns.filter(outcome=Outcome.REMINDER).values_list("reply", flat=True))
    spoken = (u for u in call.utterances.all() if u.role in ("user", "agent") and u.content.strip())
    for role, run in groupby(spoken, lambda utterance: utterance.role):
        words = one_line(" ".join(utterance.content for utterance in run))
        if role == "user":
            yield words[:LONGEST_LINE]
        while role == "agent" and reminders and reminders[0] in words:
            words = words.replace(reminders.pop(0), "", 1)
            yield SILENCE


def _free_name(agent: Agent, wanted: str) -> str:
    taken = set(agent.scenarios.values_list("name", flat=True))
    names = (wanted if n == 1 else f"{wanted[: LONGEST_NAME - 8]} ({n})" for n in count(1))
    return next(name for name in names if name not in taken)
