"""Take hidden text out of a Word file, since mammoth reads it like any other."""

import io
import re
import zipfile
from typing import Any

from lxml import etree  # type: ignore[import-untyped]

_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_STYLES_PART = re.compile(r"word/styles\d*\.xml")
# They show nothing, and a field may begin in a hidden run and end in a visible one.
_KEPT = frozenset({"rPr", "fldChar", "instrText"})


def without_hidden_text(package: zipfile.ZipFile) -> bytes | None:
    """A copy of the file, or None if it hides nothing."""
    names = package.namelist()
    texts, sheets = ([*filter(part.fullmatch, names)] for part in (_TEXT_PART, _STYLES_PART))
    if not any(b"vanish" in package.read(name) for name in [*texts, *sheets]):
        return None
    styles = {
        _attribute(style, "styleId"): style
        for name in sheets
        for style in _parsed(package.read(name)).iterfind("{*}style")
    }
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as visible:
        for name in dict.fromkeys(names):
            part = package.read(name)
            visible.writestr(name, _visible(part, styles) if name in texts else part)
    return copy.getvalue()


def _visible(part: bytes, styles: dict[str, Any]) -> bytes:
    root = _parsed(part)
    rows = [row for row in root.iter("{*}tr") if _has_text(row)]
    for run in [run for run in root.iter("{*}r") if _is_hidden(run, styles)]:
        run[:] = [child for child in run if etree.QName(child).localname in _KEPT]
    for row in rows:
        if not _has_text(row):  # Left empty, it could be taken for the end of its table.
            row.getparent().remove(row)
    return bytes(etree.tostring(root, encoding="utf-8"))


def _is_hidden(run: Any, styles: dict[str, Any]) -> bool:
    """The run's own formatting decides, then its style, then its paragraph's."""
    paragraph = next(run.iterancestors("{*}p"), run)
    formats = [run]
    for named in (run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")):
        while (style := styles.get(_attribute(named, "val"))) is not None and style not in formats:
            formats.append(style)
            named = style.find("{*}basedOn")
    for each in formats:
        if (vanish := each.find("{*}rPr/{*}vanish")) is not None:
            return _attribute(vanish, "val") not in ("0", "false", "off")
    return False


def _has_text(element: Any) -> bool:
    return element.find(".//{*}t") is not None


def _attribute(element: Any, name: str) -> str:
    """Strict files have another namespace than the usual ones."""
    if element is None:
        return ""
    return str(element.get(etree.QName(etree.QName(element).namespace, name), ""))


def _parsed(part: bytes) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(part, parser)
