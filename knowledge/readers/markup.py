"""HTML, and the formats that are read by way of it."""

import re
import warnings

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PreformattedString
from markdown_it import MarkdownIt

from knowledge.blocks import BOLD_LINE_LEVEL, Block, Heading, Paragraph, Table, could_be_heading
from knowledge.readers.plain import decoded, within_limit

_NOT_CONTENT = (
    "title, script, style, noscript, template, svg, iframe, nav, select, del, s, strike, "
    "[role=navigation], [role=search], [hidden]:not([hidden=until-found])"
)
_NOT_DISPLAYED = re.compile(r"(?i)(?:^|;)\s*display\s*:\s*none\b")
_INVISIBLE = re.compile(r"(?i)(?:^|;)\s*visibility\s*:\s*(?:hidden|collapse)\b")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LINES = frozenset({"br", "dd", "dt", "li", "tr"})
_PARAGRAPHS = frozenset(
    {"address", "article", "aside", "blockquote", "caption", "details", "div", "dl", "fieldset"}
    | {"figcaption", "figure", "footer", "header", "hr", "main", "ol", "p", "pre", "section"}
    | {"summary", "table", "td", "th", "ul"}
)
_MAX_SPAN = 200
# Good enough to measure the text with, and many times quicker than the parser.
_MARKUP = re.compile(r"(?is)<(script|style|svg)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|<[^>]*>?|&#?\w+")
_EMBEDDED_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n\w+:.*?\n---[ \t]*\n", re.DOTALL)


def read_html(data: bytes) -> list[Block]:
    html = decoded(data)
    within_limit(_MARKUP.sub("", html))
    return html_blocks(html)


def read_markdown(data: bytes) -> list[Block]:
    text = within_limit(
        _EMBEDDED_PICTURE.sub("data:image/png;", _FRONT_MATTER.sub("", decoded(data)))
    )
    return html_blocks(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def html_blocks(html: str) -> list[Block]:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "lxml")
    for element in page.select(_NOT_CONTENT):
        element.extract()
    # A page that hides its whole body only does so until it has loaded.
    for element in (page.body or page).find_all(style=True):
        if _NOT_DISPLAYED.search(style := str(element["style"])):
            element.extract()
        elif _INVISIBLE.search(style):
            element.clear()  # Such a cell keeps its place in the row.
    return _Walk(page).blocks


class _Walk:
    """Gathers inline text until an element ends the paragraph."""

    def __init__(self, root: Tag) -> None:
        self.blocks: list[Block] = []
        self._text: list[str] = []
        self._children(root)
        self._end_paragraph()

    def _children(self, parent: Tag) -> None:
        for child in parent.children:
            if isinstance(child, Tag):
                self._element(child)
            elif isinstance(child, NavigableString) and not isinstance(child, PreformattedString):
                self._text.append(re.sub(r"\s+", " ", child))

    def _element(self, tag: Tag) -> None:
        if tag.name in _HEADINGS:
            self._add(Heading(_inline_text(tag), level=int(tag.name[1])))
        elif tag.name == "p" and _is_bold_title(tag):
            self._add(Heading(_inline_text(tag), BOLD_LINE_LEVEL))
        elif tag.name == "sup" and self._ends_in_digit() and tag.get_text()[:1].isdecimal():
            self._text.append(f" ({_inline_text(tag)})")  # A note's mark is no part of a price.
        elif tag.name == "pre":
            self._add(Paragraph(tag.get_text()))
        elif tag.name == "table" and not _only_lays_out_the_page(tag):
            self._add(Table(_table_rows(tag)))
        elif tag.name in _LINES or tag.name in ("ul", "ol", "dl"):
            # A list stays with the sentence that leads into it.
            self._continue_lead_in()
            self._text.append("\n")
            self._children(tag)
            self._text.append("\n")
        elif tag.name in _PARAGRAPHS:
            self._end_paragraph()
            self._children(tag)
            self._end_paragraph()
        else:
            self._children(tag)

    def _ends_in_digit(self) -> bool:
        return bool(self._text) and self._text[-1][-1:].isdecimal()

    def _continue_lead_in(self) -> None:
        last = self.blocks[-1] if self.blocks else None
        if isinstance(last, Paragraph) and last.text.endswith(":"):
            self.blocks.pop()
            self._text.insert(0, f"{last.text}\n")

    def _add(self, block: Block) -> None:
        self._end_paragraph()
        self.blocks.append(block)

    def _end_paragraph(self) -> None:
        if text := "".join(self._text).strip():
            self.blocks.append(Paragraph(text))
        self._text.clear()


def _inline_text(tag: Tag) -> str:
    words: list[str] = []
    for block in _Walk(tag).blocks:
        if isinstance(block, Table):
            words += (cell for row in block.rows for cell in row)
        else:
            words.append(block.text)
    return " ".join(" ".join(words).split())


def _is_bold_title(paragraph: Tag) -> bool:
    """Many people make a heading by pressing Bold."""
    bold = "".join(part.get_text() for part in paragraph.find_all(["b", "strong"], recursive=False))
    return bold.split() == paragraph.get_text().split() and could_be_heading(bold.strip())


def _only_lays_out_the_page(table: Tag) -> bool:
    if table.get("role") == "presentation" or table.find("tr") is None:
        return True
    return table.find(["table", *_HEADINGS[:3]]) is not None


def _table_rows(table: Tag) -> list[list[str]]:
    rows = table.find_all("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in row.find_all(["td", "th"], recursive=False):
            while left in grid[top]:
                left += 1
            columns = range(left, left + _span(cell, "colspan"))
            text = _inline_text(cell)
            for covered in grid[top : top + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(columns, text))
    captions = [[_inline_text(caption)] for caption in table.find_all("caption")]
    return captions + [
        [cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in grid
    ]


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute, "")).strip()
    return min(max(int(value), 1), _MAX_SPAN) if value.isdecimal() else 1
