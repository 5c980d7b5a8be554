"""Stand-ins for the entailment model."""


class Agreeable:
    """Finds everything entailed, and remembers what it was asked."""

    def __init__(self):
        self.pairs = []

    def support(self, pairs):
        self.pairs += pairs
        return [1.0] * len(pairs)


class Doubting(Agreeable):
    """Finds everything entailed but the claims that hold a word."""

    def __init__(self, word):
        super().__init__()
        self.word = word

    def support(self, pairs):
        super().support(pairs)
        return [0.01 if self.word in claim else 1.0 for _, claim in pairs]
