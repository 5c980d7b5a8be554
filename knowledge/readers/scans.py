"""Pages that are pictures: in a PDF, or pasted into a Word document."""

from collections.abc import Callable, Iterator
from typing import IO

from knowledge.blocks import Block, Table
from knowledge.limits import MAX_SCANNED_PAGES
from knowledge.problems import Problem, UnreadableFile
from knowledge.readers.ocr import DOTS_PER_POINT, MAX_SIDE_DOTS, Tesseract, is_blank
from knowledge.readers.pdf_layout import Line, arrange
from knowledge.readers.reading import Reading
from knowledge.stages import Stage

_SHEET_POINTS = 842  # A pasted picture is taken for a sheet of A4.


def read_scanned_pages(
    data: bytes, numbers: list[int], tesseract: Tesseract, reading: Reading
) -> Iterator[tuple[int, list[Line]]]:
    """Each page's number and lines, leaving out the blank backs of sheets."""
    import pypdfium2  # type: ignore[import-untyped]

    if len(numbers) > MAX_SCANNED_PAGES:
        raise UnreadableFile(Problem.TOO_MANY_SCANS)
    with pypdfium2.PdfDocument(data) as pdf:
        for done, number in enumerate(numbers):
            reading.report(Stage.RECOGNISING, done, len(numbers))
            page = pdf[number - 1]
            scale = min(DOTS_PER_POINT, MAX_SIDE_DOTS / max(page.get_size()))
            picture = page.render(scale=scale, grayscale=True).to_pil()
            page.close()
            if not is_blank(picture):
                yield number, tesseract.read(picture, scale)


def read_pasted_scans(files: list[Callable[[], IO[bytes]]], reading: Reading) -> list[Block]:
    from PIL import Image, ImageOps

    if (tesseract := Tesseract.find(reading.tesseract)) is None:
        raise UnreadableFile(Problem.SCAN)
    if len(files) > MAX_SCANNED_PAGES:
        raise UnreadableFile(Problem.TOO_MANY_SCANS)
    lines: list[Line | Table] = []
    for done, open_file in enumerate(files):
        reading.report(Stage.RECOGNISING, done, len(files))
        try:
            with open_file() as file:
                colours = Image.open(file, formats=["JPEG", "PNG", "TIFF", "BMP"]).convert("RGBA")
        except (OSError, Image.DecompressionBombError):
            found = []
        else:
            paper = Image.new("RGBA", colours.size, "white")
            side = round(_SHEET_POINTS * DOTS_PER_POINT)
            picture = Image.alpha_composite(paper, colours).convert("L")
            found = tesseract.read(ImageOps.contain(picture, (side, side)), DOTS_PER_POINT)
        lines += found
        if not found:
            reading.notes.unread_pages.append(done + 1)
    if not lines:
        raise UnreadableFile(Problem.ILLEGIBLE)
    reading.notes.from_scan = True
    return arrange(lines)
