"""Read a file's bytes into headings, paragraphs and tables."""

from collections.abc import Callable
from pathlib import PurePosixPath

from knowledge.blocks import Block, Table
from knowledge.limits import MAX_TEXT_CHARS
from knowledge.problems import Problem, UnreadableFile
from knowledge.readers.markup import read_html, read_markdown
from knowledge.readers.office import read_docx, read_xlsx
from knowledge.readers.pdf import read_pdf
from knowledge.readers.plain import read_csv, read_text

_READERS: dict[str, Callable[[bytes], list[Block]]] = {
    ".pdf": read_pdf,
    ".docx": read_docx,
    ".xlsx": read_xlsx,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".html": read_html,
    ".htm": read_html,
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_text,
}
ACCEPTED_SUFFIXES = tuple(_READERS)


def problem_with_name(name: str) -> Problem | None:
    if _suffix(name) in _READERS:
        return None
    return Problem.OLD_FORMAT if _suffix(name) in (".doc", ".xls") else Problem.UNSUPPORTED


def read_blocks(name: str, data: bytes) -> list[Block]:
    """Blocks that hold some text, or `UnreadableFile`."""
    if problem := problem_with_name(name):
        raise UnreadableFile(problem)
    try:
        blocks = _READERS[_suffix(name)](data)
    except UnreadableFile:
        raise
    except MemoryError as error:
        raise UnreadableFile(Problem.TOO_LONG) from error
    except Exception as error:  # On a broken file, a parser can raise nearly anything.
        raise UnreadableFile(Problem.DAMAGED) from error

    texts = [text for block in blocks for text in _texts(block)]
    if sum(map(len, texts)) > MAX_TEXT_CHARS:
        raise UnreadableFile(Problem.TOO_LONG)
    if not any(character.isalnum() for text in texts for character in text):
        raise UnreadableFile(Problem.EMPTY)
    return blocks


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _texts(block: Block) -> list[str]:
    if isinstance(block, Table):
        return [cell for row in block.rows for cell in row]
    return [block.text]
