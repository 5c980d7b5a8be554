"""What the caller has told us, read from the transcript by rule."""

from agents.dialogue.facts.reading import read_facts
from agents.dialogue.facts.types import Fact, Facts, Kind

__all__ = ["Fact", "Facts", "Kind", "read_facts"]
