import io
import json
from pathlib import Path

import docx
import pypdfium2
import pytest
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from knowledge.limits import MAX_SCANNED_PAGES
from knowledge.problems import Problem, UnreadableFile
from knowledge.readers.reading import Reading
from knowledge.scan_notes import ScanNotes
from tests.knowledge.samples import FEE_LINES, FEES, drawn_pdf, passages, saved
from tests.knowledge.test_pdf import LEFT, RIGHT
from tests.knowledge.test_readers import PUBLIC_DOCUMENTS
from tests.support.programs import need_program

NOTICE = "La secretaría atiende por la mañana durante todo el año."
# A strip of a sheet, since Tesseract's time grows with the area.
STRIP = (0, 642, 595, 200)


@pytest.fixture
def reading() -> Reading:
    return Reading(need_program("tesseract"))


def notice(canvas: Canvas) -> None:
    canvas.drawString(60, 760, NOTICE)


def typed(text: str):
    return lambda canvas: canvas.drawString(60, 700, text)


def fee_table(canvas: Canvas) -> None:
    for row, cells in enumerate(FEES):
        for column, cell in enumerate(cells):
            canvas.drawString(60 + 170 * column, 760 - 22 * row, cell)


def picture_of(draw) -> Image.Image:
    page = pypdfium2.PdfDocument(drawn_pdf(draw))[0]
    return page.render(scale=3, grayscale=True, crop=(0, STRIP[1], 0, 0)).to_pil()


def scanned(picture: Image.Image, stamp: str = ""):
    def draw(canvas: Canvas) -> None:
        size = [dots / 3 for dots in picture.size]
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(picture), 0, 0, *size)
        canvas.setFontSize(7)
        canvas.drawString(60, 5, stamp)

    return draw


def problem(name: str, data: bytes, reading: Reading) -> Problem:
    with pytest.raises(UnreadableFile) as caught:
        passages(name, data, reading)
    return caught.value.problem


@pytest.mark.parametrize("degrees", [1.5, 90, 180])
def test_a_scanned_table_keeps_its_rows_however_it_lay(degrees: float, reading: Reading) -> None:
    picture = picture_of(fee_table).rotate(degrees, Image.BICUBIC, expand=True, fillcolor=255)

    assert passages("a.pdf", drawn_pdf(scanned(picture)), reading) == [FEE_LINES]
    assert reading.notes == ScanNotes(from_scan=True)


def test_a_smudged_figure_is_marked_and_not_guessed(reading: Reading) -> None:
    def price(canvas: Canvas) -> None:
        notice(canvas)
        canvas.drawString(60, 740, "El ciclo de Enfermería cuesta 1378 euros por curso.")

    picture, figure = picture_of(price), (651, 270, 741, 318)
    picture.paste(picture.crop(figure).filter(ImageFilter.GaussianBlur(3)), figure)

    (text,) = passages("a.pdf", drawn_pdf(scanned(picture)), reading)

    assert text.endswith("[?] euros por curso.")


def test_a_scanned_heading_travels_with_its_text_and_no_further(reading: Reading) -> None:
    def sections(canvas: Canvas) -> None:
        for top, size, heading in ((800, 19, "Horario"), (720, 17, "Secretaría")):
            canvas.setFont("Helvetica", 12)
            canvas.drawString(60, top - 25, NOTICE)
            canvas.setFont("Helvetica-Bold", size)
            canvas.drawString(60, top, heading)

    data = drawn_pdf(scanned(picture_of(sections)))

    assert passages("a.pdf", data, reading) == [f"Horario\n{NOTICE}", f"Secretaría\n{NOTICE}"]


def test_scanned_columns_are_read_one_after_the_other(reading: Reading) -> None:
    def columns(canvas: Canvas) -> None:
        for x, column in ((60, LEFT), (320, RIGHT)):
            for row, text in enumerate(column):
                canvas.drawString(x, 760 - 14 * row, text)

    data = drawn_pdf(scanned(picture_of(columns)))

    assert passages("a.pdf", data, reading) == [f"{' '.join(LEFT)}\n{' '.join(RIGHT)}"]


def test_a_signed_scan_between_pages_of_text_is_read_in_its_place(reading: Reading) -> None:
    signature = "Firmado digitalmente por la directora. Se puede verificar en la sede del centro."
    blank_back = scanned(Image.new("L", (90, 90), 255))
    data = drawn_pdf(
        typed("Uno."), scanned(picture_of(notice), signature), blank_back, typed("Dos.")
    )
    steps = []

    (text,) = passages("a.pdf", data, Reading(reading.tesseract, lambda *s: steps.append(s)))

    assert text.startswith(f"Uno.\n{NOTICE}")
    assert text.endswith("Dos.")
    assert steps[-3:] == [("reading", 3, 4), ("recognising", 0, 2), ("recognising", 1, 2)]


def test_without_tesseract_the_pages_that_were_left_out_are_named() -> None:
    reading = Reading()
    data = drawn_pdf(typed("Uno."), scanned(picture_of(notice)), typed("Dos."))

    assert passages("a.pdf", data, reading) == ["Uno.\nDos."]
    (warning,) = reading.notes.warnings()
    assert warning.startswith("Page 2 is a scan")
    assert "install Tesseract" in warning


def test_a_blurred_scan_fails_alone_and_is_named_among_good_pages(reading: Reading) -> None:
    blurred = scanned(picture_of(notice).filter(ImageFilter.GaussianBlur(9)), "Escaneado")

    assert problem("a.pdf", drawn_pdf(blurred), Reading(reading.tesseract)) == Problem.ILLEGIBLE
    assert passages("a.pdf", drawn_pdf(typed("Uno."), blurred), reading)[0].startswith("Uno.")
    assert reading.notes == ScanNotes(unread_pages=[2])


def test_a_scan_pasted_into_word_is_read_or_says_why_not(reading: Reading) -> None:
    file, document = io.BytesIO(), docx.Document()
    picture_of(notice).save(file, "PNG")
    document.add_picture(file)

    assert problem("a.docx", saved(document), Reading()) == Problem.SCAN
    assert passages("a.docx", saved(document), reading) == [NOTICE]


def word_with(picture: Image.Image, before: str = "Aviso escaneado.") -> bytes:
    file, document = io.BytesIO(), docx.Document()
    picture.save(file, "PNG")
    document.add_paragraph(before)
    document.add_picture(file)
    document.add_paragraph("La dirección.")
    return saved(document)


def test_a_scan_between_typed_lines_in_word_is_read_in_its_place(reading: Reading) -> None:
    found = passages("a.docx", word_with(picture_of(notice)), reading)

    assert found == [f"Aviso escaneado.\n{NOTICE}\nLa dirección."]
    assert reading.notes == ScanNotes(from_scan=True)


def test_without_tesseract_word_keeps_its_typed_lines_and_names_the_scan() -> None:
    reading = Reading()

    found = passages("a.docx", word_with(picture_of(notice)), reading)

    assert found == ["Aviso escaneado.\nLa dirección."]
    assert reading.notes == ScanNotes(unread_pages=[1], lacked_tesseract=True)


@pytest.mark.parametrize(("side", "text"), [(120, "Aviso."), (900, NOTICE * 5)])
def test_a_logo_or_an_illustration_in_word_is_no_scan(side: int, text: str) -> None:
    reading = Reading()

    assert passages("a.docx", word_with(Image.new("L", (side, side)), text), reading)
    assert reading.notes == ScanNotes()


def test_too_many_scanned_pages_are_refused_before_any_is_read(reading: Reading) -> None:
    data = drawn_pdf(*[scanned(Image.new("L", (9, 9)))] * (MAX_SCANNED_PAGES + 1))

    assert problem("a.pdf", data, reading) == Problem.TOO_MANY_SCANS


def test_a_tesseract_with_no_language_counts_as_missing(
    reading: Reading, tmp_path: Path, monkeypatch
) -> None:
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))

    assert problem("a.pdf", drawn_pdf(scanned(picture_of(notice))), reading) == Problem.SCAN


def test_a_broken_tesseract_is_not_blamed_on_the_file(
    reading: Reading, tmp_path: Path, monkeypatch
) -> None:
    (tmp_path / "spa.traineddata").write_bytes(b"")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    data = drawn_pdf(scanned(picture_of(notice)))

    assert problem("a.pdf", data, reading) == Problem.TESSERACT_FAILED


@pytest.mark.skipif(not PUBLIC_DOCUMENTS.exists(), reason="The public documents are absent")
def test_the_public_scan_reads_as_its_manifest_says(reading: Reading) -> None:
    lines = (PUBLIC_DOCUMENTS / "manifest.jsonl").read_text(encoding="utf-8").splitlines()
    (entry,) = (entry for entry in map(json.loads, lines) if "ocr_text" in entry)

    found = passages(entry["file"], (PUBLIC_DOCUMENTS / entry["file"]).read_bytes(), reading)

    assert entry["ocr_text"] in " ".join(" ".join(found).split())
