"""Documents written in the browser: a title on the first line, and then the text as typed."""

from itertools import groupby

from markdown_it import MarkdownIt

from knowledge.blocks import TOP_LEVEL, Block, Heading, Table
from knowledge.readers.markup import html_blocks


def read_note(data: bytes) -> list[Block]:
    title, *lines = data.decode().replace("\xa0", " ").split("\n")
    # The writer may not know Markdown, so only marks that nobody types by accident count.
    markdown = MarkdownIt("zero", {"breaks": True}).enable(["heading", "newline", "table"])
    blocks: list[Block] = [Heading(title, TOP_LEVEL)]
    for has_tabs, group in groupby(lines, lambda line: "\t" in line):
        run = list(group)
        if has_tabs and len(run) > 1:  # Pasted from a spreadsheet.
            blocks.append(Table([line.split("\t") for line in run]))
        else:
            blocks += html_blocks(markdown.render("\n".join(run)))
    return blocks
