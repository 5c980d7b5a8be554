"""Tell from its last word that a phrase is not over."""

from base.language.text import bare_words

_NEVER_LAST = {
    "es": frozenset(
        ["a", "al", "con", "cuánta", "cuántas", "cuánto", "cuántos", "cuál", "de", "del", "desde", "e", "el", "en", "han", "hasta", "he", "la", "las", "le", "les", "lo", "los", "me", "mi", "mis", "nos", "o", "para", "pero", "por", "porque", "que", "se", "sobre", "su", "sus", "u", "un", "una", "unas", "unos", "y"]
    ),
    "en": frozenset(["a", "an", "and", "because", "but", "how", "i", "if", "my", "of", "or", "our", "the", "their", "very", "your"]),
}  # fmt: skip


def ends_mid_phrase(text: str, language: str) -> bool:
    return bare_words(text[-40:]).rpartition(" ")[2] in _NEVER_LAST[language]
