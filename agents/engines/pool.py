"""Start and stop the named engines of a server."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import partial

from agents.engines.chat_format import EstimatedFormat
from agents.engines.clock import Clock
from agents.engines.interface import DEFAULT_ENGINE, Engine, EngineCannotStart
from agents.engines.loading import EngineConfig, LoadedEngine, load_engine
from agents.engines.managed import ManagedEngine
from agents.engines.supervisor import Supervisor

logger = logging.getLogger(__name__)

_REAL_TIME = Clock()


@dataclass(frozen=True)
class EnginePool:
    engines: Mapping[str, ManagedEngine]
    instead_of: Mapping[str, str]  # The default model that the hub refused, by engine.
    _closers: AsyncExitStack

    @classmethod
    async def start(
        cls,
        configs: Mapping[str, EngineConfig],
        *,
        warm: Callable[[str, Engine], Awaitable[None]],
        load: Callable[[EngineConfig], Awaitable[LoadedEngine]] = load_engine,
        clock: Clock = _REAL_TIME,
    ) -> "EnginePool":
        """`warm` prepares a restarted engine before it takes requests. Raises EngineCannotStart."""
        # vLLM sizes its cache by watching the card's free memory, which another boot would change.
        loading = asyncio.Lock()

        async def restart(name: str, config: EngineConfig) -> Engine:
            async with loading:
                fresh = (await load(config)).engine
            try:
                await warm(name, fresh)
            except BaseException:
                await fresh.close()
                raise
            return fresh

        engines, instead_of = {}, {}
        async with AsyncExitStack() as closers:
            for name, config in configs.items():
                try:
                    async with loading:
                        loaded = await load(config)
                except EngineCannotStart as error:
                    if len(configs) == 1:
                        raise
                    raise EngineCannotStart(_naming_the_engine(name, error)) from error
                # Prompts were sized for this model, so a restart must not choose afresh.
                same = replace(config, kind=loaded.engine.name, model=loaded.engine.model)
                supervisor = Supervisor(
                    name, loaded.engine, restart=partial(restart, name, same), clock=clock
                )
                engines[name] = ManagedEngine(supervisor, clock)
                closers.push_async_callback(engines[name].close)
                if loaded.instead_of:
                    instead_of[name] = loaded.instead_of
            for name, config in configs.items():
                if config.fallback:
                    engines[name].fallback = engines[config.fallback]
                    _warn_if_too_small(config.fallback, engines[config.fallback], engines[name])
            return cls(engines, instead_of, closers.pop_all())

    async def close(self) -> None:
        await self._closers.aclose()


def _naming_the_engine(name: str, error: EngineCannotStart) -> str:
    message = f"The engine {name!r} cannot start. {error}"
    if name == DEFAULT_ENGINE:
        return message
    return f"{message} For this engine, change its table in the engines file, not the variables."


def _warn_if_too_small(name: str, fallback: Engine, primary: Engine) -> None:
    needed = primary.context_tokens
    if isinstance(fallback.tokens, EstimatedFormat) and not isinstance(
        primary.tokens, EstimatedFormat
    ):
        needed *= 2  # The estimate counts high.
    if fallback.context_tokens < needed:
        logger.warning(
            "The fallback %r will refuse long prompts. Set its context_tokens to %d or more.",
            name,
            needed,
        )
