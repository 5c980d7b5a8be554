"""Make text from outside safe to store and to compare."""

import re
import unicodedata

# PostgreSQL refuses NUL, and no database can encode half of a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_WORD = re.compile(r"\w+(?:(?<=\d)[.,:/-](?=\d)\w+)*|[€$%@+]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def start_and_end(text: str, characters: int) -> str:
    """`text` if it is short enough, else the two ends, where a speaker puts what matters."""
    half = max(1, characters // 2)
    return text if len(text) <= characters else f"{text[:half]} … {text[-half:]}"


def bare_words(text: str) -> str:
    """Without case and punctuation, which a recogniser adds late. "1,50" is still not "150"."""
    return " ".join(_WORD.findall(text.casefold()))


def folded(text: str) -> str:
    """Lower case and without accents, which speech recognisers get wrong."""
    decomposed = unicodedata.normalize("NFD", text.casefold())
    return "".join(character for character in decomposed if not unicodedata.combining(character))
