"""Read a file's bytes into headings, paragraphs and tables."""

from collections.abc import Callable
from functools import partial

from knowledge.blocks import Block, Table
from knowledge.file_types import NOTE_SUFFIX, problem_with_name, suffix_of
from knowledge.limits import MAX_TABLE_CELLS, MAX_TEXT_CHARS
from knowledge.problems import Problem, UnreadableFile
from knowledge.readers.markup import read_html, read_markdown
from knowledge.readers.notes import read_note
from knowledge.readers.office import read_docx, read_xlsx
from knowledge.readers.pdf import read_pdf
from knowledge.readers.plain import read_csv, read_text
from knowledge.readers.reading import Reading

# Empty cells cost time too, once a table's rows are made equally long.
_MAX_TABLE_PLACES = 10 * MAX_TABLE_CELLS


def read_blocks(name: str, data: bytes, reading: Reading | None = None) -> list[Block]:
    """Blocks that hold some text, or `UnreadableFile`. `capped_reading` runs this under caps."""
    reader = _readers(reading or Reading()).get(suffix_of(name))
    if reader is None:
        raise UnreadableFile(problem_with_name(name) or Problem.UNSUPPORTED)
    try:
        blocks = reader(data)
    except UnreadableFile:
        raise
    except Exception as error:  # On a broken file, a parser can raise nearly anything.
        problem = Problem.TOO_HEAVY if _lacked_memory(error) else Problem.DAMAGED
        raise UnreadableFile(problem) from error

    texts = [text for block in blocks for text in _texts(block)]
    places = sum(_places(block) for block in blocks if isinstance(block, Table))
    if sum(map(len, texts)) > MAX_TEXT_CHARS or places > _MAX_TABLE_PLACES:
        raise UnreadableFile(Problem.TOO_LONG)
    if not any(character.isalnum() for text in texts for character in text):
        raise UnreadableFile(Problem.EMPTY)
    return blocks


def _readers(reading: Reading) -> dict[str, Callable[[bytes], list[Block]]]:
    return {
        ".pdf": partial(read_pdf, reading=reading),
        ".docx": partial(read_docx, reading=reading),
        ".xlsx": read_xlsx,
        ".csv": read_csv,
        ".tsv": read_csv,
        ".html": read_html,
        ".htm": read_html,
        ".md": read_markdown,
        ".markdown": read_markdown,
        ".txt": read_text,
        NOTE_SUFFIX: read_note,
    }


def _lacked_memory(error: BaseException | None) -> bool:
    """Some parsers wrap every error in one of their own."""
    while error is not None and not isinstance(error, MemoryError):
        error = error.__cause__ or error.__context__
    return error is not None


def _texts(block: Block) -> list[str]:
    if isinstance(block, Table):
        return [cell for row in block.rows for cell in row if cell]
    return [block.text]


def _places(table: Table) -> int:
    columns = {column for row in table.rows for column, cell in enumerate(row) if cell}
    return len(table.rows) * len(columns)
