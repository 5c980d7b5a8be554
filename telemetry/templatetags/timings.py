from datetime import timedelta

from django import template
from django.utils.formats import number_format

register = template.Library()


@register.filter
def milliseconds(value: float | None) -> str:
    if value is None:
        return "—"
    if value >= 999.5:
        return f"{number_format(round(value / 1000, 1), 1)}\N{NO-BREAK SPACE}s"
    return f"{'<1' if value < 0.5 else round(value)}\N{NO-BREAK SPACE}ms"


@register.filter
def minutes(duration: timedelta) -> str:
    whole, seconds = divmod(round(duration.total_seconds()), 60)
    return f"{whole}:{seconds:02d}"
