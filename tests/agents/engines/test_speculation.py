"""What speculative decoding hands to vLLM and its child processes."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

from agents.engines.loading import EngineConfig, load_engine
from agents.engines.vllm import installation, speculation

EARLIER_BOOT = "/libs/libtcmalloc.so:/libs/libgomp.so.1"


@pytest.fixture
def boot(monkeypatch: pytest.MonkeyPatch) -> dict[str, Any]:
    """Filled with what a stand-in for vLLM's CPU build was started with."""
    seen: dict[str, Any] = {}

    async def start(**options: Any) -> None:
        seen.update(options, preload=os.environ["LD_PRELOAD"])

    stand_in = SimpleNamespace(VllmEngine=SimpleNamespace(start=start))
    monkeypatch.setitem(sys.modules, "agents.engines.vllm.engine", stand_in)
    monkeypatch.setattr(installation, "import_vllm", lambda: "cpu")
    monkeypatch.setattr(speculation, "find_intel_openmp", lambda: Path("/libs/libiomp5.so"))
    monkeypatch.setenv("LD_PRELOAD", EARLIER_BOOT)
    return seen


async def test_it_is_off_by_default(boot: dict[str, Any], model_folder: Path) -> None:
    await load_engine(EngineConfig("vllm", str(model_folder)))

    assert "speculative_config" not in boot["arguments"]
    assert (boot["preload"], boot["parallel_requests"]) == (EARLIER_BOOT, 1)


@pytest.mark.parametrize(
    ("vllm_args", "method"), [({}, "ngram"), ({"speculative-config": {"method": "mtp"}}, "mtp")]
)
async def test_on_a_cpu_it_boots_with_intels_openmp_alone(
    boot: dict[str, Any], model_folder: Path, vllm_args: dict[str, Any], method: str
) -> None:
    config = EngineConfig("vllm", str(model_folder), speculative="ngram", vllm_args=vllm_args)

    await load_engine(config)

    assert boot["arguments"]["speculative_config"]["method"] == method
    assert boot["preload"] == "/libs/libtcmalloc.so:/libs/libiomp5.so"
    assert os.environ["LD_PRELOAD"] == EARLIER_BOOT


@pytest.mark.vllm
def test_the_cpu_build_comes_with_intels_openmp() -> None:
    if installation.installed_build() != "cpu" or os.uname().machine != "x86_64":
        pytest.skip("Only the CPU build for x86 uses it.")

    assert speculation.find_intel_openmp().is_file()
