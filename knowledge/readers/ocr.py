"""Turn the picture of a page into lines of text, with Tesseract."""

import io
import re
import subprocess
from dataclasses import dataclass
from statistics import fmean, median
from typing import TYPE_CHECKING, Self

from bs4 import BeautifulSoup, Tag

from knowledge.problems import Problem, UnreadableFile
from knowledge.readers.pdf_layout import Line, Span, joined_spans, reads_as_prose

if TYPE_CHECKING:
    from PIL.Image import Image

DOTS_PER_POINT = 300 / 72
MAX_SIDE_DOTS = 4200  # A legal sheet. Anything larger is read at a lower resolution.

_LANGUAGES = ("spa", "eng")
_LINE_CLASSES = ".ocr_line, .ocr_header, .ocr_caption, .ocr_textfloat"
# Tesseract's confidence in a word, from 0 to 100, or its mean over a page or a line.
_LEGIBLE_PAGE = 65
_LEGIBLE_LINE = 35
_LEGIBLE_FIGURE = 70
_SHARE_ABOVE_BASELINE = 0.78
_LARGER_TYPE = 1.25  # Measured sizes vary by less than this within one size of type.
_MAX_INK_OF_BLANK = 0.0002
_RULE_OR_SPECK = re.compile(r"[|\[\]_—~]+")


@dataclass
class _Row:
    words: list[Span]
    confidences: list[float]
    baseline: float  # At its left end.
    slope: float
    size: float


@dataclass(frozen=True)
class Tesseract:
    program: str
    languages: str

    @classmethod
    def find(cls, program: str | None) -> Self | None:
        """None if it is not installed, or has neither Spanish nor English."""
        installed = _run([program, "--list-langs"]).split() if program else []
        languages = "+".join(language for language in _LANGUAGES if language in installed)
        return cls(program, languages) if program and languages else None

    def read(self, picture: "Image", dots_per_point: float) -> list[Line]:
        """No lines if nothing in it is legible. The page may lie on its side or upside down."""
        turns = [0]
        for turn in turns:
            blocks, sideways = self._blocks(picture.rotate(turn, expand=True), dots_per_point)
            confidences = [each for block in blocks for row in block for each in row.confidences]
            if confidences and not sideways and fmean(confidences) >= _LEGIBLE_PAGE:
                return _lines(blocks)
            if confidences and turn == 0:
                turns += [270, 90] if sideways else [180, 90, 270]
        return []

    def _blocks(self, picture: "Image", dots_per_point: float) -> tuple[list[list[_Row]], bool]:
        """The rows of each block of text, and whether most words run up or down the page."""
        file = io.BytesIO()
        picture.convert("L").save(file, "PPM")
        options = ["-l", self.languages, "--dpi", str(round(dots_per_point * 72))]
        command = [self.program, "stdin", "stdout", *options, "-c", "tessedit_create_hocr=1"]
        page = BeautifulSoup(_run(command, file.getvalue()), "lxml-xml")
        blocks = [
            [row for line in area.select(_LINE_CLASSES) if (row := _row(line, dots_per_point))]
            for area in page.select(".ocr_carea")
        ]
        long_words = [word for word in page.select(".ocrx_word") if len(word.get_text()) > 3]
        boxes = [_numbers(word, "bbox") for word in long_words]
        standing = sum(bottom - top > right - left for left, top, right, bottom in boxes)
        return [block for block in blocks if block], standing > len(boxes) / 2


def is_blank(picture: "Image") -> bool:
    dots_by_shade = picture.convert("L").histogram()
    return sum(dots_by_shade[:200]) < sum(dots_by_shade) * _MAX_INK_OF_BLANK


def _run(command: list[str], stdin: bytes = b"") -> str:
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, check=True)
    except subprocess.CalledProcessError as error:
        raise UnreadableFile(Problem.TESSERACT_FAILED) from RuntimeError(error.stderr[-200:])
    except OSError as error:
        raise UnreadableFile(Problem.TESSERACT_FAILED) from error
    return done.stdout.decode(errors="replace")


def _numbers(element: Tag, name: str) -> list[float]:
    """hOCR keeps its measures in the title: "bbox 10 20 90 40; x_wconf 96"."""
    found = re.search(rf"\b{name} ([-\d. e]+)", str(element["title"]))
    return [float(number) for number in found[1].split()] if found else []


def _row(line: Tag, dots_per_point: float) -> _Row | None:
    words, confidences = [], []
    for word in line.select(".ocrx_word"):
        text = word.get_text().strip().strip("|")
        if text and not _RULE_OR_SPECK.fullmatch(text):
            left, _, right, _ = _numbers(word, "bbox")
            (confidence,) = _numbers(word, "x_wconf")
            if confidence < _LEGIBLE_FIGURE and any(map(str.isdigit, text)):
                text = "[?]"  # No price is better than a wrong one.
            words.append(Span(text, left / dots_per_point, right / dots_per_point))
            confidences.append(confidence)
    if not words:
        return None
    _, top, _, bottom = _numbers(line, "bbox")
    slope, rise = _numbers(line, "baseline") or (0, 0)
    (height,) = _numbers(line, "x_size") or (bottom - top,)
    # The part below the baseline is only a guess in a line that has no "g" or "p".
    size = (height - sum(_numbers(line, "x_descenders"))) / _SHARE_ABOVE_BASELINE
    return _Row(words, confidences, (bottom + rise) / dots_per_point, slope, size / dots_per_point)


def _lines(blocks: list[list[_Row]]) -> list[Line]:
    every_word = [row for block in blocks for row in block for _ in row.words]
    skew, body_size = median(r.slope for r in every_word), median(r.size for r in every_word)
    rows: list[_Row] = []
    table_rows: list[_Row] = []
    for block in blocks:
        is_prose = reads_as_prose([" ".join(word.text for word in row.words) for row in block])
        for row in block:
            row.baseline -= skew * row.words[0].left
            if fmean(row.confidences) < _LEGIBLE_LINE:
                continue
            # Tesseract may give a table column by column, which parts a price from its course.
            level = [
                each for each in table_rows if abs(each.baseline - row.baseline) < row.size / 2
            ]
            if level and not is_prose:
                level[0].words += row.words
            else:
                rows.append(row)
                if not is_prose:
                    table_rows.append(row)
    # Rows that are not prose go from top to bottom, in the places that such rows had.
    downwards = iter(sorted(table_rows, key=lambda row: row.baseline))
    moved = set(map(id, table_rows))
    return [_line(next(downwards) if id(row) in moved else row, body_size) for row in rows]


def _line(row: _Row, body_size: float) -> Line:
    """Sizes are too rough to rank headings, so all larger type is one level, as bold is."""
    spans = joined_spans(sorted(row.words, key=lambda word: word.left), max(row.size, body_size))
    is_larger = row.size > body_size * _LARGER_TYPE
    return Line(spans, row.baseline - body_size, round(body_size), bold=is_larger)
