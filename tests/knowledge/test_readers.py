import datetime
import io
import json
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from docx.enum.style import WD_STYLE_TYPE

from knowledge.file_types import ACCEPTED_SUFFIXES
from knowledge.limits import MAX_TABLE_CELLS, MAX_TEXT_CHARS, MAX_UNPACKED_BYTES
from knowledge.problems import Problem, UnreadableFile
from tests.knowledge.samples import FEE_LINES, FEES, passages, saved

PUBLIC_DOCUMENTS = Path(__file__).parents[3] / "shared" / "data" / "documents"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def csv_text(delimiter: str = ";", line_end: str = "\r\n") -> str:
    return "".join(delimiter.join(row) + line_end for row in FEES)


def problem(name: str, data: bytes) -> Problem:
    with pytest.raises(UnreadableFile) as caught:
        passages(name, data)
    return caught.value.problem


@pytest.mark.parametrize(
    "data",
    [
        csv_text().encode("cp1252"),
        csv_text().encode("utf-8-sig"),
        csv_text("\t").encode("utf-16"),
        csv_text(line_end="\r").encode("mac_roman"),
        csv_text(line_end=";;\n;;;;\n\n").encode(),
        f"sep=;\n{csv_text()}".encode(),
        ('"' + csv_text('","', '"\n"')[:-1]).encode(),
        f"```csv\n{csv_text()}```\n".encode(),
        csv_text().replace("\n", "\n---;---;---\n", 1).encode(),
        (csv_text() + ";;\r\n" * 2000).encode(),
    ],
    ids=[
        "windows",
        "bom",
        "utf16-tabs",
        "mac",
        "empty-rows",
        "excel-hint",
        "quoted-commas",
        "fence",
        "rule",
        "empty-tail",
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(data: bytes) -> None:
    assert passages("PRECIOS.CSV", data) == [FEE_LINES]


def test_a_title_above_the_header_becomes_the_heading() -> None:
    data = f"Precios, curso 2026\n\n{csv_text()}".encode()

    assert passages("precios.csv", data) == [f"Precios, curso 2026\n{FEE_LINES}"]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Curso;Precio;\n;Día;Noche", "Curso: Cocina; Precio Día: 900; Precio Noche: 80"),
        (
            "Curso;Precio;Duración\n;€;(horas)",
            "Curso: Cocina; Precio (€): 900; Duración (horas): 80",
        ),
        ("Tarifas;2026;\nCurso;Día;Noche", "Tarifas 2026\nCurso: Cocina; Día: 900; Noche: 80"),
        ("Tarifas;;2026\nCurso;Día;Noche", "Tarifas 2026\nCurso: Cocina; Día: 900; Noche: 80"),
    ],
    ids=["merged", "units", "title", "title-apart"],
)
def test_a_header_may_take_two_rows(header: str, expected: str) -> None:
    assert passages("a.csv", f"{header}\nCocina;900;80".encode()) == [expected]


def test_a_header_with_an_unnamed_column_is_not_taken_for_a_title() -> None:
    data = "Curso;Precio;\nInglés;Gratis;Sin plazas\nFarmacia;1.100;15".encode()

    assert passages("a.csv", data) == [
        "Curso: Inglés; Precio: Gratis; Sin plazas\nCurso: Farmacia; Precio: 1.100; 15"
    ]


@pytest.mark.parametrize(
    ("top", "title"),
    [
        ("Centro Norte;;Curso 2026/27;", "Centro Norte Curso 2026/27"),
        ("Centro Norte;Tarifas;Curso 2026/27;", "Centro Norte Tarifas Curso 2026/27"),
        ("Centro Norte;Tarifas;Ciclos;\n;;;", "Centro Norte Tarifas Ciclos"),
    ],
)
def test_a_title_in_several_cells_is_no_part_of_the_header(top: str, title: str) -> None:
    data = f"{top}\nCurso;Turno;Precio;Plazas\nCocina;Tarde;900;15".encode()

    assert passages("a.csv", data) == [
        f"{title}\nCurso: Cocina; Turno: Tarde; Precio: 900; Plazas: 15"
    ]


@pytest.mark.parametrize("gap", ["\n", ";;\n"])
@pytest.mark.parametrize("second", ["Curso 2026/27", "Centro Norte"])
def test_a_short_row_above_an_empty_one_is_a_title(second: str, gap: str) -> None:
    data = f"Tarifas;;{second}\n{gap}{csv_text()}".encode()

    assert passages("a.csv", data) == [f"Tarifas {second}\n{FEE_LINES}"]


def test_a_header_above_an_empty_row_is_still_the_header() -> None:
    data = b"Curso;Turno;Aula\n;;\nCocina;Tarde;Norte\nSala;Noche;Sur"

    assert passages("a.csv", data) == [
        "Curso: Cocina; Turno: Tarde; Aula: Norte\nCurso: Sala; Turno: Noche; Aula: Sur"
    ]


def test_columns_with_one_name_are_told_apart_by_the_row_above() -> None:
    data = b";Lunes;;Martes;\nCurso;Aula;Hora;Aula;Hora\nCocina;1;9:00;2;10:00"

    assert passages("a.csv", data) == [
        "Curso: Cocina; Lunes Aula: 1; Lunes Hora: 9:00; Martes Aula: 2; Martes Hora: 10:00"
    ]


def test_decimal_commas_are_not_taken_for_the_delimiter() -> None:
    data = b"Tasas, 2026\nSeguro;12,50\nCarnet;3,20\n"

    assert passages("tasas.csv", data) == ["Tasas, 2026\nSeguro | 12,50\nCarnet | 3,20"]


def test_a_workbook_reads_as_it_looks() -> None:
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Tarifas"
    sheet.append(["Curso 2026"])
    sheet.append([])
    sheet.append(["Ciclo", "Precio", "Descuento", "Inicio"])
    sheet.append(["Cocina", 1250.5, 0.15, datetime.date(2026, 9, 14)])
    sheet.append(["Diseño", 980, "#REF!"])
    sheet.merge_cells("A1:D1")
    sheet.merge_cells("D4:D5")
    sheet["B4"].number_format = '_-* #,##0.00\\ "€"_-;\\-* #,##0.00\\ "€"_-'
    sheet["B5"].number_format = "#,##0.00\\ [$€-C0A]"
    sheet["C4"].number_format = "0%"
    sheet["XFD1048576"].number_format = "0"
    hidden = workbook.create_sheet("Sueldos")
    hidden.append(["Director", 50000])
    hidden.sheet_state = "hidden"

    assert passages("tarifas.xlsx", saved(workbook)) == [
        "Tarifas > Curso 2026\n"
        "Ciclo: Cocina; Precio: 1250,50 €; Descuento: 15 %; Inicio: 14/09/2026\n"
        "Ciclo: Diseño; Precio: 980 €; Inicio: 14/09/2026"
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (312.5, '#,##0 "€"', "313 €"),
        (2.675, "0.00", "2,68"),
        (1.5, "# ?/?", "1,5"),
        (0.125, "0%", "13 %"),
        (10, "0\\%", "10 %"),
        (1000 / 3, "#,###.##\\ €", "333,33 €"),
    ],
)
def test_a_number_is_the_one_that_excel_shows(value: float, number_format: str, shown: str) -> None:
    workbook = openpyxl.Workbook()
    workbook.active.cell(1, 1, value).number_format = number_format

    assert passages("a.xlsx", saved(workbook)) == [shown]


def test_an_unnamed_sheet_does_not_take_the_name_of_the_one_before() -> None:
    workbook = openpyxl.Workbook()
    workbook.active.title = "Madrid"
    workbook.active.append(["Cocina", 1200])
    workbook.create_sheet("Hoja2").append(["Cocina", 900])

    assert passages("a.xlsx", saved(workbook)) == ["Madrid\nCocina | 1200", "Cocina | 900"]


def test_what_is_struck_out_is_not_read() -> None:
    document, workbook = docx.Document(), openpyxl.Workbook()
    paragraph = document.add_paragraph("Cocina ")
    paragraph.add_run("950 €").font.strike = True
    paragraph.add_run(" 900 €")
    workbook.active.append(["Cocina 950 €"])
    workbook.active.append(["Cocina 900 €"])
    workbook.active["A1"].font = openpyxl.styles.Font(strike=True)
    files = {
        "a.docx": saved(document),
        "a.xlsx": saved(workbook),
        "a.html": "Cocina <del>950 €</del> 900 €".encode(),
        "a.md": "Cocina ~~950 €~~ 900 €".encode(),
    }

    assert [passages(name, data) for name, data in files.items()] == [["Cocina 900 €"]] * 4


def test_hidden_text_in_word_is_not_read() -> None:
    document = docx.Document()
    internal = document.styles.add_style("Interno", WD_STYLE_TYPE.PARAGRAPH)
    internal.font.hidden = True
    document.styles.add_style("Nota", WD_STYLE_TYPE.PARAGRAPH).base_style = internal
    document.styles.add_style("Oculto", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = document.add_paragraph("Cocina")
    paragraph.add_run(" (mínimo 700 €)").font.hidden = True
    paragraph.add_run(" negociable", "Oculto")
    paragraph.add_run(" 900 €")
    document.add_paragraph("No lo diga. ", "Nota").add_run("Hay becas.").font.hidden = False
    table = document.add_table(0, 3)
    for row in [*FEES[:2], ["Arte", "Noche", "5 €"], FEES[2]]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.paragraphs[0].add_run(text).font.hidden = row not in FEES

    text = "\n".join(passages("a.docx", saved(document)))

    assert text == f"Cocina 900 €\nHay becas.\n{FEE_LINES}"


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    "hiding",
    [
        "hidden",
        'style="display:none"',
        'style="color: red; DISPLAY : None !important"',
        'style="visibility: hidden"',
    ],
)
def test_hidden_text_in_a_page_is_not_read(name: str, hiding: str) -> None:
    page = f'<p style="display:block">Cocina <span {hiding}><b>700 €</b></span> 900 €</p>'

    assert passages(name, page.encode()) == ["Cocina 900 €"]


def test_a_page_that_is_hidden_while_it_loads_is_read() -> None:
    assert passages("a.html", b'<body style="display:none">Hay becas.</body>') == ["Hay becas."]


def test_a_notes_mark_does_not_join_the_price_before_it() -> None:
    page = "<p>Cocina: 900<sup>1</sup>, en el 1<sup>er</sup> curso.</p>"

    assert passages("a.html", page.encode()) == ["Cocina: 900 (1), en el 1er curso."]


def test_a_price_in_capitals_is_no_heading_for_what_follows() -> None:
    text = "PRECIOS\n\nCOCINA: 900 €\n\nARTE: 800 €\n\nSe paga en julio."

    assert passages("a.txt", text.encode()) == [text.replace("\n\n", "\n")]


def test_a_word_document_keeps_its_headings_and_tables() -> None:
    document = docx.Document()
    document.add_heading("Guía", level=0)
    document.add_heading("Precios", level=1)
    table = document.add_table(rows=3, cols=3)
    for row, values in zip(table.rows, FEES, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    document.add_paragraph().add_run("Becas").bold = True
    document.add_paragraph("Se piden en mayo.")

    assert passages("guia.docx", saved(document)) == [
        f"Guía > Precios\n{FEE_LINES}",
        "Guía > Precios > Becas\nSe piden en mayo.",
    ]


def test_a_web_page_loses_its_menus_and_scripts() -> None:
    page = """<html><head><title>Inicio</title><script>var a;</script></head><body>
        <nav>Portada</nav><h1>Becas</h1><!-- borrador --><p>Trae <b>dos</b>
        papeles:</p><ul><li>DNI<li>Título</ul><p hidden>Antiguo</p></body></html>"""

    assert passages("becas.html", page.encode("cp1252")) == [
        "Becas\nTrae dos papeles:\nDNI\nTítulo"
    ]


def test_a_merged_html_cell_belongs_to_every_row_that_it_covers() -> None:
    page = """<table><tr><th>Curso<th>Turno<th>Precio
        <tr><td rowspan=2>Cocina<td>Mañana<td>900 €<tr><td>Tarde<td>800 €</table>"""

    assert "Curso: Cocina; Turno: Tarde; Precio: 800 €" in passages("a.html", page.encode())[0]


def test_a_markdown_table_keeps_its_header_and_loses_its_marks() -> None:
    header, *rows = ("| " + " | ".join(row) + " |" for row in FEES)
    text = "\n".join(["#\xa0**Precios**", "", header, "|---|---|---|", *rows])

    assert passages("precios.md", text.encode()) == [f"Precios\n{FEE_LINES}"]


def test_plain_text_is_unwrapped_and_cleaned() -> None:
    text = "HORARIO\r\n\r\nLa o\ufb01cina abre\r\nde 9 a 14.\0\r\n1.º de Enfermeri\u0301a"

    assert passages("a.txt", text.encode()) == [
        "HORARIO\nLa oficina abre de 9 a 14.\n1.º de Enfermería"
    ]


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.doc", OLE, Problem.OLD_FORMAT),
        ("renamed.docx", OLE, Problem.OLD_FORMAT),
        ("a.xlsx", OLE + "EncryptedPackage".encode("utf-16-le"), Problem.PASSWORD),
        ("a.png", b"\x89PNG", Problem.PICTURE),
        ("a.odt", b"PK", Problem.UNSUPPORTED),
        ("a.docx", saved(docx.Document())[:2000], Problem.DAMAGED),
        ("a.xlsx", saved(docx.Document()), Problem.DAMAGED),
        ("a.pdf", b"not a PDF", Problem.DAMAGED),
        ("a.txt", bytes(range(256)), Problem.DAMAGED),
        ("a.csv", saved(openpyxl.Workbook()), Problem.DAMAGED),
        ("a.docx", saved(docx.Document()), Problem.EMPTY),
        ("a.xlsx", saved(openpyxl.Workbook()), Problem.EMPTY),
        ("a.csv", b";;\r\n;;\r\n", Problem.EMPTY),
        ("a.html", b"<script>start()</script>", Problem.EMPTY),
        ("a.txt", b"\xef\xbb\xbf \n\0", Problem.EMPTY),
        ("a.txt", b"a" * (MAX_TEXT_CHARS + 1), Problem.TOO_LONG),
        ("a.html", b"<p>Una frase.</p>" * (MAX_TEXT_CHARS // 8), Problem.TOO_LONG),
        ("a.csv", b"a;" * 3000 + b"\na;b" * 3000, Problem.TOO_LONG),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_a_file_that_cannot_be_used_says_why(name: str, data: bytes, expected: Problem) -> None:
    assert problem(name, data) == expected


@pytest.mark.parametrize(
    ("name", "part", "piece", "count", "expected"),
    [
        ("a.docx", "word/document.xml", b"\0", MAX_UNPACKED_BYTES, Problem.TOO_LARGE_UNPACKED),
        ("a.docx", "word/document.xml", b"<w:t>ab cd</w:t>", MAX_TEXT_CHARS // 5, Problem.TOO_LONG),
        ("a.xlsx", "xl/worksheets/sheet1.xml", b"<c></c>", MAX_TABLE_CELLS, Problem.TOO_LONG),
    ],
    ids=["unpacked", "characters", "cells"],
)
def test_a_small_file_that_holds_too_much_is_refused_before_it_is_parsed(
    name: str, part: str, piece: bytes, count: int, expected: Problem
) -> None:
    file = io.BytesIO()  # A parser would call it damaged.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr(part, piece * (count + 1))

    assert problem(name, file.getvalue()) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.md", "Plano.\n\n![](data:image/png;base64,{})"), ("a.html", "Plano.<script>{}</script>")],
)
def test_pictures_and_scripts_do_not_count_as_text(name: str, text: str) -> None:
    assert passages(name, text.format("A" * (MAX_TEXT_CHARS + 1)).encode()) == ["Plano."]


@pytest.mark.parametrize("suffix", ACCEPTED_SUFFIXES)
def test_every_accepted_type_has_a_reader(suffix: str) -> None:
    assert problem(f"a{suffix.upper()}", OLE) != Problem.UNSUPPORTED


def public_documents() -> list[object]:
    manifest = PUBLIC_DOCUMENTS / "manifest.jsonl"
    if not manifest.exists():
        return [pytest.param({}, marks=pytest.mark.skip(reason="The public documents are absent"))]
    entries = map(json.loads, manifest.read_text(encoding="utf-8").splitlines())
    return [pytest.param(entry, id=entry["file"]) for entry in entries]


@pytest.mark.parametrize("entry", public_documents())
def test_a_public_document_reads_as_its_manifest_says(entry: dict) -> None:
    name, data = entry["file"], (PUBLIC_DOCUMENTS / entry["file"]).read_bytes()
    if entry["expect"] != "text":
        expected = {"no_text_layer": Problem.SCAN, "password": Problem.PASSWORD}
        assert problem(name, data) == expected[entry["expect"]]
        return

    text = "\n".join(" ".join(passage.split()) for passage in passages(name, data))

    assert [phrase for phrase in entry["must_contain"] if phrase not in text] == []
    assert [phrase for phrase in entry.get("must_not_contain", []) if phrase in text] == []
