"""Measure the check, on public data and on the school calls."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from base.hub import ModelUnavailable
from telemetry.trace import Utterance
from tickets.evaluation.school import read_rows
from tickets.verification.verifier import Verdict, Verifier

PUBLIC_SETS = ("summedits", "inferes", "diasumfact")

_SEED = 0
_TURN = re.compile(r"^([^:\n]{1,40}): (.*)$", re.MULTILINE)
_ROLES = {"Sales Agent": "agent", "Client": "user"}


@dataclass(frozen=True)
class Example:
    transcript: list[Utterance]
    summary: str
    supported: bool


def public_auc(verifier: Verifier, folder: Path, name: str, limit: int | None) -> dict[str, Any]:
    """`folder` holds a folder for each set. The AUC is None if the rows have only one label."""
    from sklearn.metrics import roc_auc_score

    examples = public_examples(folder, name, limit)
    labels = [each.supported for each in examples]
    scores = [
        _measured(verifier.verify(each.transcript, each.summary)).support for each in examples
    ]
    auc = round(float(roc_auc_score(labels, scores)), 3) if len(set(labels)) > 1 else None
    return {"auc": auc, "rows": len(examples)}


def public_examples(folder: Path, name: str, limit: int | None) -> list[Example]:
    """With a limit, the same random sample each time. A smaller one is part of a larger one."""
    if name not in PUBLIC_SETS:
        raise ValueError(f"There is no set named {name}.")
    examples = list(_pairs(folder / name) if name == "inferes" else _summaries(folder / name))
    random.Random(_SEED).shuffle(examples)
    return examples[:limit]


def school_flag_rates(verifier: Verifier, calls: Sequence[dict[str, Any]]) -> dict[str, Any]:
    true = [_is_flagged(verifier, call, each) for call in calls for each in call["requests"]]
    faulty = [
        (each["fault"], _is_flagged(verifier, call, each))
        for call in calls
        for each in call["faulty"]
    ]
    return {
        "faulty": len(faulty),
        "faulty_flagged": _share([flagged for _, flagged in faulty]),
        "true": len(true),
        "true_flagged": _share(true),
        "missed_by_fault": dict(Counter(fault for fault, flagged in faulty if not flagged)),
    }


def _is_flagged(verifier: Verifier, call: dict[str, Any], ticket: dict[str, Any]) -> bool:
    transcript = [Utterance(line["role"], line["content"]) for line in call["transcript"]]
    verdict = verifier.verify(
        transcript, ticket["summary"], language=call["language"], known=[call["caller_number"]]
    )
    return bool(_measured(verdict).flags)


def _measured(verdict: Verdict) -> Verdict:
    """A model that fails would otherwise seem to flag every faulty ticket."""
    if verdict.support is None:
        raise ModelUnavailable("The entailment model did not run, so the check was not measured.")
    return verdict


def _share(outcomes: Sequence[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 3) if outcomes else None


def _pairs(folder: Path) -> Iterator[Example]:
    for row in read_rows(folder / "pairs.jsonl"):
        yield Example([Utterance("user", row["premise"])], row["hypothesis"], row["supported"])


def _summaries(folder: Path) -> Iterator[Example]:
    dialogues = {
        row["id"]: _transcript(row["text"]) for row in read_rows(folder / "dialogues.jsonl")
    }
    file, key = (
        ("summaries", "summary") if folder.name == "summedits" else ("sentences", "sentence")
    )
    for row in read_rows(folder / f"{file}.jsonl"):
        yield Example(dialogues[row["dialogue_id"]], row[key], row["supported"])


def _transcript(text: str) -> list[Utterance]:
    return [Utterance(_ROLES.get(who, who), said) for who, said in _TURN.findall(text)]
