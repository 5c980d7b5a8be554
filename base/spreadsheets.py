"""CSV and XLSX files. Callers choose the words, so no cell may become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from django.utils import timezone

from base.language.text import one_line

Cell = str | int | float | date | datetime | None

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LONGEST_CELL = 32_767
# Also after a separator, where a program that splits on another one would start a cell.
_FORMULA_START = re.compile('((?:^|[,;])[ "\u200b\ufeff]*)(?=[=+\\-@\uff1d\uff0b\uff0d\uff20])')
# Excel would drop its zeros, or round it.
_FRAGILE_NUMBER = re.compile(r"0[0-9]+|[0-9]{12,}")


@dataclass(frozen=True)
class Sheet:
    title: str
    headings: Sequence[Cell]
    rows: Iterable[Sequence[Cell]]
    widths: Sequence[int]  # In characters.


def csv_file(rows: Iterable[Sequence[Cell]]) -> bytes:
    """With the semicolons, dates and byte order mark that Excel expects in Spain."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";")
    writer.writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def workbook(sheets: Iterable[Sheet]) -> bytes:
    # Every command loads the views, and few need this slow import.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cells(sheet: object, row: Iterable[Cell], *, bold: bool = False) -> Iterator[object]:
        for value in row:
            if not (bold or isinstance(value, str | date)):
                yield value  # A cell object takes several times as long to write.
                continue
            if isinstance(value, str):
                cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", value)[:_LONGEST_CELL])
                cell.data_type = "s"
                cell.quotePrefix = True  # Still text after someone edits it.
            else:
                cell = WriteOnlyCell(sheet, value)
            if isinstance(value, date):
                with_time = isinstance(value, datetime)
                cell.number_format = "dd/mm/yyyy hh:mm" if with_time else "dd/mm/yyyy"
            if bold:
                cell.font = Font(bold=True)
            yield cell

    book = Workbook(write_only=True)
    for each in sheets:
        sheet = book.create_sheet(each.title)
        sheet.freeze_panes = "A2"
        for number, width in enumerate(each.widths, 1):
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.append(list(cells(sheet, each.headings, bold=True)))
        for row in each.rows:
            sheet.append(list(cells(sheet, row)))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def local_time(moment: datetime | None) -> datetime | None:
    """A spreadsheet has no time zones."""
    return timezone.make_naive(moment).replace(microsecond=0) if moment else None


def _csv_cell(value: Cell) -> str:
    if isinstance(value, date):
        return value.strftime("%d/%m/%Y %H:%M" if isinstance(value, datetime) else "%d/%m/%Y")
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = one_line(_NOT_IN_XML.sub(" ", value))
    return f"'{text}" if _FRAGILE_NUMBER.fullmatch(text) else _FORMULA_START.sub(r"\1'", text)
