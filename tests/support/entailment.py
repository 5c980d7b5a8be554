"""Stand-ins for the entailment model."""

from tickets.verification.entailment import Judgement


class Agreeable:
    """Finds everything entailed, and remembers what it was asked."""

    def __init__(self):
        self.pairs = []

    def judge(self, pairs):
        self.pairs += pairs
        return [Judgement(1, 0)] * len(pairs)


class Doubting(Agreeable):
    """Finds everything entailed but the claims that hold a word."""

    def __init__(self, word):
        super().__init__()
        self.word = word

    def judge(self, pairs):
        super().judge(pairs)
        return [Judgement(0, 1) if self.word in claim else Judgement(1, 0) for _, claim in pairs]
