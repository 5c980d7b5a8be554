from django.db import models
from django.urls import reverse
from django.utils import timezone


class Block(models.Model):
    """A person's records, moved out of their tables, so that no page or query can come on them."""

    # Both are encrypted JSON: a `sealing.Label`, and a `parcels.Parcel`.
    sealed_label = models.TextField()
    sealed_parcel = models.TextField()
    call_ids = models.JSONField(default=list)
    # Those that Retell has too. Not sealed, so that a block can be erased without its key.
    retell_call_ids = models.JSONField(default=list)
    counts = models.JSONField(default=dict)
    blocked_by = models.CharField(max_length=150, blank=True)
    blocked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()
        permissions = [
            ("manage_personal_data", "Can find, export, block and erase a person's data")
        ]

    def __str__(self) -> str:
        return f"B-{self.pk:04d}"

    def get_absolute_url(self) -> str:
        return reverse("privacy-block", args=[self.pk])


class RetellDeletion(models.Model):
    """A call that Retell has still to delete. The row goes when it has."""

    call_id = models.CharField(max_length=200, primary_key=True)
    erasure = models.BooleanField(default=True)  # These go before the calls that only expired.
    asked_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)
    next_try_at = models.DateTimeField(default=timezone.now, db_index=True)
    problem = models.TextField(blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.call_id


class Retention(models.Model):
    """One row at most. Without it, the defaults apply."""

    # {kind of record: days}, for the kinds in `retention.PERIODS`.
    days = models.JSONField(default=dict)
    reaches_retell = models.BooleanField(default=True)
    changed_by = models.CharField(max_length=150, blank=True)
    changed_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ["change"]

    def __str__(self) -> str:
        return "Retention"

    @classmethod
    def current(cls) -> "Retention":
        return cls.objects.first() or cls(pk=1)


class PastCalls(models.Model):
    """How many calls of one sort began in an hour and are no longer in the record."""

    hour = models.DateTimeField(db_index=True)
    agent = models.CharField(max_length=50)
    ending = models.CharField(max_length=20, blank=True)
    simulated = models.BooleanField()
    count = models.IntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["ending", "hour", "agent", "simulated"], name="one_count_of_past_calls"
            )
        ]

    def __str__(self) -> str:
        return f"{self.count} calls at {self.hour}"


class PastTickets(models.Model):
    """The same for tickets."""

    hour = models.DateTimeField()
    type = models.CharField(max_length=50)
    status = models.CharField(max_length=20)
    count = models.IntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["hour", "type", "status"], name="one_count_of_past_tickets"
            )
        ]

    def __str__(self) -> str:
        return f"{self.count} tickets at {self.hour}"
