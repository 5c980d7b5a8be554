import asyncio
from collections.abc import Iterator
from pathlib import Path

import pytest

from agents.engines.interface import Engine
from agents.engines.loading import EngineConfig, load_engine
from base.hub import fetch_model
from tests.agents.engines.conversations import CONTEXT_TOKENS, MODEL


@pytest.fixture(scope="session")
def model_folder() -> Path:
    return fetch_model(MODEL).path


@pytest.fixture(scope="package")
def transformers_engine(model_folder: Path) -> Iterator[Engine]:
    config = EngineConfig("transformers", str(model_folder), context_tokens=CONTEXT_TOKENS)
    engine = asyncio.run(load_engine(config)).engine
    yield engine
    asyncio.run(engine.close())
