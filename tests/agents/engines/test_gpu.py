"""The memory check, against a stand-in for nvidia-smi."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest

from agents.engines import loading
from agents.engines.interface import EngineCannotStart
from agents.engines.loading import EngineConfig, load_engine
from agents.engines.vllm import installation
from agents.engines.vllm.gpu import GIB, memory_share, visible_gpus

Cards = Callable[..., None]


@pytest.fixture
def cards(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Cards:
    """Installs 20 GiB cards with the given MiB free."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    def install(*free_mib: int | str, status: int = 0) -> None:
        lines = [f"echo '{n}, GPU-{n}abc, 20480, {free}'" for n, free in enumerate(free_mib)]
        program = tmp_path / "nvidia-smi"
        program.write_text("\n".join(["#!/bin/sh", *lines, f"exit {status}"]))
        program.chmod(0o755)

    return install


def share(model_gib: float, **vllm_args: object) -> float | None:
    return memory_share(
        visible_gpus(), model="big/model", model_bytes=int(model_gib * GIB), vllm_args=vllm_args
    )


@pytest.mark.parametrize(("free_mib", "expected"), [(20400, 0.9), (11264, 0.5), ("[N/A]", None)])
def test_vllm_is_given_what_is_free(cards: Cards, free_mib: int, expected: float) -> None:
    cards(free_mib)

    assert share(6) == expected


def test_a_full_card_is_explained(cards: Cards) -> None:
    cards(3072)

    with pytest.raises(EngineCannotStart, match=r"8\.0 GiB.*3\.0 GiB of 20\.0.*Ollama.*=openai"):
        share(6)


@pytest.mark.parametrize(
    ("chosen", "free_gib"),
    [("1", [2]), ("1,0", [2, 1]), ("GPU-1a", [2]), ("0,7,1", [1]), ("", []), ("-1", [])],
)
def test_only_visible_cards_count(
    cards: Cards, monkeypatch: pytest.MonkeyPatch, chosen: str, free_gib: list[int]
) -> None:
    cards(1024, 2048)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", chosen)

    assert [gpu.free_bytes // GIB for gpu in visible_gpus()] == free_gib


def test_arguments_change_what_is_needed(cards: Cards) -> None:
    cards(20400, 16384)

    assert share(26, tensor_parallel_size=2) == 0.75
    assert share(26, quantization="fp8") == 0.9
    with pytest.raises(EngineCannotStart, match=r"18\.0 GiB"):
        share(1, tensor_parallel_size=2, gpu_memory_utilization=0.9)
    with pytest.raises(EngineCannotStart, match="4 GPUs"):
        share(1, tensor_parallel_size=4)
    with pytest.raises(EngineCannotStart, match="positive number"):
        share(1, gpu_memory_utilization="most")


async def test_a_gpu_build_needs_a_working_driver(
    cards: Cards, monkeypatch: pytest.MonkeyPatch
) -> None:
    cards(status=9)
    monkeypatch.setattr(installation, "installed_build", lambda: "gpu")

    with pytest.raises(EngineCannotStart, match="needs an NVIDIA GPU"):
        await load_engine(EngineConfig("vllm"))


async def test_weights_that_cannot_fit_are_not_downloaded(
    cards: Cards, monkeypatch: pytest.MonkeyPatch
) -> None:
    cards(4096)
    names = ["model.safetensors", "consolidated.safetensors", "model.gguf"]
    files = [SimpleNamespace(rfilename=name, size=6 * GIB) for name in names]
    listing = SimpleNamespace(siblings=files, safetensors=None)
    monkeypatch.setattr(installation, "import_vllm", lambda: "gpu")
    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: listing)
    monkeypatch.setattr(loading, "choose_model", lambda **_: pytest.fail("Downloaded"))

    with pytest.raises(EngineCannotStart, match=r"big/model needs about 8\.0 GiB"):
        await load_engine(EngineConfig("vllm", default_gpu_model="big/model"))


async def test_the_cache_of_a_full_context_must_fit_too(
    cards: Cards, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    cards(4096)
    shape = {"num_hidden_layers": 32, "num_attention_heads": 32, "hidden_size": 4096}
    (tmp_path / "config.json").write_text(json.dumps({"text_config": shape}))
    with (tmp_path / "model.safetensors").open("wb") as weights:
        weights.truncate(GIB)
    monkeypatch.setattr(installation, "import_vllm", lambda: "gpu")

    with pytest.raises(EngineCannotStart, match=r"needs about 5\.0 GiB"):
        await load_engine(EngineConfig("vllm", str(tmp_path), context_tokens=4096))
