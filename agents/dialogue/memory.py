"""What earlier calls from the same number left."""

from dataclasses import dataclass

from agents.dialogue.facts.vocabulary import GIVEN_NAMES
from base.language.text import folded


@dataclass(frozen=True)
class CallerMemory:
    name: str
    last_subject: str = ""
    open_tickets: tuple[str, ...] = ()

    def belongs_to(self, name_given: str) -> bool:
        """Families share phones and first names, so it takes all of a name with a surname."""
        held = folded(self.name).split()
        has_surname = any(word not in GIVEN_NAMES for word in held[1:])
        return has_surname and folded(name_given).split()[: len(held)] == held
