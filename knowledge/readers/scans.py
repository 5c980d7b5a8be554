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
_FORMATS = ["JPEG", "PNG", "TIFF", "BMP"]
_MIN_SCAN_DOTS = 500  # Along the longer side. A smaller picture is a logo or an icon.

Opener = Callable[[], IO[bytes]]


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


def could_be_scan(open_file: Opener) -> bool:
    """One that cannot be opened could be anything, so staff should hear that it was not read."""
    from PIL import Image

    try:
        with open_file() as file:
            return max(Image.open(file, formats=_FORMATS).size) >= _MIN_SCAN_DOTS
    except (OSError, Image.DecompressionBombError):
        return True


def read_pasted_scans(files: list[Opener], reading: Reading) -> list[Block]:
    """For a document that holds nothing else."""
    if (tesseract := Tesseract.find(reading.tesseract)) is None:
        raise UnreadableFile(Problem.SCAN)
    if not (lines := [line for each in _recognised(files, tesseract, reading) for line in each]):
        raise UnreadableFile(Problem.ILLEGIBLE)
    return arrange(lines)


def read_scans_among_text(files: list[Opener], reading: Reading) -> list[list[Block]]:
    """Each picture's blocks. One that is not read has none, and the notes name it."""
    if (tesseract := Tesseract.find(reading.tesseract)) is None:
        reading.notes.unread_pages = list(range(1, len(files) + 1))
        reading.notes.lacked_tesseract = True
        return [[] for _ in files]
    return [arrange(lines) if lines else [] for lines in _recognised(files, tesseract, reading)]


def _recognised(
    files: list[Opener], tesseract: Tesseract, reading: Reading
) -> Iterator[list[Line | Table]]:
    from PIL import Image, ImageOps

    if len(files) > MAX_SCANNED_PAGES:
        raise UnreadableFile(Problem.TOO_MANY_SCANS)
    for done, open_file in enumerate(files):
        reading.report(Stage.RECOGNISING, done, len(files))
        try:
            with open_file() as file:
                colours = Image.open(file, formats=_FORMATS).convert("RGBA")
        except (OSError, Image.DecompressionBombError):
            found = []
        else:
            paper = Image.new("RGBA", colours.size, "white")
            side = round(_SHEET_POINTS * DOTS_PER_POINT)
            picture = Image.alpha_composite(paper, colours).convert("L")
            found = tesseract.read(ImageOps.contain(picture, (side, side)), DOTS_PER_POINT)
        if found:
            reading.notes.from_scan = True
        else:
            reading.notes.unread_pages.append(done + 1)
        yield list(found)
