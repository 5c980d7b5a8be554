"""Text and CSV files."""

import csv
import io
import re
from collections import Counter

from base.language.encoding import decode_text
from knowledge.blocks import Block, Heading, Paragraph, Table, could_be_heading
from knowledge.limits import MAX_TEXT_CHARS
from knowledge.problems import Problem, UnreadableFile

# Commas come last, so that they lose a tie: in Spain they are also the decimal mark.
_DELIMITERS = "\t;|,"
_PADDING = _DELIMITERS + ' \n"'
_SAMPLE_CHARS = 50_000
_BINARY_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19]")
_FENCED = re.compile(r"```\w*\n(.*)```\s*", re.DOTALL)  # As copied from a chat assistant.
_UNDERLINE = re.compile(r"={3,}|-{3,}")
# A line break in mid-sentence, left by an editor that wraps lines.
_WRAP = re.compile(r"(?<=[^\s.:!?]) *\n *(?=[a-záéíóúñ](?!\)))")


def decoded(data: bytes) -> str:
    """The text with plain spaces and line ends, unless it is another kind of file, misnamed."""
    text = decode_text(data)
    if data.startswith(_BINARY_SIGNATURES) or len(_CONTROLS.findall(text)) > 2 + len(text) / 100:
        raise UnreadableFile(Problem.DAMAGED)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").rstrip("\x1a")


def within_limit(text: str) -> str:
    """Refuse a text that is too long before the slower work of parsing it."""
    if len(text) - sum(map(text.count, _PADDING)) > MAX_TEXT_CHARS:
        raise UnreadableFile(Problem.TOO_LONG)
    return text


def read_text(data: bytes) -> list[Block]:
    blocks: list[Block] = []
    for paragraph in re.split(r"\n\s*\n", within_limit(decoded(data))):
        lines = paragraph.strip("\n").split("\n")
        first = lines[0].strip()
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1].strip()):
            blocks.append(Heading(first, level=1 if "=" in lines[1] else 2))
            lines = lines[2:]
        elif first.isupper() and could_be_heading(first) and not re.search("[\t€]", first):
            blocks.append(Heading(first, level=3))
            lines = lines[1:]
        if len(lines) > 1 and all("\t" in line.strip() for line in lines):
            blocks.append(Table([line.split("\t") for line in lines]))
        else:
            blocks.append(Paragraph(_WRAP.sub(" ", "\n".join(lines))))
    return blocks


def read_csv(data: bytes) -> list[Block]:
    text = within_limit(decoded(data))
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if declared := re.match(r'"?sep=(.)"?.*\n', text):  # Excel's own hint.
        return [Table(_rows(text[declared.end() :], declared[1]))]
    delimiter = max(_DELIMITERS, key=lambda mark: _rows_that_agree(text[:_SAMPLE_CHARS], mark))
    return [Table(_rows(text, delimiter))]


def _rows(text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True):
        if any(row) or (rows and any(rows[-1])):  # Excel may save a million empty rows.
            rows.append(row)
    return rows


def _rows_that_agree(sample: str, delimiter: str) -> int:
    """`csv.Sniffer` is misled by a title above the header and by decimal commas."""
    if delimiter == ",":
        # A comma that only ever stands in "12,50" or before a space says little.
        others = any(mark in sample for mark in "\t;")
        if others and not re.search(r"(?<!\d),(?! )|,(?![\d ])", sample):
            return 0
    widths = Counter(len(row) for row in _rows(sample, delimiter) if len(row) > 1)
    return max(widths.values(), default=0)
