"""Recover headings, paragraphs and tables with no rules from a PDF's lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from knowledge.blocks import BOLD_LINE_LEVEL, Block, Heading, Paragraph, Table, could_be_heading
from knowledge.tables import is_figure

_LIST_MARK = re.compile(r"[-•·▪●○*\u2013]|\(?(\d{1,2}(\.\d+)*|[a-zA-Z]|[IVX]+)[.)]")
_HEADING_SIZE = 1.12  # Times the size of the body text.
_PARAGRAPH_STEP = 1.7  # From the top of a line to the top of the next, times the font size.
_ROW_STEP = 3.5
_PROSE_WORDS = 4
_CELL_GAP = 1.0  # Times the font size.


@dataclass(frozen=True)
class Span:
    """Words with no wide gap between them."""

    text: str
    left: float
    right: float


@dataclass(frozen=True)
class Line:
    spans: list[Span]
    top: float
    size: float
    bold: bool

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)


def joined_spans(words: list[Span], size: float) -> list[Span]:
    spans: list[Span] = []
    for word in words:
        if spans and word.left - spans[-1].right < size * _CELL_GAP:
            spans[-1] = Span(f"{spans[-1].text} {word.text}", spans[-1].left, word.right)
        else:
            spans.append(word)
    return spans


def reads_as_prose(lines: list[str]) -> bool:
    words = sum(len(line.split()) for line in lines)
    mid_sentence = sum(line[0].islower() for line in lines)
    return words >= _PROSE_WORDS * len(lines) and mid_sentence >= len(lines) / 3


def arrange(items: list[Line | Table]) -> list[Block]:
    chars_by_size: Counter[float] = Counter()
    for line in items:
        if isinstance(line, Line):
            chars_by_size[line.size] += len(line.text)
    body_size = max(chars_by_size, key=lambda size: chars_by_size[size], default=0)

    blocks: list[Block] = []
    for is_line, run in groupby(_with_unruled_tables(items), lambda item: isinstance(item, Line)):
        group = list(run)
        if is_line:
            blocks += _prose([item for item in group if isinstance(item, Line)], body_size)
        else:
            blocks += _joined_across_pages([item for item in group if isinstance(item, Table)])
    return blocks


def _joined_across_pages(tables: list[Table]) -> Iterator[Table]:
    for _, alike in groupby(tables, lambda table: len(table.rows[0])):
        # The empty row lets a table that has a header of its own start afresh.
        yield Table([row for table in alike for row in (*table.rows, [])])


def _with_unruled_tables(items: list[Line | Table]) -> Iterator[Line | Table]:
    run: list[Line] = []
    for item in items:
        if isinstance(item, Line):
            item = _with_list_mark_attached(item)
            if run and _belongs_to_rows(run, item):
                run.append(item)
                continue
        yield from _columns_or_table(run)
        run = []
        if isinstance(item, Line) and len(item.spans) > 1:
            run = [item]
        else:
            yield item
    yield from _columns_or_table(run)


def _with_list_mark_attached(line: Line) -> Line:
    if len(line.spans) == 2 and _LIST_MARK.fullmatch(line.spans[0].text):
        return replace(line, spans=[Span(line.text, line.spans[0].left, line.spans[1].right)])
    return line


def _belongs_to_rows(run: list[Line], line: Line) -> bool:
    step = (line.top - run[-1].top) / max(line.size, 1)
    if len(line.spans) > 1:
        return step < _ROW_STEP  # A negative step is the next page.
    # The rest of a cell that did not fit on its line.
    cells = max((earlier.spans for earlier in run[-5:]), key=len)
    fits_one_cell = sum(_overlap(line.spans[0], cell) > 0 for cell in cells) == 1
    return 0 < step < _PARAGRAPH_STEP and fits_one_cell and line.text[0].islower()


def _overlap(one: Span, other: Span) -> float:
    return min(one.right, other.right) - max(one.left, other.left)


def _columns_or_table(run: list[Line]) -> Iterator[Line | Table]:
    if sum(len(line.spans) > 1 for line in run) < 2:
        yield from run
        return
    anchors = max((line.spans for line in run), key=len)
    columns: list[list[Line]] = [[] for _ in anchors]
    rows: list[list[str]] = []
    for line in run:
        if len(line.spans) > 1:
            rows.append([""] * len(anchors))
        for order, span in enumerate(line.spans):
            nearest = max(range(len(anchors)), key=lambda index: _overlap(span, anchors[index]))
            column = order if len(line.spans) == len(anchors) else nearest
            columns[column].append(replace(line, spans=[span]))
            rows[-1][column] = f"{rows[-1][column]} {span.text}".strip()
    # Columns of text may be drawn line by line.
    if all(reads_as_prose([line.text for line in column]) for column in columns):
        yield from (line for column in columns for line in column)
    else:
        yield Table(rows)


def _prose(lines: list[Line], body_size: float) -> Iterator[Heading | Paragraph]:
    paragraphs: list[list[Line]] = []
    for line in lines:
        if paragraphs and _same_paragraph(paragraphs[-1][-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for paragraph in paragraphs:
        text, size = _unwrapped(paragraph), paragraph[0].size
        is_title = could_be_heading(text) and not is_figure(text)
        if is_title and size > body_size * _HEADING_SIZE:
            yield Heading(text, level=max(BOLD_LINE_LEVEL - round(size), 1))
        elif is_title and all(line.bold for line in paragraph):
            yield Heading(text, BOLD_LINE_LEVEL)
        else:
            yield Paragraph(text)


def _same_paragraph(previous: Line, line: Line) -> bool:
    if abs(previous.size - line.size) > 0.6:
        return False
    if line.text[0].islower() and not previous.text.endswith((".", ":", "?", "!")):
        return True  # Also over the end of a column or a page.
    return previous.bold == line.bold and 0 < line.top - previous.top < line.size * _PARAGRAPH_STEP


def _unwrapped(lines: list[Line]) -> str:
    widest = max(line.spans[-1].right - line.spans[0].left for line in lines)
    text = lines[0].text
    for previous, line in pairwise(lines):
        ended_early = previous.spans[-1].right - previous.spans[0].left < widest * 0.6
        if line.text[0].islower() and re.search(r"[^\W\d][-\xad]$", previous.text):
            text = text[:-1] + line.text
        elif _LIST_MARK.fullmatch(line.text.split()[0]) or (ended_early and line.text[0].isupper()):
            text += f"\n{line.text}"
        else:
            text += f" {line.text}"
    return text
