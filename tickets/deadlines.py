"""A deadline falls at the end of a day, in the school's time zone."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone


def end_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time(23, 59))).astimezone(UTC)


@dataclass(frozen=True)
class Horizon:
    """The moments that a deadline is compared with. "Soon" is today or tomorrow."""

    now: datetime = field(default_factory=timezone.now)

    @property
    def today(self) -> datetime:
        return end_of(timezone.localdate(self.now))

    @property
    def tomorrow(self) -> datetime:
        return end_of(timezone.localdate(self.now) + timedelta(days=1))
