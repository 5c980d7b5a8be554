"""Choose an engine and a model from the settings, and start them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from agents.engines.interface import Engine, EngineCannotStart
from agents.engines.openai.engine import OpenAIEngine
from base.hub import ModelUnavailable


@dataclass(frozen=True)
class EngineConfig:
    """An empty string means that a setting was not given."""

    kind: str = "auto"
    model: str = ""
    default_gpu_model: str = ""
    default_cpu_model: str = ""
    fallback_model: str = ""
    url: str = ""
    api_key: str = field(default="", repr=False)
    tokenizer: str = ""
    context_tokens: int = 4096
    vllm_args: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class LoadedEngine:
    engine: Engine
    instead_of: str | None = None  # The default model that the hub refused.


async def load_engine(config: EngineConfig) -> LoadedEngine:
    """Call it on the loop that will use the engine. Raises EngineCannotStart."""
    try:
        if config.kind == "openai":
            return await _load_openai(config)
    except ModelUnavailable as error:
        raise EngineCannotStart(str(error)) from error
    raise EngineCannotStart(f"There is no engine called {config.kind}.")


async def _load_openai(config: EngineConfig) -> LoadedEngine:
    return LoadedEngine(
        await OpenAIEngine.start(
            url=config.url,
            api_key=config.api_key,
            model=config.model,
            tokenizer=config.tokenizer,
            context_tokens=config.context_tokens,
        )
    )
