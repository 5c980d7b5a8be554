"""Tell from its last word that a phrase is not over."""

import re

from base.language.text import bare_words

_NEVER_LAST = {
    "es": re.compile(
        r"al?|con|cuánt[ao]s?|cuál|del?|desde|[eouy]|el|en|han|hasta|he|l[aeo]s?|me|mis?|nos"
        r"|para|pero|por|porque|que|se|sobre|sus?|un|unas?|unos"
    ),
    "en": re.compile(r"an?|and|because|but|how|i|if|my|of|or|our|the|their|very|your"),
}


def ends_mid_phrase(text: str, language: str) -> bool:
    last_word = bare_words(text[-40:]).rpartition(" ")[2]
    return _NEVER_LAST[language].fullmatch(last_word) is not None
