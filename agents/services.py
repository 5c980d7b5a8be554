"""Every change to an agent."""

from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from agents.models import Agent
from agents.socket_secret import new_secret

_RESERVED_SLUGS = {"new"}  # It names a page.


@transaction.atomic
def create_agent(agent: Agent) -> None:
    stem = slugify(agent.name)[:40] or "agent"
    taken = {*Agent.objects.values_list("slug", flat=True), *_RESERVED_SLUGS}
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    agent.slug = next(slug for slug in candidates if slug not in taken)
    agent.edited_at = timezone.now()
    agent.save()


def save_edits(agent: Agent) -> None:
    """Calls in progress keep the words that they started with."""
    agent.edited_at = timezone.now()
    agent.save(update_fields=["name", "language", "greeting", "prompt", "engine", "edited_at"])


def rotate_secret(agent: Agent) -> None:
    """Open sockets stay open; the old address opens no more."""
    agent.secret = new_secret()
    agent.save(update_fields=["secret"])
