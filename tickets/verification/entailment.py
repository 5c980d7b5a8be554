"""Ask a natural language inference model whether a premise bears a claim out."""

import json
from collections.abc import Sequence
from typing import Any, Protocol

from base.hub import LocalModel, ModelUnavailable
from base.precision import fastest_cpu_dtype

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
FALLBACK_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"

Pair = tuple[str, str]  # A premise and a claim.

_MOST_TOKENS = 512
_BATCH = 4


class Entailment(Protocol):
    def support(self, pairs: Sequence[Pair]) -> Sequence[float]:
        """From 0 to 1 for each pair. Called by one thread at a time."""


class EntailmentModel:
    """Loads its weights when it is first asked."""

    def __init__(self, files: LocalModel, *, one_thread: bool = False) -> None:
        self._files = files
        self._label = _entailment_label(files)
        self._one_thread = one_thread
        self._loaded: tuple[Any, Any] | None = None

    def support(self, pairs: Sequence[Pair]) -> list[float]:
        import torch

        if self._one_thread:
            torch.set_num_threads(1)  # Each thread has a setting of its own.
        self._loaded = self._loaded or self._load()
        tokenizer, model = self._loaded
        scores: dict[Pair, float] = {}
        by_length = sorted(pairs, key=lambda pair: len(pair[0]) + len(pair[1]))
        for start in range(0, len(by_length), _BATCH):
            batch = by_length[start : start + _BATCH]
            premises, claims = map(list, zip(*batch, strict=True))
            inputs = tokenizer(
                premises,
                claims,
                truncation=True,
                max_length=_MOST_TOKENS,
                padding=True,
                return_tensors="pt",
            )
            with torch.inference_mode():
                chances = model(**inputs).logits.float().softmax(dim=-1)
            scores.update(zip(batch, chances[:, self._label].tolist(), strict=True))
        return [scores[pair] for pair in pairs]

    def _load(self) -> tuple[Any, Any]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(self._files.path)
        model = AutoModelForSequenceClassification.from_pretrained(
            self._files.path, dtype=fastest_cpu_dtype()
        )
        return tokenizer, model.eval()


def _entailment_label(files: LocalModel) -> int:
    """Read from the configuration, so that the wrong kind of model is refused without loading."""
    try:
        labels = json.loads((files.path / "config.json").read_bytes())["id2label"]
        return {label.lower(): int(index) for index, label in labels.items()}["entailment"]
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelUnavailable(
            f"{files.name} is not an entailment model: its config.json has no label "
            "“entailment”. Name an NLI model in CENTRALITA_ENTAILMENT_MODEL."
        ) from error
