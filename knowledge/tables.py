"""Find a table's titles and header, and write each row so that it makes sense alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from knowledge.blocks import TABLE_TITLE_LEVEL, Heading, Paragraph, Table, could_be_heading
from knowledge.text import clean_line

Cells = list[str]

_YEAR_OR_ORDINAL = re.compile(r"(19|20)\d\d([-/]\d{2,4})?|\d\.?[ºª].*")
_UNIT = re.compile(r"(?i)\(?(?:en )?(€|euros?|eur|%|h|horas|meses|días|años|€ ?/ ?\w+)\)?")
_PERIOD = re.compile(r"(?i)(curso |año )?(19|20)\d\d([-/]\d{2,4})?")
_MAX_LABEL_CHARS = 80
_MAX_TITLE_ROWS = 10


@dataclass(frozen=True)
class Rows:
    lines: list[str]
    header: str = ""  # To repeat above the lines, when they do not name their own columns.


def is_figure(cell: str) -> bool:
    """An amount, a date, a time or a phone number: something that seldom names a column."""
    if _YEAR_OR_ORDINAL.fullmatch(cell):
        return False
    starts_with_number = re.match(r"[-+(€$£ ]*\d", cell) is not None
    return starts_with_number and sum(map(str.isalpha, cell)) <= len("euros")


def lay_out(table: Table) -> Iterator[Heading | Paragraph | Rows]:
    for rows in _stacked_tables(_without_empty_columns(table.rows)):
        filled = [row for row in rows if any(row)]
        gap_below = [not any(below) for row, below in pairwise(rows) if any(row)]
        if all(gap_below):  # Double spacing sets nothing apart.
            gap_below = []
        set_apart = {index for index, gap in enumerate(gap_below) if gap}
        yield from _lay_out_one(_without_empty_columns(filled), set_apart)


def _without_empty_columns(rows: list[Cells]) -> list[Cells]:
    rows = [[clean_line(cell) for cell in row] for row in rows]
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    return [[row[column] if column < len(row) else "" for column in used] for row in rows]


def _values(row: Cells) -> list[str]:
    return list(dict.fromkeys(cell for cell in row if cell))


def _are_labels(row: Cells) -> bool:
    return len(_values(row)) > 1 and not any(
        is_figure(cell) or len(cell) > _MAX_LABEL_CHARS for cell in row
    )


def _stacked_tables(rows: list[Cells]) -> Iterator[list[Cells]]:
    """A sheet may hold several tables: after a gap, words stand where there were figures."""
    start = 0
    full = [index for index, row in enumerate(rows) if len(_values(row)) > 1]
    for earlier, last, header, first in zip(full, full[1:], full[2:], full[3:], strict=False):
        after_gap = last - earlier == 1 and any(not any(row) for row in rows[last + 1 : header])
        if (
            after_gap
            and first - header == 1
            and _are_labels(rows[header])
            and any(map(is_figure, rows[last]))
            and any(map(is_figure, rows[first]))
        ):
            yield rows[start : last + 1]
            start = last + 1
    yield rows[start:]


def _lay_out_one(rows: list[Cells], set_apart: set[int]) -> Iterator[Heading | Paragraph | Rows]:
    """`set_apart` has the index of each row that an empty one followed."""
    start = _first_full_row(rows)
    for top in range(max(start - 1, 0), min(start + 1, len(rows) - 2)):
        row, labels, data = rows[top : top + 3]
        if top not in set_apart and (groups := _spread_groups(row, labels, data)):
            rows[top], start = groups, top
            break
        if top == start and _is_title(row, labels, data, set_apart=top in set_apart):
            start += 1
    for depth, row in enumerate(rows[:start], start=1):
        text = " ".join(_values(row))
        is_title = start < len(rows) and could_be_heading(text)
        yield Heading(text, TABLE_TITLE_LEVEL + depth) if is_title else Paragraph(text)
    if start == len(rows):
        return

    header, body = _split_header(rows[start:])
    # Two columns are as often a list of names and values, whose first row labels nothing.
    labelled = len(header) > 2 and _are_labels(header)
    header_line = "" if labelled else _plain_line(header)
    lines: list[str] = []
    for row in body:
        values = _values(row)
        if len(values) == 1 and all(row) and could_be_heading(values[0]):  # Merged right across.
            yield Rows(lines, header_line)
            yield Heading(values[0], TABLE_TITLE_LEVEL + start + 1)
            lines = []
        elif len(values) == 1 and row[0]:
            lines.append(values[0])
        else:
            lines.append(_labelled_line(header, row) if labelled else _plain_line(row))
    yield Rows(lines, header_line)


def _first_full_row(rows: list[Cells]) -> int:
    """The rows above it are titles and notes."""
    widest = max((sum(map(bool, row)) for row in rows if len(_values(row)) > 1), default=0)
    wide_enough = (
        index
        for index, row in enumerate(rows[:_MAX_TITLE_ROWS])
        if len(_values(row)) > 1 and sum(map(bool, row)) > widest / 2
    )
    several_values = (index for index, row in enumerate(rows) if len(_values(row)) > 1)
    return next(wide_enough, next(several_values, len(rows)))


def _names_more_figures(row: Cells, labels: Cells, data: Cells) -> bool:
    """Whether `labels` names a column of figures that the row above it does not."""
    columns = list(zip(row, labels, data, strict=True))[1:]
    return _are_labels(labels) and any(
        label and not above and is_figure(cell) for above, label, cell in columns
    )


def _is_title(row: Cells, labels: Cells, data: Cells, *, set_apart: bool) -> bool:
    """A header may leave a column unnamed, so being shorter than the next row is not enough."""
    has_empty_corner = not row[0] and all(row[1:])
    if has_empty_corner or not _are_labels(labels):
        return False
    is_shorter = sum(map(bool, row)) < sum(map(bool, labels))
    names_period = sum(bool(_PERIOD.fullmatch(cell)) for cell in row) == 1
    if is_shorter and (set_apart or names_period):
        return True
    if set_apart and names_period and any(map(is_figure, data)):
        return True
    has_hole = not all(row[: sum(map(bool, row))])
    has_caption = any(cell.endswith(":") for cell in row)
    return (has_hole or has_caption) and _names_more_figures(row, labels, data)


def _is_title_in_pieces(row: Cells, below: Cells) -> bool:
    if any(cell.endswith(":") for cell in row):
        return True
    if not below[0]:
        return bool(row[0]) and not row[1]
    side_by_side = all(row[: sum(map(bool, row))])
    at_both_ends = bool(row[0]) and not any(row[1:-1])
    return side_by_side or at_both_ends


def _spread_groups(row: Cells, labels: Cells, data: Cells) -> Cells | None:
    """In a CSV file, a header merged across several columns is left in only the first of them."""
    if not _are_labels(row) or not _names_more_figures(row, labels, data):
        return None
    labels_repeat = len(_values(labels)) < sum(map(bool, labels))
    if (labels[0] and not labels_repeat) or _is_title_in_pieces(row, labels):
        return None
    spread = list(row)
    for column in range(1, len(row)):
        if labels[column] and not row[column]:
            spread[column] = spread[column - 1]
    return spread


def _units(row: Cells) -> Cells | None:
    """Each column's unit, if the row holds nothing but units and dashes."""
    units = [_UNIT.fullmatch(cell) for cell in row]
    if row[0].strip("-") or not all(
        unit or not cell.strip("-") for unit, cell in zip(units, row, strict=True)
    ):
        return None
    return [unit[1] if unit else "" for unit in units]


def _split_header(rows: list[Cells]) -> tuple[Cells, list[Cells]]:
    header = rows[0]
    body = [row for row in rows[1:] if row != header]  # Each printed page may repeat it.
    has_groups = any(left and left == right for left, right in pairwise(header))
    if has_groups and len(body) > 1 and _are_labels(body[0]):
        header = [" ".join(_values(list(pair))) for pair in zip(header, body[0], strict=True)]
        body = body[1:]
    if body and (units := _units(body[0])):
        pairs = zip(header, units, strict=True)
        header, body = [f"{label} ({unit})" if unit else label for label, unit in pairs], body[1:]
    is_data = any(
        cell and sum(row[column] == cell for row in body) > len(body) / 3
        for column, cell in enumerate(header)
    )
    if is_data or not any(len(_values(row)) > 1 for row in body):
        return [], rows
    return header, body


def _plain_line(row: Cells) -> str:
    return " | ".join(row).rstrip("| ")


def _labelled_line(header: Cells, row: Cells) -> str:
    pairs = (pair for pair, _ in groupby(zip(header, row, strict=True)))  # A merged cell once.
    return "; ".join(
        f"{label.rstrip(':')}: {cell}" if label else cell for label, cell in pairs if cell
    )
