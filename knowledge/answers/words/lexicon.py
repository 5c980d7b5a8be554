"""One language's words, by what they do in a question. Each is listed in a TOML file."""

import re
import tomllib
from functools import cache
from pathlib import Path

LANGUAGES = ("es", "en")

_SHORTEST_STEM = 3


class Lexicon:
    def __init__(self, language: str) -> None:
        path = Path(__file__).with_name(f"{language}.toml")
        listed = tomllib.loads(path.read_text(encoding="utf-8"))
        self.asking = _any_of(listed["asking"])
        self.padding = _any_of(listed["padding"])
        self.opening = _any_of(listed["opening"])
        self.lettered = _any_of(listed["lettered"])
        self.origin = frozenset(listed["origin"].split())
        self.destination = frozenset(listed["destination"].split())
        self.idle = frozenset(listed["idle"].split())
        self._phrase_terms = list(listed["phrases"])
        self._phrases = _any_of([f"({'|'.join(said)})" for said in listed["phrases"].values()])
        self._sounds = [(re.compile(written), sound) for written, sound in listed["sounds"]]
        self._plural, self._ending = re.compile(listed["plural"]), re.compile(listed["ending"])
        words = [(word, term) for term, said in listed["words"].items() for word in said.split()]
        self._by_form: dict[str, str] = {
            self._form(word): term for word, term in words if "*" not in word
        }
        self._by_stem: dict[str, str] = {
            self._stem(word[:-1]): term for word, term in words if "*" in word
        }

    def with_phrases_as_terms(self, text: str) -> str:
        return self._phrases.sub(lambda said: self._phrase_terms[(said.lastindex or 1) - 1], text)

    def term(self, word: str) -> str:
        """In capitals if the word is listed, and otherwise its stem."""
        stem = self._stem(word)
        return self._by_form.get(self._form(word)) or self._by_stem.get(stem, stem)

    def _form(self, word: str) -> str:
        return self._sound(_without(self._plural, word))

    def _stem(self, word: str) -> str:
        return self._sound(_without(self._ending, _without(self._plural, word)))

    def _sound(self, word: str) -> str:
        """A recogniser confuses the letters that sound alike."""
        for written, sound in self._sounds:
            word = written.sub(sound, word)
        return word


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language if language in LANGUAGES else LANGUAGES[0])


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![^ ,])(?:{'|'.join(patterns)})(?![^ ,])")


def _without(ending: re.Pattern[str], word: str) -> str:
    found = ending.search(word, _SHORTEST_STEM)
    return word[: found.start()] if found else word
