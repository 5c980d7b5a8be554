"""Keep the keys and values of recent prompts, so that a shared start is computed once."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch

# The keys and then the values of each layer, each shaped (batch, heads, tokens, width).
States = list[torch.Tensor]

_BLOCK_TOKENS = 64


@dataclass(eq=False)
class _Block:
    tokens: Sequence[int]
    salt: str
    states: States
    siblings: list["_Block"]  # The list that holds this block.
    children: list["_Block"] = field(default_factory=list)

    @property
    def size_bytes(self) -> int:
        return sum(state.nbytes for state in self.states)


class PrefixCache:
    """A tree of blocks, so that a system text is stored once however many calls share it.

    The least recently used blocks go first, from the end of a prompt towards its start. Only one
    thread may use it.
    """

    def __init__(self, capacity_bytes: int) -> None:
        self.size_bytes = 0
        self._capacity_bytes = capacity_bytes
        self._roots: list[_Block] = []
        self._oldest_first: OrderedDict[_Block, None] = OrderedDict()

    def find(self, tokens: Sequence[int], salt: str = "") -> tuple[int, States]:
        """The length and the states of the longest stored prefix of `tokens` with this salt."""
        path: list[_Block] = []
        found, candidates = 0, self._roots
        while candidates:
            block, shared = _closest(candidates, tokens[found : found + _BLOCK_TOKENS], salt)
            if block is None or not shared:
                break
            path.append(block)
            found += shared
            candidates = block.children if shared == _BLOCK_TOKENS else []
        self._touch(path)
        pieces = zip(*(block.states for block in path), strict=True)
        return found, [torch.cat(piece, dim=-2)[..., :found, :] for piece in pieces]

    def store(self, tokens: Sequence[int], states: States, salt: str = "") -> None:
        path, siblings = [], self._roots
        for start in range(0, len(tokens), _BLOCK_TOKENS):
            piece = tokens[start : start + _BLOCK_TOKENS]
            block, shared = _closest(siblings, piece, salt)
            if block is None or shared < len(piece):
                if block is not None and shared == len(block.tokens):
                    self._drop(block)  # A shorter version of the new one.
                copies = [state[..., start : start + len(piece), :].clone() for state in states]
                block = _Block(piece, salt, copies, siblings)
                siblings.append(block)
                self.size_bytes += block.size_bytes
            path.append(block)
            siblings = block.children
        self._touch(path)
        while self.size_bytes > self._capacity_bytes:
            self._drop(next(iter(self._oldest_first)))

    def _touch(self, path: list[_Block]) -> None:
        # A parent is always newer than its children, so the oldest block is always a leaf.
        for block in reversed(path):
            self._oldest_first[block] = None
            self._oldest_first.move_to_end(block)

    def _drop(self, leaf: _Block) -> None:
        leaf.siblings.remove(leaf)
        del self._oldest_first[leaf]
        self.size_bytes -= leaf.size_bytes


def _closest(blocks: list[_Block], tokens: Sequence[int], salt: str) -> tuple[_Block | None, int]:
    matches = (
        (block, _shared_length(block.tokens, tokens)) for block in blocks if block.salt == salt
    )
    return max(matches, key=lambda match: match[1], default=(None, 0))


def _shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    for position, (ours, theirs) in enumerate(zip(first, second, strict=False)):
        if ours != theirs:
            return position
    return min(len(first), len(second))
