from dataclasses import asdict

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from telemetry.models import Call
from tickets.flags import Flag


class Ticket(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", _("Pending")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")

    class Type(models.TextChoices):
        COMPLAINT = "complaint", _("Complaint")
        ENROLMENT = "enrolment", _("Enrolment")
        PAYMENT = "payment", _("Payments")
        CERTIFICATE = "certificate", _("Certificate")
        TECHNICAL = "technical", _("Technical problem")
        CALLBACK = "callback", _("Callback")
        OTHER = "other", _("Other request")

    class Priority(models.TextChoices):
        NORMAL = "normal", _("Normal")
        LOW = "low", _("Low")
        HIGH = "high", _("High")
        URGENT = "urgent", _("Urgent")

    call = models.ForeignKey(Call, models.SET_NULL, null=True, related_name="tickets")
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING, db_index=True)
    type = models.CharField(max_length=50, choices=Type)
    priority = models.CharField(max_length=20, choices=Priority, default=Priority.NORMAL)
    summary = models.TextField()
    caller_number = models.CharField(max_length=50, blank=True)
    # [{"position", "text"}]: the caller's utterances that the ticket rests on.
    evidence = models.JSONField(default=list)
    # [{"code", "value"}]: put into words when shown, in the reader's language.
    flag_data = models.JSONField(default=list)
    # Rises with each change, so that nobody approves a text that they have not seen.
    revision = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)
    reviewed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    reviewed_at = models.DateTimeField(null=True)
    review_note = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]
        permissions = [("review_ticket", "Can approve or reject a ticket")]

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return reverse("ticket", args=[self.pk])

    @property
    def reference(self) -> str:
        return f"T-{self.pk:04d}"

    @property
    def flags(self) -> list[Flag]:
        return [Flag(**data) for data in self.flag_data]

    @flags.setter
    def flags(self, flags: list[Flag]) -> None:
        self.flag_data = [asdict(flag) for flag in flags]

    @property
    def cited_positions(self) -> set[int]:
        return {line["position"] for line in self.evidence}
