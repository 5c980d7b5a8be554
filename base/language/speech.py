"""Turn written text into text that a voice can read."""

import re

import emoji

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^\s*(?:#{1,6}(?!\d)\s*|[-*+•>]\s+)+", ""),  # heading, bullet, quotation
        (r"^\s*(?:```|~~~)\w*", ""),  # code fence
        (r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1"),  # link
        (r"<\|[^<>]*\|>|</?[a-zA-Z_]+ ?/?>", " "),  # control token, HTML tag
        (r"(?<=\d) ?\* ?(?=\d)", " x "),  # a product, not emphasis
        (r"[*`]+|~~", ""),
        (r"(?<![^\W_])_+|_+(?![^\W_])", ""),  # emphasis, but not inside an email address
        (r"^\s*\||\|\s*$", ""),  # table row
        (r"\s*\|\s*", ", "),
        (r"[\x00-\x08\x0e-\x1f\u200d\ufe0f\ufffd]", ""),
        (r"\s+", " "),
        (r" (?=[.,!?](?: |$))", ""),  # left where an emoji stood
    ]
]


def speakable(text: str) -> str:
    """`text` without Markdown or emoji; empty if no word is left."""
    text = emoji.replace_emoji(text, " ")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip() if any(character.isalnum() for character in text) else ""
