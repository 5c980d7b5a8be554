"""Run the chosen parts of `centralita evaluate tickets`."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from agents.engines.interface import DEFAULT_ENGINE
from agents.engines.loading import EngineConfig, load_engine
from knowledge.embedding import current_embedder
from tickets.evaluation.checking import public_auc, school_flag_rates
from tickets.evaluation.making import compare
from tickets.evaluation.request_types import type_accuracy
from tickets.evaluation.school import SchoolCall, school_calls
from tickets.making.phrases import Phrases
from tickets.making.reader import Reader
from tickets.verification.verifier import Verifier

PARTS = ("making", "checking", "types")
_SETS = {"checking": ("summedits", "inferes", "diasumfact"), "types": ("minds14",)}


def missing_files(data: Path, parts: Sequence[str]) -> list[str]:
    return [name for part in parts for name in _SETS.get(part, ()) if not (data / name).is_dir()]


def evaluate(
    parts: Sequence[str],
    split: str,
    data: Path | None,
    limit: int | None,
    engines: Mapping[str, EngineConfig],
) -> dict[str, Any]:
    """Without `data`, only what the invented calls can measure."""
    calls = school_calls(split)[:limit]
    results: dict[str, Any] = {"split": split, "calls": len(calls), "models": {}}
    if "making" in parts or "checking" in parts:
        verifier = Verifier.open()
        results["models"]["entailment"] = verifier.model_name
    if "making" in parts or ("types" in parts and data):
        embedder = current_embedder()
        phrases = Phrases(embedder.embed_queries)
        results["models"]["embedder"] = embedder.name
    if "making" in parts:
        making = _making(engines[DEFAULT_ENGINE], Reader(phrases, verifier), calls)
        results["models"]["language"], results["making"] = asyncio.run(making)
    if "checking" in parts:
        results["checking"] = school_flag_rates(verifier, calls)
        if data:
            results["auc"] = {n: public_auc(verifier, data, n, limit) for n in _SETS["checking"]}
    if "types" in parts and data:
        results["types"] = type_accuracy(phrases, data)
    return results


async def _making(
    config: EngineConfig, reader: Reader, calls: Sequence[SchoolCall]
) -> tuple[str, dict[str, dict[str, int]]]:
    engine = (await load_engine(config)).engine
    try:
        return engine.model, await compare(engine, reader, calls)
    finally:
        await engine.close()
