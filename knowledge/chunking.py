"""Cut a document into passages that each make sense alone and are short enough for a call."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise

from knowledge.blocks import (
    MAX_HEADING_CHARS,
    TABLE_TITLE_LEVEL,
    TOP_LEVEL,
    Block,
    Heading,
    Paragraph,
    Table,
    could_be_heading,
)
from knowledge.tables import Rows, lay_out
from knowledge.text import clean_line

MAX_PASSAGE_CHARS = 600
# A passage this long takes no further paragraph or row, so that it stays on one subject.
_ENOUGH_CHARS = 300
_MAX_CONTEXT_CHARS = 200
# From the best place to cut to the worst, each with what joins the parts again. A short
# capitalised word before a stop is taken for an abbreviation ("Sr.", "Dra.", "Avda.").
_BOUNDARIES = [
    (re.compile(r"\n"), "\n"),
    (
        re.compile(
            r"(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[DS]ra\.)(?<!\bAvda\.)"
            r" (?=[¿¡«“\"(]?[A-ZÁÉÍÓÚÑ])"
        ),
        " ",
    ),
    (re.compile(r"(?<=;) "), " "),
    (re.compile(r"(?<=,) "), " "),
    (re.compile(r" (?![€%])"), " "),
    (re.compile(r"(?<=.)(?=.)"), ""),
]

Fits = Callable[[str], bool]


@dataclass(frozen=True)
class _Place:
    headings: tuple[str, ...]
    table_header: str = ""


def cut_passages(blocks: Sequence[Block], embedder_reads: Fits) -> Iterator[str]:
    """`embedder_reads` says whether the embedder would read all of a text."""

    def fits(text: str) -> bool:
        return len(text) <= MAX_PASSAGE_CHARS and embedder_reads(text)

    said: set[str] = set()
    for place, run in groupby(_placed(_parts(blocks)), key=lambda item: item[0]):
        labels = [*place.headings, place.table_header]
        context = _context(place, fits)
        # A heading too long to travel with its text is still said once.
        shown = f" {clean_line(context)} "
        left_out = [
            name for name in labels if name and f" {name} " not in shown and name not in said
        ]
        said.update(labels)
        yield from _pack(context, [*left_out, *(unit for _, unit in run)], fits)


def _parts(blocks: Sequence[Block]) -> Iterator[Heading | Paragraph | Rows]:
    for block, following in pairwise([*blocks, Paragraph("")]):
        if isinstance(block, Table):
            yield from lay_out(block)
            yield Heading("", TABLE_TITLE_LEVEL)  # Its titles end with it.
        elif isinstance(block, Heading) and len(block.text) <= MAX_HEADING_CHARS:
            if (text := clean_line(block.text)) or block.level == TOP_LEVEL:
                yield Heading(text, block.level)
        elif text := "\n".join(filter(None, map(clean_line, block.text.splitlines()))):
            is_caption = isinstance(following, Table) and could_be_heading(text)
            yield Heading(clean_line(text), TABLE_TITLE_LEVEL) if is_caption else Paragraph(text)


def _placed(parts: Iterable[Heading | Paragraph | Rows]) -> Iterator[tuple[_Place, str]]:
    """Each paragraph and row with what stands above it. A heading over nothing counts as text."""
    trail: list[Heading] = []
    bare = False
    for part in chain(parts, [Heading("", TOP_LEVEL)]):
        headings = tuple(heading.text for heading in trail)
        if isinstance(part, Heading):
            if bare and trail[-1].level >= part.level:
                yield _Place(headings[:-1]), headings[-1]
                bare = False
            trail = [heading for heading in trail if heading.level < part.level]
            if part.text:
                trail.append(part)
                bare = True
        elif isinstance(part, Paragraph):
            yield _Place(headings), part.text
            bare = False
        elif part.lines:
            for line in part.lines:
                yield _Place((*headings, *_name_of_long_row(line)), part.header), line
            bare = False


def _name_of_long_row(line: str) -> list[str]:
    """A row that may have to be cut takes its first cell into every piece."""
    first_cell = re.split(r"; | \| ", line)[0]
    may_be_cut = len(line) > MAX_PASSAGE_CHARS - _MAX_CONTEXT_CHARS
    return [first_cell] if may_be_cut and len(first_cell) <= MAX_HEADING_CHARS else []


def _context(place: _Place, fits: Fits) -> str:
    """The lines that start each passage: the nearest headings that leave room for the text."""
    for header in (place.table_header, ""):
        for start in range(len(place.headings) + 1):
            lines = (" > ".join(dict.fromkeys(place.headings[start:])), header)
            context = "".join(f"{line}\n" for line in lines if line)
            if len(context) <= _MAX_CONTEXT_CHARS and fits(context * 2):
                return context
    return ""


def _pack(context: str, units: Sequence[str], fits: Fits) -> Iterator[str]:
    body = ""
    for unit in units:
        if len(body) >= _ENOUGH_CHARS:
            yield context + body
            body = ""
        if body and fits(f"{context}{body}\n{unit}"):
            body = f"{body}\n{unit}"
            continue
        if body:
            yield context + body
        *whole, body = _split(unit, lambda text: fits(context + text))
        yield from (context + piece for piece in whole)
    if body:
        yield context + body


def _split(text: str, fits: Fits, depth: int = 0) -> list[str]:
    if depth == len(_BOUNDARIES) or fits(text):
        return [text]
    boundary, joiner = _BOUNDARIES[depth]
    parts = boundary.split(text)
    pieces: list[str] = []
    start, stride = 0, 1  # Asking the embedder about one more word each time would be slow.
    while start < len(parts):
        if pieces and fits(joined := joiner.join([pieces[-1], *parts[start : start + stride]])):
            pieces[-1] = joined
            start, stride = start + stride, stride * 2
        elif stride > 1:
            stride //= 2
        else:
            pieces += _split(parts[start], fits, depth + 1)
            start += 1
    return pieces
