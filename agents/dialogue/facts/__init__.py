"""What the caller has told us, read from the transcript by rule."""

from agents.dialogue.facts.fact import Fact, Facts, Kind
from agents.dialogue.facts.reading import read_facts

__all__ = ["Fact", "Facts", "Kind", "read_facts"]
