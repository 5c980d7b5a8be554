"""How the model's context is shared out."""

from dataclasses import dataclass

from agents.engines.interface import TokenCounter

_MOST_CHARACTERS_PER_TOKEN = 8


@dataclass(frozen=True)
class Budget:
    """In tokens. The history gets what the other parts leave."""

    context: int
    wanted_answer: int

    @property
    def answer(self) -> int:
        return min(self.wanted_answer, self.context // 6)

    @property
    def prompt(self) -> int:
        return self.context - self.answer

    @property
    def system(self) -> int:
        return self.context // 4

    @property
    def passages(self) -> int:
        return self.context * 900 // 4096

    @property
    def message(self) -> int:
        """For any one stretch of speech, and for the call's details."""
        return self.context // 12


def clip(text: str, most_tokens: int, tokens: TokenCounter) -> str:
    """`text` if it fits, else its start and its end, where a speaker puts what matters."""
    keep = min(len(text), most_tokens * _MOST_CHARACTERS_PER_TOKEN)
    while keep > 1:
        clipped = text if keep == len(text) else f"{text[: keep // 2]} … {text[-(keep // 2) :]}"
        count = tokens.count_text(clipped)
        if count <= most_tokens:
            return clipped
        keep = min(keep - 1, int(keep * most_tokens / count * 0.95))
    return text[:keep]
