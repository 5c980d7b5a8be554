"""Set up email and the webhook, and try them."""

from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from base.encryption import encrypt
from tickets.delivery import alerts, letters, smtp, webhook
from tickets.delivery.models import Delivery, MailSettings, WebhookSettings
from tickets.delivery.services import retry


@transaction.atomic
def save_mail(mail: MailSettings) -> None:
    already_on = MailSettings.objects.exists()
    if not already_on:
        alerts.skip_backlog()
    mail.save(force_update=already_on)
    # The change may be the cure, so nothing sits out the rest of its pause.
    retry(_waiting().exclude(kind__in=Delivery.BY_WEBHOOK))


@transaction.atomic
def save_webhook(url: str) -> WebhookSettings:
    hook = WebhookSettings.objects.select_for_update().first()
    hook = hook or WebhookSettings(encrypted_secret=encrypt(webhook.new_secret()))
    hook.url = url
    hook.save()
    retry(_waiting().filter(kind__in=Delivery.BY_WEBHOOK))
    return hook


def rotate_secret(hook: WebhookSettings) -> None:
    hook.encrypted_old_secret = hook.encrypted_secret
    hook.encrypted_secret = encrypt(webhook.new_secret())
    hook.rotated_at = timezone.now()
    hook.save(update_fields=["encrypted_old_secret", "encrypted_secret", "rotated_at"])


def send_test_email(mail: MailSettings) -> None:
    """Raises NotSent."""
    with translation.override(mail.language):
        letter = letters.trial()
    smtp.send(mail, mail.office_address, letter, smtp.message_id(uuid4(), mail))


def send_test_webhook(hook: WebhookSettings) -> None:
    """Raises NotSent."""
    webhook.send(hook, webhook.event("test", {}), uuid4())


def _waiting() -> QuerySet[Delivery]:
    return Delivery.objects.filter(state=Delivery.State.WAITING)
