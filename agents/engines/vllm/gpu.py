"""Whether a model fits on the GPU. It asks nvidia-smi, so that this process never starts CUDA."""

import math
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agents.engines.interface import EngineCannotStart

GIB = 1024**3
_WORKING_BYTES = GIB  # Activations and CUDA graphs, which count towards vLLM's share.
_HEADROOM_BYTES = GIB  # CUDA's own context, which does not.
_LARGEST_SHARE = 0.9
# With these, the files' size says little about the memory that the model takes.
_ARGUMENTS_THAT_SHRINK = ("quantization", "cpu_offload_gb")


@dataclass(frozen=True)
class Gpu:
    """The sizes are None for a MIG slice, or a card that shares the system's memory."""

    total_bytes: int | None
    free_bytes: int | None


def visible_gpus() -> list[Gpu]:
    """The NVIDIA cards that CUDA would use, in its order."""
    cards = _query_cards()
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES")
    if chosen is None or not cards:
        return list(cards.values())
    visible = []
    for name in (part.strip() for part in chosen.split(",")):
        matches = [
            gpu
            for (index, uuid), gpu in cards.items()
            if name == index or (name.startswith("GPU-") and uuid.startswith(name))
        ]
        if name.startswith("MIG-"):
            matches = [Gpu(None, None)]
        if len(matches) != 1:
            break  # CUDA ignores everything from the first name that it does not know.
        visible += matches
    return visible


def memory_share(
    gpus: Sequence[Gpu], *, model: str, model_bytes: int, vllm_args: Mapping[str, Any]
) -> float | None:
    """A `gpu_memory_utilization` that is free and holds `model_bytes`, or EngineCannotStart."""
    card_count = _number(vllm_args, "tensor_parallel_size", 1)
    card_count *= _number(vllm_args, "pipeline_parallel_size", 1)
    if card_count > len(gpus):
        raise EngineCannotStart(
            f"CENTRALITA_VLLM_ARGS asks for {card_count:g} GPUs, but {len(gpus)} can be used."
        )
    if any(vllm_args.get(name) for name in _ARGUMENTS_THAT_SHRINK):
        model_bytes = 0
    shares = []
    for gpu in gpus[: math.ceil(card_count)]:
        if not gpu.total_bytes or gpu.free_bytes is None:
            return None
        needed = model_bytes / card_count + _WORKING_BYTES + _HEADROOM_BYTES
        needed = max(needed, _number(vllm_args, "gpu_memory_utilization", 0) * gpu.total_bytes)
        if needed > gpu.free_bytes:
            raise EngineCannotStart(
                f"{model} needs about {needed / GIB:.1f} GiB of GPU memory, but "
                f"{gpu.free_bytes / GIB:.1f} GiB of {gpu.total_bytes / GIB:.1f} GiB are free. "
                "Ollama may be holding the card: `ollama ps` shows its models and `ollama stop` "
                "unloads one. Or keep that server and use it, with CENTRALITA_ENGINE=openai and "
                "CENTRALITA_ENGINE_URL. Or name a smaller model in CENTRALITA_MODEL. "
                "Engines that share a card each need a gpu_memory_utilization."
            )
        shares.append((gpu.free_bytes - _HEADROOM_BYTES) / gpu.total_bytes)
    return min(_LARGEST_SHARE, math.floor(min(shares) * 1000) / 1000)


def _number(vllm_args: Mapping[str, Any], name: str, default: float) -> float:
    value = vllm_args.get(name)
    if value is None:
        return default
    if not isinstance(value, int | float) or value <= 0:
        raise EngineCannotStart(f"In CENTRALITA_VLLM_ARGS, {name} must be a positive number.")
    return value


def _query_cards() -> dict[tuple[str, str], Gpu]:
    """Each card under its index and UUID."""
    try:
        report = subprocess.run(
            [
                "nvidia-smi",
                "--query-gpu=index,uuid,memory.total,memory.free",
                "--format=csv,noheader,nounits",
            ],
            capture_output=True,
            check=True,
            text=True,
            timeout=30,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return {}
    cards = {}
    for line in report.splitlines():
        match [field.strip() for field in line.split(",")]:
            case [index, uuid, total_mib, free_mib]:
                cards[index, uuid] = Gpu(_bytes(total_mib), _bytes(free_mib))
    return cards


def _bytes(mebibytes: str) -> int | None:
    return int(mebibytes) * 1024**2 if mebibytes.isdecimal() else None
