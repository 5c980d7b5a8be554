"""What earlier calls from the same number left."""

from dataclasses import dataclass

from base.language.text import folded


@dataclass(frozen=True)
class CallerMemory:
    name: str
    last_subject: str = ""
    open_tickets: tuple[str, ...] = ()

    def belongs_to(self, name_given: str) -> bool:
        """Families share phones and first names, so the whole name that we hold must be said."""
        held = folded(self.name).split()
        return bool(held) and folded(name_given).split()[: len(held)] == held
