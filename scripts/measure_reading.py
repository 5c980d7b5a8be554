"""Print what reading costs for a usual document of each format, and for one ten times its size.

It needs Linux and the test dependencies. The documents are generated, and mean nothing.
"""

import ctypes
import os
import random
import re
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import django
import docx
import openpyxl
from reportlab import platypus  # type: ignore[import-untyped]
from reportlab.lib.styles import getSampleStyleSheet  # type: ignore[import-untyped]

SUFFIXES = [".pdf", ".docx", ".html", ".md", ".txt", ".xlsx", ".csv"]
USUAL_PAGES, USUAL_ROWS, RUNS = 10, 500, 3
VOCABULARY = (
    "curso matrícula plazo alumno centro precio taller beca horario prácticas empresa título "
    "secretaría mañana tarde de la el en para con se los una"
)


@dataclass(frozen=True)
class Section:
    heading: str
    paragraphs: list[str]
    table: list[list[str]]


def paragraph() -> str:
    sentences = (" ".join(random.choices(VOCABULARY.split(), k=14)) for _ in range(4))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


def table(rows: int) -> list[list[str]]:
    def row(number: int) -> list[str]:
        course = f"Taller {number} de {random.choice(VOCABULARY.split())}"
        shift = random.choice(["Mañana", "Tarde"])
        return [course, shift, f"Aula {number % 40}", str(number % 30), str(900 + number)]

    return [["Curso", "Turno", "Aula", "Plazas", "Precio"], *map(row, range(rows))]


def write_pdf(path: Path, sections: list[Section]) -> None:
    styles, story = getSampleStyleSheet(), []
    for section in sections:
        story += [
            platypus.Paragraph(section.heading, styles["Heading1"]),
            *(platypus.Paragraph(text, styles["BodyText"]) for text in section.paragraphs),
            platypus.Table(section.table, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]),
            platypus.PageBreak(),
        ]
    platypus.SimpleDocTemplate(str(path)).build(story)


def write_word(path: Path, sections: list[Section]) -> None:
    document = docx.Document()
    for section in sections:
        document.add_heading(section.heading, 1)
        for text in section.paragraphs:
            document.add_paragraph(text)
        grid = document.add_table(len(section.table), len(section.table[0]))
        for row, values in zip(grid.rows, section.table, strict=True):
            for cell, value in zip(row.cells, values, strict=True):
                cell.text = value
    document.save(str(path))


def as_html(section: Section) -> str:
    rows = "".join("<tr><td>" + "<td>".join(row) for row in section.table)
    return f"<h1>{section.heading}</h1><p>{'<p>'.join(section.paragraphs)}<table>{rows}</table>"


def as_markdown(section: Section) -> str:
    header, *body = section.table
    rows = "\n".join(f"|{'|'.join(row)}|" for row in [header, ["-"] * len(header), *body])
    return "\n\n".join([f"# {section.heading}", *section.paragraphs, rows])


def as_text(section: Section) -> str:
    rows = "\n".join("\t".join(row) for row in section.table)
    return "\n\n".join([section.heading.upper(), *section.paragraphs, rows])


def write_documents(folder: Path, times: int) -> None:
    path = folder / str(times)
    sections = [
        Section(f"Apartado {number}", [paragraph() for _ in range(5)], table(6))
        for number in range(USUAL_PAGES * times)
    ]
    write_pdf(path.with_suffix(".pdf"), sections)
    write_word(path.with_suffix(".docx"), sections)
    for suffix, written in {".html": as_html, ".md": as_markdown, ".txt": as_text}.items():
        path.with_suffix(suffix).write_text("\n\n".join(map(written, sections)), encoding="utf-8")
    rows, book = table(USUAL_ROWS * times), openpyxl.Workbook()
    path.with_suffix(".csv").write_text("\n".join(map(";".join, rows)), encoding="utf-8")
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(path.with_suffix(".xlsx"))


def cpu_seconds(pid: int) -> float:
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)


def peak_mb(pid: int) -> int:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) // 1024


def measure(folder: Path, suffix: str) -> str:
    from knowledge import capped_reading
    from knowledge.chunking import cut_passages
    from knowledge.embedding import current_embedder
    from knowledge.personal_data import find_personal_data

    def read(times: int) -> None:
        path = folder / f"{times}{suffix}"
        blocks, _ = capped_reading.read_file(str(path), lambda stage, done, total: None)
        find_personal_data(blocks)
        list(cut_passages(blocks, embedder.reads_whole))

    def timed(times: int) -> float:
        start = cpu_seconds(reader) + time.process_time()
        read(times)
        return cpu_seconds(reader) + time.process_time() - start

    embedder = current_embedder()
    # A fresh reading process for each format, so that its peak is that format's own.
    capped_reading._stop_idle_children()
    read(1)
    reader = capped_reading._idle[0].process.pid
    runs = [(timed(1), timed(10)) for _ in range(RUNS)]  # In turns, so that any drift hits both.
    usual, large = (median(seconds) for seconds in zip(*runs, strict=True))
    return f"{suffix:6}{usual:8.2f}{large:11.2f}{large / usual:7.1f}{peak_mb(reader):9}"


def main() -> None:
    random.seed(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for times in (1, 10):
            write_documents(folder, times)
        os.environ["CENTRALITA_DATA"] = str(folder / "data")
        os.environ["DJANGO_SETTINGS_MODULE"] = "centralita.settings"
        os.environ.pop("DATABASE_URL", None)  # It must not touch a real database.
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        print("Format Seconds  Ten times  Ratio  Peak MB")
        for suffix in SUFFIXES:
            print(measure(folder, suffix), flush=True)
    print(f"The parent peaked at {peak_mb(os.getpid())} MB.")


if __name__ == "__main__":
    main()
