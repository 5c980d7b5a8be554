"""vLLM's child processes, seen from outside a program that loads the engine."""

import asyncio
import json
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from tests.agents.engines.conversations import eventually

pytestmark = pytest.mark.vllm

PROGRAM = """
import asyncio, json, multiprocessing, signal, sys
from agents.engines.interface import EngineError
from agents.engines.loading import EngineConfig, load_engine
from tests.agents.engines.conversations import long_answer, question, read

async def main():
    config = EngineConfig("vllm", sys.argv[1], vllm_args={"max-model-len": 2000})
    engine = (await load_engine(config)).engine
    await read(engine, question("secreto"))
    report = {"context_tokens": engine.context_tokens, "alive_at_first": engine.alive}
    try:
        async for _ in engine.stream(long_answer()):
            for core in multiprocessing.active_children():
                core.kill()
    except EngineError:
        report["alive_after_the_error"] = engine.alive
    await engine.close()
    print(json.dumps(report))

signal.signal(signal.SIGINT, signal.default_int_handler)
asyncio.run(main())
"""


class Program:
    def __init__(self, process: asyncio.subprocess.Process, log: Path) -> None:
        import psutil

        self.process, self.log = process, log
        self._watched = psutil.Process(process.pid)
        self._gone = psutil.NoSuchProcess
        self._descendants: set[Any] = set()

    def running(self) -> dict[Any, str]:
        """Every descendant seen so far that still runs, with its command line."""
        with suppress(self._gone):
            self._descendants.update(self._watched.children(recursive=True))
        running = {}
        for child in self._descendants:
            with suppress(self._gone):
                if child.is_running() and child.status() != "zombie":
                    running[child] = " ".join(child.cmdline())
        return running

    async def wait_for(self, title: str) -> None:
        while not any(title in line for line in self.running().values()):
            assert self.process.returncode is None, self.log.read_text()
            await asyncio.sleep(0.2)


@pytest.fixture
async def program(model_folder: Path, tmp_path: Path) -> AsyncIterator[Program]:
    with (log := tmp_path / "stderr").open("wb") as stderr:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", PROGRAM, model_folder),
            cwd=Path(__file__).parents[3],
            stdout=asyncio.subprocess.PIPE,
            stderr=stderr,
        )
    yield (program := Program(process, log))
    for leftover in program.running():
        leftover.kill()
    if process.returncode is None:
        process.kill()
    await process.wait()


async def test_a_dead_engine_says_so_and_leaves_nothing_behind(program: Program) -> None:
    await program.wait_for("VLLM::Worker")

    output, _ = await program.process.communicate()

    assert json.loads(output) == {  # Which also shows that vLLM wrote nothing to stdout.
        "context_tokens": 2000,
        "alive_at_first": True,
        "alive_after_the_error": False,
    }
    assert "secreto" not in program.log.read_text()
    await eventually(lambda: not program.running())


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["SIGKILL", "SIGINT"])
async def test_the_engine_core_ends_with_its_parent(program: Program, stop: int) -> None:
    await program.wait_for("VLLM::EngineCore")

    program.process.send_signal(stop)

    await eventually(lambda: not program.running())
    assert await program.process.wait() == -stop
