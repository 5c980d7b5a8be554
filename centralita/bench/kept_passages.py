"""What keeping the prefilled passages costs in retrieval quality."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile

from agents.dialogue.passages import choose_passages
from base.language.text import bare_words
from centralita.responders import find_passages
from knowledge.live_search import LiveSearch
from knowledge.search import KnowledgeSearch
from knowledge.services import add_document, ingest_now
from telemetry.trace import Passage


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line]


def measure(folder: Path) -> dict[str, Any]:
    articles = defaultdict(list)
    for passage in _rows(folder / "passages.es.jsonl"):
        articles[passage["article"]].append(passage["text"])
    for number, paragraphs in enumerate(articles.values()):
        text = ContentFile("\n\n".join(paragraphs).encode())
        ingest_now(add_document(f"{number}.txt", text).document)
    search = LiveSearch(KnowledgeSearch.open(), deadline_s=600, one_thread=False)

    async def chosen(spoken: list[str]) -> list[Passage]:
        """After hearing each transcript in turn. A single one stands for a bare request."""
        kept: list[Passage] = []
        results = await asyncio.gather(*(find_passages(search, s, ahead=False) for s in spoken))
        for found in results:
            kept = choose_passages(kept, found, final=len(spoken) == 1, fit=_fit)
        return kept

    async def run() -> dict[str, Any]:
        questions = _rows(folder / "questions.es.jsonl")
        totals: dict[str, float] = defaultdict(float)
        for row in questions:
            words = bare_words(row["question"]).split()
            word_by_word = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
            for name, spoken in (("final_words", [row["question"]]), ("kept", word_by_word)):
                passages = await chosen(spoken)
                totals[f"{name}_recall"] += any(row["answer"] in p.text for p in passages)
                totals[f"{name}_passages"] += len(passages)
        means = {name: round(total / len(questions), 3) for name, total in totals.items()}
        return {"questions": len(questions), **means}

    return asyncio.run(run())


def _fit(passages: Sequence[Passage]) -> bool:
    """The default 900 tokens, at three characters each."""
    return sum(len(passage.text) for passage in passages) <= 2700
