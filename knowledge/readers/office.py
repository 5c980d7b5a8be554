"""Word and Excel files."""

import gc
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import zip_longest
from typing import Any

from knowledge.blocks import TOP_LEVEL, Block, Heading, Table
from knowledge.limits import MAX_TABLE_CELLS, MAX_TEXT_CHARS, MAX_UNPACKED_BYTES
from knowledge.problems import Problem, UnreadableFile
from knowledge.readers.hidden_runs import without_hidden_text
from knowledge.readers.markup import html_blocks
from knowledge.readers.reading import Reading
from knowledge.readers.scans import could_be_scan, read_pasted_scans, read_scans_among_text

# Both an old .doc or .xls and a new file with a password are OLE containers.
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
# Headings move down a level, so that the document's title stands above them all.
_WORD_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {level}'] => h{level + 1}:fresh" for level in range(1, 6)),
        *(f"p[style-name='toc {level}'] => !" for level in range(1, 6)),
    ]
)
_WORD_BODY = re.compile(r"word/document\d*\.xml")
_WORD_TEXT = re.compile(rb">([^<]*)</w:t>")
# With less text than a line or two, or than a caption for each, the pictures are the content.
_LITTLE_TEXT_CHARS, _CAPTION_CHARS = 200, 50
_PICTURE_MARK = "\0"  # No XML can hold it.
_DEFAULT_SHEET_NAME = re.compile(r"(Hoja|Sheet|Full) ?\d*")


def read_docx(data: bytes, reading: Reading) -> list[Block]:
    import mammoth  # type: ignore[import-untyped]

    with _package(data) as package:
        if (chars := _word_chars(package)) > MAX_TEXT_CHARS:
            raise UnreadableFile(Problem.TOO_LONG)
        if visible := without_hidden_text(package):
            data, chars = visible, _word_chars(_package(visible))

    pictures: list[Any] = []

    def set_aside(picture: Any) -> list[Any]:
        pictures.append(picture)
        return []

    file = io.BytesIO(data)
    converted = mammoth.convert_to_html(file, style_map=_WORD_STYLES, convert_image=set_aside)
    blocks = html_blocks(converted.value)
    if pictures and not blocks:
        return read_pasted_scans([picture.open for picture in pictures], reading)
    scans = sum(could_be_scan(picture.open) for picture in pictures)
    if scans and chars < max(_LITTLE_TEXT_CHARS, _CAPTION_CHARS * scans):
        return _with_scans_in_place(data, reading)
    return blocks


def _word_chars(package: zipfile.ZipFile) -> int:
    bodies = (name for name in package.namelist() if _WORD_BODY.fullmatch(name))
    runs = (run for name in bodies for run in _WORD_TEXT.finditer(package.read(name)))
    return sum(len(run[1].decode(errors="ignore")) for run in runs)


def _with_scans_in_place(data: bytes, reading: Reading) -> list[Block]:
    import mammoth

    scans: list[Any] = []

    def mark(picture: Any) -> list[Any]:
        if not could_be_scan(picture.open):
            return []
        scans.append(picture.open)
        return [mammoth.html.text(_PICTURE_MARK)]

    marked = mammoth.convert_to_html(io.BytesIO(data), style_map=_WORD_STYLES, convert_image=mark)
    pieces = marked.value.split(_PICTURE_MARK)
    blocks: list[Block] = []
    for piece, scanned in zip_longest(pieces, read_scans_among_text(scans, reading)):
        blocks += [*html_blocks(piece or ""), *(scanned or [])]
    return blocks


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """The collector would walk all the cells read so far, again and again, and free none."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_garbage_collection()
def read_xlsx(data: bytes) -> list[Block]:
    import openpyxl

    with _package(data) as package:
        sheets = (name for name in package.namelist() if name.startswith("xl/worksheets/"))
        cells = sum(package.read(name).count(b"</c>") for name in sheets)
    if cells > MAX_TABLE_CELLS:  # Loading them would take most of a minute.
        raise UnreadableFile(Problem.TOO_LONG)
    # It warns about features that it could not write back.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    blocks: list[Block] = []
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible" and (rows := _sheet_rows(sheet)):
            named = not _DEFAULT_SHEET_NAME.fullmatch(sheet.title)
            blocks += [Heading(sheet.title if named else "", TOP_LEVEL), Table(rows)]
    return blocks


def _package(data: bytes) -> zipfile.ZipFile:
    if data.startswith(_OLE_SIGNATURE):
        raise UnreadableFile(Problem.PASSWORD if _ENCRYPTED_STREAM in data else Problem.OLD_FORMAT)
    package = zipfile.ZipFile(io.BytesIO(data))
    # `zipfile` never unpacks more than the size that a part declares.
    if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
        raise UnreadableFile(Problem.TOO_LARGE_UNPACKED)
    return package


def _sheet_rows(sheet: Any) -> list[list[str]]:
    # `iter_rows` would make a cell for every place up to the last one that has any formatting.
    cells = {
        place: _shown_value(cell.value, cell.number_format)
        for place, cell in sheet._cells.items()
        # "e" is an error such as #REF!.
        if cell.value is not None and cell.data_type != "e" and not cell.font.strike
    }
    filled_rows = {row for row, _ in cells}
    columns = sorted({column for _, column in cells})
    for merged in sheet.merged_cells.ranges:
        if text := cells.get((merged.min_row, merged.min_col)):
            cells.update(dict.fromkeys(merged.cells, text))
    rows: list[list[str]] = []
    for row in sorted(filled_rows):
        if row - 1 not in filled_rows:
            rows.append([])  # A gap may separate two tables.
        rows.append([cells.get((row, column), "") for column in columns])
    return rows


def _shown_value(value: object, number_format: str) -> str:
    """A cell as a Spanish spreadsheet shows it, with its unit and no thousands mark."""
    if isinstance(value, datetime):
        return f"{value:%d/%m/%Y}" if value.time() == time() else f"{value:%d/%m/%Y %H:%M}"
    if isinstance(value, date):
        return f"{value:%d/%m/%Y}"
    if isinstance(value, time):
        return f"{value:%H:%M}"
    if isinstance(value, timedelta):
        hours, minutes = divmod(round(value.total_seconds() / 60), 60)
        return f"{hours}:{minutes:02}"
    if isinstance(value, bool):
        return "Sí" if value else "No"
    if isinstance(value, int | float):
        return _shown_number(value, number_format.partition(";")[0])
    return str(value)


def _shown_number(value: float, number_format: str) -> str:
    # "_€" only leaves room, and an escaped "%" is a sign that multiplies nothing.
    pattern = re.sub(r"[_*].", "", number_format).replace("\\%", '"%"')
    # "[$€-C0A]" names a currency, but "[$-C0A]" only a locale.
    pattern = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r'"\1"', pattern)
    quoted = " ".join(re.findall(r'"([^"]*)"', pattern))
    pattern = re.sub(r'"[^"]*"|\[[^\]]*\]', "", pattern)
    unit = " ".join([*re.findall(r"[€$£%]", pattern), *quoted.split()])
    if "%" in pattern:
        value *= 100

    digits = f"{value:.15g}"
    if decimals := re.search(r"[0#](?:\.([0#]+))?(?![0#,.]|.*\?)", pattern):
        with localcontext(rounding=ROUND_HALF_UP):  # As Excel does. A float would round to even.
            digits = re.sub(r"\.0+$", "", f"{Decimal(digits):.{len(decimals[1] or '')}f}")
    if re.fullmatch(r"0+", pattern):  # A postcode keeps its leading zero.
        digits = digits.zfill(len(pattern))
    return f"{digits.replace('.', ',')} {unit}".strip()
