"""Have Retell delete its copy of a call: the recording, the transcript and the log."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Min
from django.utils import timezone, translation

from agents.account.client import retell_client
from agents.account.keys import has_key
from agents.account.problems import NotFound, RetellProblem, explained
from centralita.privacy.models import RetellDeletion
from telemetry.audit import services as audit

logger = logging.getLogger(__name__)

IN_A_ROUND = 20
_TIMEOUT_S = 5
_FIRST_PAUSE = timedelta(minutes=1)
_DOUBLINGS = 6  # Up to about an hour, and then for ever.


@dataclass(frozen=True)
class Backlog:
    """Of erasures."""

    call_ids: list[str]
    since: datetime | None
    problem: str
    has_key: bool


def queue(call_ids: Iterable[str], *, erasure: bool) -> None:
    rows = [RetellDeletion(call_id, erasure=erasure) for call_id in sorted(call_ids)]
    RetellDeletion.objects.bulk_create(rows, ignore_conflicts=True)
    if erasure:  # One that expired first may be waiting, unlisted and liable to be dropped.
        RetellDeletion.objects.filter(pk__in=[row.pk for row in rows]).update(erasure=True)


def backlog() -> Backlog:
    waiting = RetellDeletion.objects.filter(erasure=True).order_by("asked_at", "pk")
    return Backlog(
        list(waiting.values_list("pk", flat=True)),
        waiting.aggregate(since=Min("asked_at"))["since"],
        waiting.exclude(problem="").values_list("problem", flat=True).first() or "",
        has_key(),
    )


def try_again_now() -> None:
    RetellDeletion.objects.filter(erasure=True).update(next_try_at=timezone.now())


def delete_due() -> int:
    """Returns how many are done. Repeatable; with no key they wait. It needs a thread."""
    due = RetellDeletion.objects.filter(next_try_at__lte=timezone.now())
    waiting = list(due.order_by("-erasure", "next_try_at")[:IN_A_ROUND])
    if not waiting or not has_key():
        return 0
    done = 0
    for each in waiting:
        # Put off first, so that a crash or a bad one holds up no other.
        again_at = timezone.now() + _FIRST_PAUSE * 2 ** min(each.attempts, _DOUBLINGS)
        if not due.filter(pk=each.pk).update(next_try_at=again_at, attempts=each.attempts + 1):
            continue
        try:
            with translation.override(settings.LANGUAGE_CODE):
                found = _delete(each.call_id)
        except RetellProblem as problem:
            logger.warning("Retell has not deleted call %s: %s", each.call_id, problem)
            RetellDeletion.objects.filter(pk=each.pk).update(problem=str(problem))
            break
        with transaction.atomic():
            if each.erasure:
                target = f"call:{each.call_id}"
                audit.record("retell_copy.deleted", by=None, target=target, found=found)
            each.delete()
        done += 1
    return done


def _delete(call_id: str) -> bool:
    """False if Retell has no such call."""
    try:
        with explained():
            retell_client(_TIMEOUT_S).call.delete(call_id)
    except (NotFound, ValueError):  # The SDK will not put some ids in an address.
        return False
    return True
