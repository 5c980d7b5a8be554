"""Make text from files and callers safe to store and easy to match."""

import re
import unicodedata

# Controls that are not white space, soft hyphens, invisible marks, lone surrogates, and the
# private characters that symbol fonts use for bullets.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060"
    r"\ud800-\uf8ff\ufeff\ufffe\uffff]"
)
# Only these: NFKC on everything would turn "1.º" into "1.o".
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def clean_line(text: str) -> str:
    """One line of printable, composed characters with single spaces."""
    text = _UNPRINTABLE.sub("", text).translate(_LIGATURES)
    return " ".join(unicodedata.normalize("NFC", text).split())
