"""Find where a prompt can be cut so that its pieces, encoded apart, give the same tokens."""

import re
from typing import Any

_NOWHERE = re.compile(r"(?!)")


class Segmenter:
    """Cuts just before the added tokens that a chat template writes.

    A tokenizer takes those out first and encodes each stretch between them alone. Each piece keeps
    the token that opens it, since some tokenizers treat the very start of a text differently.
    """

    def __init__(self, tokenizer: Any, sample_prompt: str) -> None:
        markers = _safe_markers(tokenizer, sample_prompt)
        self._marker = re.compile("|".join(map(re.escape, markers))) if markers else _NOWHERE

    def split(self, prompt: str) -> list[str]:
        starts = [0, *(marker.start() for marker in self._marker.finditer(prompt))]
        ends = [*starts[1:], len(prompt)]
        return [prompt[start:end] for start, end in zip(starts, ends, strict=True) if start < end]


def _safe_markers(tokenizer: Any, sample_prompt: str) -> list[str]:
    if not getattr(tokenizer, "is_fast", False) or tokenizer.split_special_tokens:
        return []
    # The others are looked for later, inside each stretch.
    added = [
        token
        for token in tokenizer.backend_tokenizer.get_added_tokens_decoder().values()
        if not token.normalized
    ]
    # A match that could begin before the cut, or that depends on what is there, rules it out.
    unsafe_starts = {character for token in added for character in token.content[1:]}
    unsafe_starts |= {token.content[0] for token in added if token.lstrip or token.single_word}
    return [
        token.content
        for token in added
        if token.content in sample_prompt
        and token.content[0] not in unsafe_starts
        and not re.match(r"[\w\s]", token.content)
    ]
