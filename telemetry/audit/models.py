from django.conf import settings
from django.db import models
from django.utils import timezone

from telemetry.audit.wording import DEEDS, THINGS


class Entry(models.Model):
    """One thing that somebody did. It holds no caller's words, name or phone number."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    # Outlives the account. Empty for a command, a scheduled job or a stranger.
    username = models.CharField(max_length=150, blank=True)
    action = models.CharField(max_length=80, db_index=True)
    target = models.CharField(max_length=200, blank=True, db_index=True)
    details = models.JSONField(default=dict)

    class Meta:
        ordering = ["-at", "-pk"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.username} {self.action} {self.target}"

    @property
    def thing(self) -> str:
        key = self.action.partition(".")[0]
        return str(THINGS.get(key, key))

    @property
    def deed(self) -> str:
        key = self.action.partition(".")[2]
        return str(DEEDS.get(key, key))

    @property
    def stands_out(self) -> bool:
        return self.action.endswith((".exported", ".erased", ".deleted", ".refused"))

    @property
    def identifier(self) -> str:
        return self.target.split(":", 1)[-1]

    @property
    def particulars(self) -> str:
        return " ".join(
            f"{name}={','.join(map(str, value)) if isinstance(value, list) else value}"
            for name, value in self.details.items()
            if name != "page"
        )
