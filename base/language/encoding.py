"""Decode text files as offices save them."""

import codecs
import re

# UTF-32 comes first because its little-endian mark starts like UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Windows, Latin-9, and Excel's "MS-DOS" and "Macintosh" CSV. The first wins a tie. General
# detectors are no help here: on a few lines of Spanish they pick Baltic or Asian code pages.
_LEGACY_ENCODINGS = ("cp1252", "iso8859-15", "cp850", "mac_roman")
_LIKELY_SPANISH = re.compile(
    r"(?<=[A-Za-z])[áéíóúüñ]|[áéíóúñ](?=[a-z])|(?<![a-z])[ÁÉÍÓÚÑ](?=[A-Z])|(?<=[A-Z]{2})[ÁÉÍÓÚ]"
    r"|\b[ÁÉÍÓÚ](?=[a-z])|(?<!\w)[¿¡](?=\w)|(?<=[\d.Nn])[ºª]|€(?![a-z])|“[^“”]*”|«[^«»]*»"
    r"|(?<=\s)[\u2013\u2014•]|(?<=[a-z])\u2019(?=[a-z])"
)
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")


def decode_text(data: bytes) -> str:
    """The text with no byte-order mark and no NUL. Never fails; line ends are left as they are."""
    return _decode(data).lstrip("\ufeff").replace("\0", "")


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if unmarked := _unmarked_utf16(data):
        return data.decode(unmarked, errors="replace")

    text = data.decode("utf-8", errors="surrogateescape")
    if not _STRAY_BYTES.search(text):
        return text
    stray = sum(map(len, _STRAY_BYTES.findall(text)))
    if len(data) - len(text) >= stray:  # Mostly UTF-8, with some lines pasted in from Windows.
        return _STRAY_BYTES.sub(_as_windows_text, text)
    readings = (data.decode(encoding, errors="replace") for encoding in _LEGACY_ENCODINGS)
    return max(readings, key=lambda reading: len(_LIKELY_SPANISH.findall(reading)))


def _unmarked_utf16(data: bytes) -> str | None:
    """In UTF-16, every other byte of Latin text is zero."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if abs(even - odd) <= len(data) / 4:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _as_windows_text(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", errors="surrogateescape").decode("cp1252", errors="replace")
