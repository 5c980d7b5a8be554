"""A real `vllm serve` on loopback."""

import asyncio
import json
import os
import re
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx

from agents.engines.vllm import installation
from tests.agents.engines.conversations import CONTEXT_TOKENS


@asynccontextmanager
async def vllm_serve(model_folder: Path) -> AsyncIterator[httpx.AsyncClient]:
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    compact_json = {"backend": "xgrammar", "disable_any_whitespace": True}
    server = await asyncio.create_subprocess_exec(
        # What `vllm serve` runs. The command itself fails in the CPU build, over its package name.
        *(sys.executable, "-m", "vllm.entrypoints.launchers.api_server.entry"),
        *(f"--model={model_folder}", "--host=127.0.0.1", f"--port={port}"),
        *("--enforce-eager", "--block-size=32", f"--max-model-len={CONTEXT_TOKENS}"),
        "--enable-prompt-tokens-details",
        f"--structured-outputs-config={json.dumps(compact_json)}",
        env=installation.default_environment(installation.installed_build()) | dict(os.environ),
        start_new_session=True,
    )
    try:
        async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=30) as client:
            while not await _is_healthy(client):
                assert server.returncode is None, "vllm serve exited"
                await asyncio.sleep(0.5)
            yield client
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        await server.wait()


async def metric(client: httpx.AsyncClient, name: str) -> float:
    report = (await client.get("/metrics")).text
    return float(re.search(rf"^vllm:{name}\{{.*\}} (\S+)$", report, re.MULTILINE)[1])


async def _is_healthy(client: httpx.AsyncClient) -> bool:
    try:
        return (await client.get("/health")).is_success
    except httpx.TransportError:
        return False
