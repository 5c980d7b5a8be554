import asyncio
import os
import signal
import sys
from pathlib import Path

import pytest

from agents.engines.interface import EngineCannotStart, EngineError
from agents.engines.loading import EngineConfig, load_engine
from agents.engines.vllm import installation
from tests.agents.engines.conversations import closing, long_answer, question, read

ROOT = Path(__file__).parents[3]


@pytest.fixture
def without_vllm(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(installation, "installed_build", lambda: None)


async def test_a_refused_default_gives_way_to_the_fallback(
    model_folder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(installation, "installed_build", lambda: "gpu")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    missing = str(tmp_path / "missing")
    config = EngineConfig(
        default_cpu_model=missing, fallback_model=str(model_folder), context_tokens=100_000
    )

    loaded = await load_engine(config)

    async with closing(loaded.engine) as engine:
        assert (engine.name, engine.model) == ("transformers", str(model_folder))
        assert loaded.instead_of == missing
        assert engine.context_tokens == 8192


@pytest.mark.usefixtures("without_vllm")
async def test_a_named_model_is_never_swapped(model_folder: Path, tmp_path: Path) -> None:
    config = EngineConfig(model=str(tmp_path / "missing"), fallback_model=str(model_folder))

    with pytest.raises(EngineCannotStart, match="no model folder"):
        await load_engine(config)


@pytest.mark.usefixtures("without_vllm")
async def test_vllm_is_not_swapped_for_another_engine() -> None:
    with pytest.raises(EngineCannotStart, match="vLLM is not installed"):
        await load_engine(EngineConfig("vllm"))


@pytest.mark.parametrize("lacks", ["config.json", "model.safetensors", "tokenizer_config.json"])
async def test_an_incomplete_model_cannot_start(
    model_folder: Path, tmp_path: Path, lacks: str
) -> None:
    for file in await asyncio.to_thread(os.listdir, model_folder):
        if file != lacks:
            (tmp_path / file).symlink_to(model_folder / file)

    with pytest.raises(EngineCannotStart, match="Name "):
        await load_engine(EngineConfig("transformers", str(tmp_path)))


async def test_closing_ends_every_answer(model_folder: Path) -> None:
    engine = (await load_engine(EngineConfig("transformers", str(model_folder)))).engine
    story = engine.stream(long_answer())
    await anext(story)

    await engine.close()

    assert not engine.alive
    with pytest.raises(EngineError, match="stopped"):
        _ = [delta async for delta in story]
    with pytest.raises(EngineError, match="stopped"):
        await read(engine, question("Hola"))


STALLED_DOWNLOAD = """
import asyncio, signal, sys, threading
from concurrent.futures import ThreadPoolExecutor
import huggingface_hub
from agents.engines.loading import EngineConfig, load_engine

def stall():
    print(sorted({"django", "torch", "transformers", "vllm"} & set(sys.modules)), flush=True)
    threading.Event().wait()

signal.signal(signal.SIGINT, signal.default_int_handler)
huggingface_hub.snapshot_download = lambda *_, **__: ThreadPoolExecutor().submit(stall).result()
asyncio.run(load_engine(EngineConfig("transformers", "school/model")))
"""


async def test_ctrl_c_ends_a_download() -> None:
    program = await asyncio.create_subprocess_exec(
        sys.executable, "-c", STALLED_DOWNLOAD, cwd=ROOT, stdout=asyncio.subprocess.PIPE
    )
    try:
        assert await program.stdout.readline() == b"[]\n", "Nothing heavy is imported yet"

        program.send_signal(signal.SIGINT)

        assert await asyncio.wait_for(program.wait(), 60) == -signal.SIGINT
    finally:
        if program.returncode is None:
            program.kill()
