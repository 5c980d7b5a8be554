"""What a reader is given besides the bytes, and what it tells besides the text."""

from dataclasses import dataclass, field

from knowledge.scan_notes import ScanNotes
from knowledge.stages import Report


@dataclass(frozen=True)
class Reading:
    tesseract: str | None = None  # The program's path.
    report: Report = lambda stage, done, total: None
    notes: ScanNotes = field(default_factory=ScanNotes)
