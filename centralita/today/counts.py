"""Count calls and tickets, in a period and in the one before it. Deleted ones count too."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain, pairwise

from django.db import connection
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone

from centralita.privacy.models import PastCalls, PastTickets
from telemetry.models import Call
from telemetry.rollups.period import DAY, Period
from tickets.models import Ticket

# A call has no ending while it goes on, nor if it is older than the recording of endings.
ENDINGS = [*Call.ENDINGS, ""]
SHORT_DAYS = 45  # Up to this many are shown day by day.


@dataclass(frozen=True)
class Totals:
    since: datetime
    until: datetime

    @cached_property
    def endings(self) -> Counter[str]:
        return endings_between([self.since, self.until])[0]

    @property
    def calls(self) -> int:
        return self.endings.total()

    @cached_property
    def simulated(self) -> int:
        held = self.all_calls().filter(simulated=True).count()
        return held + self._past(PastCalls, simulated=True)

    @cached_property
    def tickets(self) -> int:
        return self.all_tickets().count() + self._past(PastTickets)

    def all_calls(self) -> QuerySet[Call]:
        return Call.objects.filter(started_at__gte=self.since, started_at__lt=self.until).order_by()

    def all_tickets(self) -> QuerySet[Ticket]:
        made = Ticket.objects.filter(created_at__gte=self.since, created_at__lt=self.until)
        return made.order_by()

    def tickets_by_type(self) -> dict[str, Counter[str]]:
        """And then by status."""
        types: dict[str, Counter[str]] = {}
        past = PastTickets.objects.filter(hour__gte=self.since, hour__lt=self.until)
        for slug, status, count in (
            *self.all_tickets().values_list("type", "status").annotate(Count("pk")),
            *past.values_list("type", "status").annotate(Sum("count")),
        ):
            types.setdefault(slug, Counter())[status] += count
        return types

    def _past(self, model: type[PastCalls | PastTickets], **sort: bool) -> int:
        rows = model._default_manager.filter(hour__gte=self.since, hour__lt=self.until, **sort)
        return int(rows.aggregate(total=Sum("count", default=0))["total"])


@dataclass(frozen=True)
class Comparison:
    period: Period

    @property
    def previous(self) -> Period:
        """A Monday is no match for a Sunday, so a short period goes back by whole weeks."""
        period = self.period
        if period.is_a_month:
            return Period.month_of(period.first - DAY)
        back = DAY * (7 * math.ceil(period.days / 7) if period.days <= SHORT_DAYS else period.days)
        return Period(period.first - back, period.last - back)

    @cached_property
    def now(self) -> Totals:
        return Totals(self.period.since, self.period.until)

    @cached_property
    def before(self) -> Totals:
        """Up to the same time of day, if the period has not ended."""
        until = self.earlier(timezone.localtime()) if self.period.is_running else None
        return Totals(self.previous.since, until or self.previous.until)

    def earlier(self, moment: datetime) -> datetime:
        """The same local time in the previous period, or its end if it is a shorter month."""
        previous = self.previous
        return min(moment - (self.period.first - previous.first), previous.until)


def endings_between(moments: Sequence[datetime], agent: str = "") -> list[Counter[str]]:
    """How the calls ended that began between each moment and the next."""
    # In SQL, since truncating to a local day runs Python for every row on SQLite, and a query for
    # each day of a year is slow too. Each count here is one range of an index.
    stored = [connection.ops.adapt_datetimefield_value(moment) for moment in moments]
    slots = [(at, *ends) for at, ends in enumerate(pairwise(stored))]
    values = ", ".join(["(%s, %s, %s)"] * len(slots))
    sort = f"ending = %s {'AND agent = %s' if agent else ''}"
    count = (
        f"(SELECT COUNT(*) FROM {Call._meta.db_table} "
        f"WHERE {sort} AND started_at >= since AND started_at < until) + "
        f"(SELECT COALESCE(SUM(count), 0) FROM {PastCalls._meta.db_table} "
        f"WHERE {sort} AND hour >= since AND hour < until)"
    )
    wanted = [2 * ((ending, agent) if agent else (ending,)) for ending in ENDINGS]
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH slots (place, since, until) AS (VALUES {values}) "
            f"SELECT {', '.join([count] * len(ENDINGS))} FROM slots ORDER BY place",
            list(chain(*slots, *wanted)),
        )
        return [Counter(dict(zip(ENDINGS, row, strict=True))) for row in cursor.fetchall()]
