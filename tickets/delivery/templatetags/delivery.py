"""What the two parts that other pages include need, so that those pages' views pass nothing."""

from typing import Any

from django import template

from tickets.delivery.models import Delivery, MailSettings, WebhookSettings
from tickets.delivery.problems import Problem
from tickets.delivery.services import failed
from tickets.models import Ticket

register = template.Library()

State = Delivery.State

_BADGES: dict[str, str] = {
    State.WAITING: "queued",
    State.SENDING: "processing",
    State.SENT: "success",
    State.FAILED: "failed",
}


@register.simple_tag
def deliveries_of(ticket: Ticket) -> dict[str, Any]:
    deliveries = list(ticket.deliveries.all())
    to_come = [each for each in deliveries if each.next_try_at]
    imminent = any(each.state == State.SENDING or not each.problem for each in to_come)
    return {
        "rows": [_row(each) for each in deliveries],
        "refresh_s": (1 if imminent else 10) if to_come else None,
    }


@register.simple_tag
def delivery_setup() -> dict[str, Any]:
    return {
        "mail": MailSettings.objects.first(),
        "hook": WebhookSettings.objects.first(),
        "failed_count": failed().count(),
    }


def _row(delivery: Delivery) -> dict[str, Any]:
    pausing = delivery.state == State.WAITING and bool(delivery.problem)
    return {
        "delivery": delivery,
        "badge": "warning" if pausing else _BADGES.get(delivery.state, ""),
        "pausing": pausing,
        "stuck": pausing or delivery.state == State.FAILED,
        "sendable": delivery.state == State.SKIPPED and _set_up_since(delivery),
    }


def _set_up_since(delivery: Delivery) -> bool:
    if delivery.problem == Problem.NO_WEBHOOK:
        return WebhookSettings.objects.exists()
    return delivery.problem == Problem.NO_MAIL and MailSettings.objects.exists()
