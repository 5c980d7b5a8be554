"""How the model's context is shared out."""

from dataclasses import dataclass

from agents.engines.interface import TokenCounter
from base.language.text import start_and_end

_MOST_CHARACTERS_PER_TOKEN = 8


@dataclass(frozen=True)
class Budget:
    """In tokens. The shares are given for a context of 4,096, and scale with it."""

    context: int
    wanted_answer: int = 300

    @property
    def answer(self) -> int:
        return min(self.wanted_answer, self.context // 6)

    @property
    def prompt(self) -> int:
        return self.context - self.answer

    @property
    def system(self) -> int:
        # A small context takes its cuts from the call, not from the agent's instructions.
        return max(600, self._share(600))

    @property
    def facts(self) -> int:
        return self._share(350)

    @property
    def history(self) -> int:
        return self._share(1400) - (self.system - self._share(600))

    @property
    def passages(self) -> int:
        return self._share(900)

    # The 546 spare tokens hold these, and the template's own.

    @property
    def message(self) -> int:
        """For any one stretch of speech."""
        return self._share(280)

    @property
    def call_details(self) -> int:
        return self._share(90)

    @property
    def memory(self) -> int:
        return self._share(120)

    def _share(self, tokens: int) -> int:
        return self.context * tokens // 4096


def clip(text: str, most_tokens: int, tokens: TokenCounter) -> str:
    """`text` if it fits, else as much of its start and its end as does."""
    keep = min(len(text), most_tokens * _MOST_CHARACTERS_PER_TOKEN)
    while keep > 1:
        clipped = start_and_end(text, keep)
        count = tokens.count_text(clipped)
        if count <= most_tokens:
            return clipped
        keep = min(keep - 1, int(keep * most_tokens / count * 0.95))
    return text[:keep]
