"""Remember what was worked out for recent texts, since every turn repeats most of its prompt."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

_CAPACITY_CHARACTERS = 2_000_000  # The prompts of over a hundred calls, in a few megabytes.
_ENTRY_OVERHEAD = 200  # So that many short texts are bounded too.


class TextCache(Generic[T]):
    """The least recently used go first. Safe to call from several threads."""

    def __init__(
        self, compute: Callable[[str], T], capacity_characters: int = _CAPACITY_CHARACTERS
    ) -> None:
        self._compute = compute
        self._room = capacity_characters
        self._oldest_first: OrderedDict[str, T] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, text: str) -> T:
        with self._lock:
            if text in self._oldest_first:
                self._oldest_first.move_to_end(text)
                return self._oldest_first[text]
        result = self._compute(text)
        with self._lock:
            if text not in self._oldest_first:
                self._oldest_first[text] = result
                self._room -= len(text) + _ENTRY_OVERHEAD
            while self._room < 0:
                oldest, _ = self._oldest_first.popitem(last=False)
                self._room += len(oldest) + _ENTRY_OVERHEAD
        return result
