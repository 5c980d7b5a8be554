import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from knowledge.blocks import Heading, Paragraph, Table
from knowledge.capped_reading import Caps, read_file
from knowledge.problems import Problem, UnreadableFile
from tests.knowledge.samples import drawn_pdf, saved
from tests.support.waiting import eventually


def ignore(*progress: object) -> None:
    pass


def readers_of(parent: int) -> list[int]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_child = f"\nPPid:\t{parent}\n" in (process / "status").read_text()
            if is_child and b"knowledge.readers.child" in (process / "cmdline").read_bytes():
                found.append(int(process.name))
        except OSError:
            continue
    return found


def is_running(pid: int) -> bool:
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@pytest.fixture
def good(tmp_path: Path) -> str:
    (tmp_path / "a.txt").write_text("TASAS\nSon dos.\n\na\tb\nc\td")
    return str(tmp_path / "a.txt")


@pytest.fixture
def endless(tmp_path: Path) -> str:
    """Reading a pipe that nobody writes to never ends, and uses no processor."""
    os.mkfifo(tmp_path / "endless.txt")
    return str(tmp_path / "endless.txt")


def problem(path: str, caps: Caps) -> Problem:
    with pytest.raises(UnreadableFile) as caught:
        read_file(path, ignore, caps)
    return caught.value.problem


def test_one_light_process_reads_file_after_file(good: str, tmp_path: Path) -> None:
    pdf, steps = tmp_path / "a.pdf", []
    pdf.write_bytes(drawn_pdf(*[lambda canvas: canvas.drawString(60, 700, "Hola.")] * 2))

    blocks, _ = read_file(good, ignore)
    readers = readers_of(os.getpid())
    read_file(str(pdf), lambda *step: steps.append(step))

    assert blocks == [Heading("TASAS", 3), Paragraph("Son dos."), Table([["a", "b"], ["c", "d"]])]
    assert steps == [("reading", 0, 0), ("reading", 0, 2), ("reading", 1, 2)]
    assert readers_of(os.getpid()) == readers != []
    assert all("torch" not in Path(f"/proc/{pid}/maps").read_text() for pid in readers)


@pytest.mark.parametrize("caps", [Caps(step_s=0.05), Caps(total_s=0.05)], ids=["step", "total"])
def test_a_file_that_takes_too_long_is_stopped(endless: str, good: str, caps: Caps) -> None:
    assert problem(endless, caps) == Problem.TOO_SLOW
    assert read_file(good, ignore)[0]


def test_a_file_that_takes_too_much_memory_is_stopped(good: str, tmp_path: Path) -> None:
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "Precios"
    workbook.active.merged_cells.add("A1:XFD1048576")  # The parser makes every cell of it.
    (tmp_path / "a.xlsx").write_bytes(saved(workbook))

    assert problem(str(tmp_path / "a.xlsx"), Caps(megabytes=200)) == Problem.TOO_HEAVY
    assert read_file(good, ignore)[0]


def test_the_reading_stops_when_its_result_is_no_longer_wanted(endless: str) -> None:
    readers = []

    def give_up(*progress: object) -> None:
        readers.extend(readers_of(os.getpid()))
        raise LookupError

    with pytest.raises(LookupError):
        read_file(endless, give_up)

    assert not all(map(is_running, readers))


async def test_the_reading_process_dies_with_its_parent(endless: str) -> None:
    script = f"from knowledge.capped_reading import read_file; read_file({endless!r}, print)"
    command = [sys.executable, "-u", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:  # noqa: ASYNC220
        assert parent.stdout.readline().startswith(b"reading")
        (reader,) = readers_of(parent.pid)
        parent.kill()

    assert await eventually(lambda: not is_running(reader))
