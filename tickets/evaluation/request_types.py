"""How often five example phrases a type are enough to tell a request's type."""

import random
from collections import defaultdict
from pathlib import Path
from statistics import mean

from tickets.evaluation.school import read_rows
from tickets.making.phrases import Phrases

_EXAMPLES = 5
_DRAWS = 10


def type_accuracy(phrases: Phrases, folder: Path, language: str = "es") -> dict[str, float]:
    """Over several draws of the examples. Every request that is not an example is a test."""
    requests = defaultdict(list)
    for row in read_rows(folder / "minds14" / f"requests.{language}.jsonl"):
        requests[row["intent"]].append(row["text"])
    shares = []
    for draw in map(random.Random, range(_DRAWS)):
        examples = {intent: draw.sample(texts, _EXAMPLES) for intent, texts in requests.items()}
        shares.append(
            mean(
                phrases.opinion(text, examples).type == intent
                for intent, texts in requests.items()
                for text in texts
                if text not in examples[intent]
            )
        )
    return {"mean": round(mean(shares), 3), "worst": round(min(shares), 3), "draws": _DRAWS}
