"""A fact, and the facts of a call."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    NAME = "name"
    PHONE = "phone"
    COURSE = "course"
    PROBLEM = "problem"
    AMOUNT = "amount"
    DATE = "date"
    EMAIL = "email"
    ID_NUMBER = "id_number"


@dataclass(frozen=True)
class Fact:
    kind: Kind
    value: str
    position: int  # In the transcript, of the caller's utterance that gave this value.
    revision: int  # Starts at 1 and rises with each correction.
    confirmed: bool


@dataclass(frozen=True)
class Facts:
    items: tuple[Fact, ...] = ()
    corrections: tuple[int, ...] = ()  # Positions in the transcript, oldest first.
