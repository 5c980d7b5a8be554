"""What a model's files say about it, read without loading it."""

import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agents.engines.interface import EngineCannotStart
from base.hub import LocalModel

logger = logging.getLogger(__name__)

_BYTES_PER_NUMBER = 2  # On a GPU, vLLM keeps the cache and unquantised weights in 16 bits.


@dataclass(frozen=True)
class ModelFacts:
    context_limit: int | None
    weight_bytes: int
    cache_bytes_per_token: int  # 0 if the configuration does not say.

    def context_tokens(self, wanted: int) -> int:
        return min(wanted, self.context_limit or wanted)


def read_facts(model: LocalModel) -> ModelFacts:
    try:
        whole = json.loads((model.path / "config.json").read_bytes())
        config = whole | (whole.get("text_config") or {})
    except (OSError, ValueError, AttributeError) as error:
        raise EngineCannotStart(
            f"{model.name} has no readable config.json. Name a model in the Hugging Face format."
        ) from error
    weight_bytes = _weight_bytes((file.name, file.stat().st_size) for file in model.path.iterdir())
    if (config.get("dtype") or config.get("torch_dtype")) == "float32":
        weight_bytes //= 2
    return ModelFacts(
        context_limit=config.get("max_position_embeddings") or config.get("n_positions"),
        weight_bytes=weight_bytes,
        cache_bytes_per_token=_cache_bytes_per_token(config),
    )


def weight_bytes_on_hub(name: str) -> int | None:
    """The size of the weights before they are downloaded, if the hub tells."""
    if name.startswith((".", "/", "~")) or Path(name).is_dir():
        return None

    import huggingface_hub

    try:
        info = huggingface_hub.model_info(name, files_metadata=True, timeout=10)
    except Exception as error:  # noqa: BLE001 - The download reports what is wrong.
        logger.debug("The hub did not give the size of %s: %s", name, error)
        return None
    size = _weight_bytes((file.rfilename, file.size or 0) for file in info.siblings or [])
    if info.safetensors and set(info.safetensors.parameters) == {"F32"}:
        size //= 2
    return size or None


def _weight_bytes(files: Iterable[tuple[str, int]]) -> int:
    # Mistral's repositories hold a second copy of the weights, called consolidated.
    return sum(
        size
        for name, size in files
        if name.endswith(".safetensors") and "/" not in name and not name.startswith("consolidated")
    )


def _cache_bytes_per_token(config: dict[str, Any]) -> int:
    try:
        heads = config.get("num_key_value_heads") or config["num_attention_heads"]
        width = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
        keys_and_values = 2 * int(config["num_hidden_layers"]) * int(heads) * int(width)
    except (KeyError, TypeError):
        return 0
    return keys_and_values * _BYTES_PER_NUMBER
