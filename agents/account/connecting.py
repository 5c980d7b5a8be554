"""Every change that we make in a Retell account.

No transaction spans Retell. Instead a plan is made afresh from what Retell holds, so after a
failure at any step the next plan is what remains to do.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.account import keys, numbers
from agents.account.client import retell_client
from agents.account.models import Account, Link, Switch, socket_digest
from agents.account.numbers import Move
from agents.account.plan import Choices, Plan, make_plan
from agents.account.problems import RetellProblem, explained
from agents.models import Agent
from base.staff.models import User

if TYPE_CHECKING:
    from retell import Retell

_LONGEST_CHANGE = timedelta(minutes=2)


class Outdated(RetellProblem):
    def __init__(self) -> None:
        super().__init__(_("Something has changed since you looked. Check this again."))


def save_key(key: str, *, by: User) -> None:
    """Only a key that Retell accepts replaces the stored one."""
    with explained():
        retell_client(key=key).concurrency.retrieve()
    keys.store_key(key, by=by)


def connect(agent: Agent, choices: Choices, *, shown: str, by: User) -> None:
    """`shown` is the fingerprint of the plan that the person agreed to."""
    client = retell_client()
    with _alone(), explained():
        plan = make_plan(client, agent, choices)
        if plan.fingerprint != shown:
            raise Outdated
        # First, since a number that follows the latest version moves with the first edit.
        for move in plan.moves:
            _remember_way_back(plan, move, by)
        retell_agent_id, version = _publish(client, plan)
        _save_link(plan, retell_agent_id, version)
        direction = agent.live.direction
        if any(move.chosen for move in plan.moves):
            numbers.bind(client, choices.number, direction, numbers.only(retell_agent_id))
        if choices.number:
            _give_number(agent, choices.number, direction)


def switch_back(switch: Switch, *, shown: str) -> None:
    """`shown` is the fingerprint of what the person was told that the number points to."""
    client = retell_client()
    with _alone(), explained():
        now = numbers.read_bindings(client, switch.number, switch.direction)
        if now != switch.before:
            if numbers.fingerprint(now) != shown:
                raise Outdated
            numbers.bind(client, switch.number, switch.direction, switch.before)
        _give_number_back(switch)


@contextmanager
def _alone() -> Iterator[None]:
    """Two plans at once, as from a double click, would each make an agent."""
    Account.objects.get_or_create(pk=1)
    now = timezone.now()
    if not Account.objects.filter(busy_until__lte=now).update(busy_until=now + _LONGEST_CHANGE):
        raise RetellProblem(_("Another change is being made in Retell. Wait a moment."))
    try:
        yield
    finally:
        Account.objects.filter(busy_until=now + _LONGEST_CHANGE).update(busy_until=now)


def _remember_way_back(plan: Plan, move: Move, by: User) -> None:
    ours = set(Link.objects.filter(agent=plan.agent).values_list("retell_agent_id", flat=True))
    if plan.is_ours_already:
        ours.add(plan.retell_agent_id)
    which: dict[str, Any] = {
        "agent": plan.agent,
        "number": move.number,
        "direction": move.direction,
    }
    way_back = {"before": move.way_back, "made_by": by.get_username(), "made_at": timezone.now()}
    if any(each["agent_id"] in ours for each in move.now):  # The first way back is the real one.
        Switch.objects.get_or_create(**which, defaults=way_back)
    else:
        Switch.objects.update_or_create(**which, defaults=way_back)


def _publish(client: "Retell", plan: Plan) -> tuple[str, int]:
    if not plan.current:
        made = client.agent.create(**plan.changes)
        agent_id, version = made.agent_id, made.version
    else:
        agent_id, version = plan.retell_agent_id, plan.current["version"]
        # Somebody else's draft may be taking calls, and has to stay for the way back.
        is_our_draft = plan.is_ours_already and not plan.current.get("is_published")
        if plan.changes and not is_our_draft:
            draft = client.agent.create_version(agent_id, base_version=version)
            assert draft.version is not None  # Only a chat agent's is optional.
            version = draft.version
        if plan.changes:
            client.agent.update(agent_id, version=version, **plan.changes)
    if plan.publishes:
        client.agent.publish(agent_id, version=version, version_description="Centralita")
    return agent_id, version


@transaction.atomic
def _save_link(plan: Plan, retell_agent_id: str, version: int) -> None:
    Link.objects.filter(agent=plan.agent).exclude(retell_agent_id=retell_agent_id).delete()
    told = {
        "socket_digest": socket_digest(plan.agent),
        "choices": asdict(plan.choices) | {"retell_agent_id": retell_agent_id},
    }
    first = {"retell_agent_id": retell_agent_id, "first_version": version}
    Link.objects.update_or_create(agent=plan.agent, defaults=told, create_defaults=told | first)


@transaction.atomic
def _give_number(agent: Agent, number: str, direction: str) -> None:
    _free_number(number, direction)
    Link.objects.filter(agent=agent).update(number=number)


@transaction.atomic
def _give_number_back(switch: Switch) -> None:
    agent, number = switch.agent, switch.number
    Switch.objects.filter(pk=switch.pk).delete()
    _free_number(number, switch.direction)
    # A picked agent may have taken both directions of a number, and uses only its own.
    if not agent.switches.filter(number=number, direction=agent.live.direction).exists():
        Link.objects.filter(agent=agent, number=number).update(number="")
    # It may have gone back to another of our agents.
    Link.objects.exclude(agent=agent).filter(
        retell_agent_id__in=[each["agent_id"] for each in switch.before],
        agent__switches__number=number,
        number="",
    ).update(number=number)


def _free_number(number: str, direction: str) -> None:
    # A dial names its agent, so only a number that takes calls belongs to one alone.
    if direction == Agent.Direction.INBOUND:
        for other in Link.objects.filter(number=number):
            if other.agent.live.direction == direction:
                Link.objects.filter(pk=other.pk).update(number="")
