"""The structure that every reader gives and that chunking takes."""

from dataclasses import dataclass

MAX_HEADING_CHARS = 120
TOP_LEVEL = 0  # It ends all headings before it, even if it has no text.
# Below every real heading: a line that is only bold, and the title of a table.
BOLD_LINE_LEVEL = 100
TABLE_TITLE_LEVEL = 200


@dataclass(frozen=True)
class Heading:
    text: str
    level: int  # A lower level holds the higher ones that follow it.


@dataclass(frozen=True)
class Paragraph:
    text: str  # Line breaks separate the lines of a list or an address.


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]  # A merged cell's text is in every place that it covers.


Block = Heading | Paragraph | Table


def could_be_heading(text: str) -> bool:
    return 0 < len(text) <= MAX_HEADING_CHARS and not text.endswith((".", ",", ";"))
