"""The invented calls on which tickets are evaluated, and how a way of making them is scored."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

SPLITS = ("held-out", "tuning")
SchoolCall = dict[str, Any]


@dataclass(frozen=True)
class Made:
    """A ticket, or an attempt at one."""

    positions: set[int]  # The caller's utterances that it may be about.
    type: str
    well_formed: bool
    flagged: bool = False


def school_calls(split: str) -> list[SchoolCall]:
    return read_rows(Path(__file__).with_name("calls") / f"{split}.jsonl")


def read_rows(file: Path) -> list[dict[str, Any]]:
    lines = file.read_text(encoding="utf-8-sig").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def score(calls: Sequence[SchoolCall], made: Sequence[Sequence[Made]]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for call, attempts in zip(calls, made, strict=True):
        requests, tickets = call["requests"], [each for each in attempts if each.well_formed]
        counts.update(requests=len(requests), tickets=len(attempts), well_formed=len(tickets))
        pairs = _best_pairs(requests, tickets)
        for index, ticket in enumerate(tickets):
            if index in pairs:
                right = ticket.type == pairs[index]["type"]
                counts.update(found=1, right_type=int(right))
            else:
                right = False
                repeats = any(ticket.positions & set(each["lines"]) for each in requests)
                counts["doubled" if repeats else "needless"] += 1
            counts["wrong_unflagged"] += not (right or ticket.flagged)
    keys = ("requests", "found", "right_type", "tickets", "well_formed", "doubled", "needless")
    return {key: counts[key] for key in (*keys, "wrong_unflagged")}


def _best_pairs(
    requests: Sequence[dict[str, Any]], tickets: Sequence[Made]
) -> dict[int, dict[str, Any]]:
    """By each ticket's index, its request: one to one, and as many as can be."""
    options = (
        {
            index: request
            for index, request in zip(order, requests, strict=True)
            if index < len(tickets) and tickets[index].positions & set(request["lines"])
        }
        for order in permutations(range(max(len(tickets), len(requests))), len(requests))
    )
    return max(
        options,
        key=lambda pairs: (len(pairs), sum(tickets[i].type == r["type"] for i, r in pairs.items())),
    )
