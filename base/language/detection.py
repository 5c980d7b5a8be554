"""Tell Spanish from English."""

import re

_COMMON = {
    "es": re.compile(
        r"\b(?:al|con|del?|el|en|es|hola|l[aeo]s?|mi|para|pide|por|que|quier[eo]|se|s[ií]"
        r"|soy|su|una?|y)\b|[ñ¿¡]"
    ),
    "en": re.compile(
        r"\b(?:and|are|for|from|has|hello|i|in|is|it|my|of|on|that|the|to|wants?|was|with|yes|you)\b"
    ),
}
_SAMPLE_CHARACTERS = 4000


def language_of(text: str, default: str = "es") -> str:
    sample = text[:_SAMPLE_CHARACTERS].lower()
    counts = {language: len(words.findall(sample)) for language, words in _COMMON.items()}
    return max(counts, key=lambda language: (counts[language], language == default))
