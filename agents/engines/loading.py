"""Choose an engine and a model from the settings, and start them."""

import importlib
import logging
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, Literal

from agents.engines.chat_format import ChatFormat
from agents.engines.interface import Engine, EngineCannotStart
from agents.engines.model_files import read_facts, weight_bytes_on_hub
from agents.engines.openai.engine import OpenAIEngine
from agents.engines.threads import in_daemon_thread
from agents.engines.vllm import gpu, installation, speculation
from base.hub import LocalModel, ModelUnavailable, choose_model

logger = logging.getLogger(__name__)

_PARALLEL_REQUESTS = {"cpu": 1, "gpu": 16, "remote": 8}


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
    parallel_requests: int | None = None  # By default, what suits the device.
    speculative: Literal["off", "ngram"] = "off"
    fallback: str = ""  # Another engine's name.


@dataclass(frozen=True)
class LoadedEngine:
    engine: Engine
    instead_of: str | None = None  # The default model that the hub refused.


async def load_engine(config: EngineConfig) -> LoadedEngine:
    """Call it on the loop that will use the engine. Raises EngineCannotStart."""
    kind = await in_daemon_thread(_best_kind) if config.kind == "auto" else config.kind
    if config.speculative != "off" and kind != "vllm":
        logger.warning("Only the vllm engine decodes speculatively, so it is off for %s.", kind)
    try:
        match kind:
            case "vllm":
                return await _load_vllm(config)
            case "transformers":
                return await in_daemon_thread(lambda: _load_transformers(config))
            case "openai":
                return await _load_openai(config)
    except ModelUnavailable as error:
        raise EngineCannotStart(str(error)) from error
    raise EngineCannotStart("CENTRALITA_ENGINE must be auto, vllm, transformers or openai.")


def _best_kind() -> str:
    if installation.installed_build() is None:
        return "transformers"
    try:
        installation.import_vllm()
    except EngineCannotStart as error:
        logger.warning("%s Using the slower transformers engine, on the CPU.", error)
        return "transformers"
    return "vllm"


async def _load_vllm(config: EngineConfig) -> LoadedEngine:
    device = await in_daemon_thread(installation.import_vllm)
    files, arguments = await in_daemon_thread(lambda: _prepare_vllm(config, device))
    chat_format = await in_daemon_thread(lambda: ChatFormat.load(files.path, files.name))
    module = await in_daemon_thread(lambda: importlib.import_module("agents.engines.vllm.engine"))
    needs_openmp = device == "cpu" and speculation.is_on(arguments)
    with speculation.preloading_intel_openmp() if needs_openmp else nullcontext():
        engine = await module.VllmEngine.start(
            model=files.name,
            chat_format=chat_format,
            context_tokens=config.context_tokens,
            parallel_requests=config.parallel_requests or _PARALLEL_REQUESTS[device],
            arguments=arguments,
        )
    return LoadedEngine(engine, files.instead_of)


def _prepare_vllm(
    config: EngineConfig, device: installation.Device
) -> tuple[LocalModel, dict[str, Any]]:
    """The downloaded model, and vLLM's arguments for it."""
    overrides = {name.replace("-", "_"): value for name, value in config.vllm_args.items()}

    def memory_share(model: str, model_bytes: int) -> float | None:
        return gpu.memory_share(
            gpu.visible_gpus(), model=model, model_bytes=model_bytes, vllm_args=overrides
        )

    default = config.default_gpu_model if device == "gpu" else config.default_cpu_model
    if device == "gpu" and (weight_bytes := weight_bytes_on_hub(config.model or default)):
        memory_share(config.model or default, weight_bytes)  # Fail before a long download.
    files = choose_model(named=config.model, default=default, fallback=config.fallback_model)
    facts = read_facts(files)
    context_tokens = facts.context_tokens(config.context_tokens)
    arguments = installation.default_arguments(device) | {
        "model": str(files.path),
        "served_model_name": files.name,
        "max_model_len": context_tokens,
    }
    model_bytes = facts.weight_bytes + facts.cache_bytes_per_token * context_tokens
    if device == "gpu" and (share := memory_share(files.name, model_bytes)):
        arguments["gpu_memory_utilization"] = share
    if not speculation.is_on(overrides):
        arguments |= speculation.arguments_for(config.speculative)
    return files, arguments | overrides


def _load_transformers(config: EngineConfig) -> LoadedEngine:
    files = choose_model(
        named=config.model, default=config.default_cpu_model, fallback=config.fallback_model
    )
    context_tokens = read_facts(files).context_tokens(config.context_tokens)

    from agents.engines.transformers.engine import TransformersEngine

    engine = TransformersEngine(
        files,
        context_tokens=context_tokens,
        parallel_requests=config.parallel_requests or _PARALLEL_REQUESTS["cpu"],
    )
    return LoadedEngine(engine, files.instead_of)


async def _load_openai(config: EngineConfig) -> LoadedEngine:
    return LoadedEngine(
        await OpenAIEngine.start(
            url=config.url,
            api_key=config.api_key,
            model=config.model,
            tokenizer=config.tokenizer,
            context_tokens=config.context_tokens,
            parallel_requests=config.parallel_requests or _PARALLEL_REQUESTS["remote"],
        )
    )
