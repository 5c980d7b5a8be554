"""The ticket types in use, as plain values that any thread may read."""

from collections.abc import Mapping
from dataclasses import dataclass

from agents.dialogue.facts import Kind
from tickets.models import TicketType

CALLBACK = "callback"


@dataclass(frozen=True)
class RequestType:
    slug: str
    name: str  # Empty for a built-in type that nobody has renamed.
    required_fields: tuple[str, ...]
    phrases: tuple[str, ...]

    @property
    def needs(self) -> tuple[Kind, ...]:
        return (*map(Kind, self.required_fields), Kind.PHONE)


Types = Mapping[str, RequestType]


def as_request_type(stored: TicketType) -> RequestType:
    return RequestType(stored.slug, stored.name, tuple(stored.required_fields), stored.phrases)


def types_in_use() -> Types:
    stored = TicketType.objects.all()
    return {t.slug: as_request_type(t) for t in stored if t.active or t.slug == TicketType.OTHER}
