"""Named engines: starting them, falling back, the circuit breaker and restarts."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from pathlib import Path

import pytest

from agents.engines.circuit import FAILURES_TO_OPEN, TRIAL_EVERY_S
from agents.engines.clock import Clock
from agents.engines.interface import (
    BadAnswer,
    Delta,
    Engine,
    EngineCannotStart,
    EngineError,
    Priority,
    RequestRefused,
    Usage,
)
from agents.engines.loading import EngineConfig, LoadedEngine
from agents.engines.managed import ManagedEngine
from agents.engines.pool import EnginePool
from tests.agents.engines.conversations import closing, eventually, question, read, text_of

HELLO = question("Hola")
DRAFT = question("Hola", priority=Priority.DRAFT)
BROKEN = EngineError("Broken.")
CONFIGS = {
    "default": EngineConfig(model="big", fallback="spare"),
    "spare": EngineConfig(model="small"),
}


class Puppet:
    """Every request plays `steps`: a text is said, an error is raised and an event is awaited."""

    name, in_process, parallel_requests, tokens = "puppet", True, 1, None

    def __init__(self, config: EngineConfig) -> None:
        self.model, self.context_tokens = config.model, config.context_tokens
        self.steps: list[object] = [config.model]
        self.alive, self.closed = True, False
        self.requests = self.running = 0

    async def stream(self, request: object) -> AsyncGenerator[Delta, None]:
        self.requests += 1
        self.running += 1
        try:
            for step in self.steps:
                if isinstance(step, Exception):
                    raise step
                if isinstance(step, asyncio.Event):
                    await step.wait()
                else:
                    yield Delta(step)
        finally:
            self.running -= 1

    async def prefill(self, messages: object, priority: Priority, cache_salt: str = "") -> Usage:
        await read(self, HELLO)
        self.salt = cache_salt
        return Usage(1)

    async def generate_json(self, request: object, schema: object) -> dict[str, str]:
        return {"by": text_of(await read(self, HELLO))}

    async def close(self) -> None:
        self.alive, self.closed = False, True


class Rig:
    def __init__(self) -> None:
        self.loaded: list[Puppet] = []
        self.loads: list[object] = []  # What the next loads do first, as a puppet's steps.
        self.warmed: list[tuple[str, Engine]] = []
        self.warm_failures = 0
        self.may_finish_warming = asyncio.Event()
        self.may_finish_warming.set()
        self.now_s = 0.0
        self.pauses_s: list[float] = []

    async def start(self, configs: dict[str, EngineConfig]) -> EnginePool:
        clock = Clock(lambda: self.now_s, self._sleep)
        self.pool = await EnginePool.start(configs, warm=self._warm, load=self._load, clock=clock)
        return self.pool

    async def _load(self, config: EngineConfig) -> LoadedEngine:
        step = self.loads.pop(0) if self.loads else None
        if isinstance(step, Exception):
            raise step
        if isinstance(step, asyncio.Event):
            await step.wait()
        self.loaded.append(Puppet(config))
        if config.model:
            return LoadedEngine(self.loaded[-1])
        self.loaded[-1].model = f"stand-in {len(self.loaded)}"
        return LoadedEngine(self.loaded[-1], instead_of="refused")

    async def _warm(self, name: str, engine: Engine) -> None:
        self.warmed.append((name, engine))
        await self.may_finish_warming.wait()
        if len(self.warmed) <= self.warm_failures:
            raise BROKEN

    async def _sleep(self, seconds: float) -> None:
        self.pauses_s.append(seconds)
        self.now_s += seconds
        await asyncio.sleep(0)


@pytest.fixture
async def rig() -> AsyncIterator[Rig]:
    yield (rig := Rig())
    if hasattr(rig, "pool"):
        await rig.pool.close()


@pytest.fixture
async def engine(rig: Rig) -> ManagedEngine:
    return (await rig.start(CONFIGS)).engines["default"]


@pytest.fixture
def primary(engine: ManagedEngine) -> Puppet:
    return engine.primary


@pytest.fixture
def spare(rig: Rig, engine: ManagedEngine) -> Puppet:
    return rig.pool.engines["spare"].primary


async def answer(engine: Engine) -> str:
    return text_of(await read(engine, HELLO))


async def open_circuit(engine: ManagedEngine) -> None:
    engine.primary.steps = [BROKEN]
    for _ in range(FAILURES_TO_OPEN):
        assert not engine.degraded
        with suppress(EngineError):
            await answer(engine)
    assert engine.degraded


async def kill_and_await_restart(engine: ManagedEngine) -> None:
    engine.primary.alive = False
    await answer(engine)
    await eventually(lambda: not engine.degraded)


async def test_a_healthy_primary_does_all_the_work(
    rig: Rig, engine: ManagedEngine, primary: Puppet, spare: Puppet
) -> None:
    primary.steps = ["", "Bue", "nas"]

    assert await read(engine, HELLO) == [Delta(""), Delta("Bue"), Delta("nas")]
    assert await engine.generate_json(HELLO, {}) == {"by": "Buenas"}
    assert await engine.prefill(HELLO.messages, Priority.AHEAD, "ventas") == Usage(1)
    assert (primary.salt, spare.requests, rig.warmed) == ("ventas", 0, [])
    assert (engine.model, engine.alive, engine.degraded) == ("big", True, False)


@pytest.mark.parametrize(
    "steps",
    [[BROKEN], ["", " ", BROKEN], ["\n", asyncio.Event()], [""]],
    ids=["fails", "fails after blanks", "stalls", "says nothing"],
)
async def test_the_fallback_gives_the_whole_answer_when_no_text_comes(
    engine: ManagedEngine, primary: Puppet, steps: list[object]
) -> None:
    primary.steps, engine.fallback_after_s = steps, 0.01

    async with aclosing(engine.stream(HELLO)) as deltas:
        assert await anext(deltas) == Delta("small", fallback="small")
        assert primary.running == 0
        assert [delta async for delta in deltas] == []


async def test_an_answer_that_has_begun_is_never_finished_by_the_fallback(
    engine: ManagedEngine, primary: Puppet, spare: Puppet
) -> None:
    primary.steps = ["El plazo", BROKEN]

    with pytest.raises(EngineError, match="Broken"):
        await answer(engine)

    assert spare.requests == 0


@pytest.mark.parametrize("opening", ["El plazo", ""], ids=["has begun", "fallback is dead"])
async def test_a_slow_answer_is_awaited_when_nothing_can_replace_it(
    rig: Rig, engine: ManagedEngine, primary: Puppet, spare: Puppet, opening: str
) -> None:
    rig.may_finish_warming.clear()
    spare.alive = bool(opening)
    primary.steps, engine.fallback_after_s = [opening, go := asyncio.Event(), " acaba"], 0
    reader = asyncio.create_task(answer(engine))
    await eventually(lambda: primary.running == 1)

    go.set()

    assert await reader == opening + " acaba"


@pytest.mark.parametrize("error", [BROKEN, BadAnswer("Not JSON.")])
async def test_json_falls_back(engine: ManagedEngine, primary: Puppet, error: Exception) -> None:
    primary.steps = [error]

    ticket = await engine.generate_json(question("Hola", priority=Priority.BACKGROUND), {})

    assert ticket == {"by": "small"}


async def test_work_ahead_never_falls_back_and_fails_fast_on_an_open_circuit(
    engine: ManagedEngine, primary: Puppet, spare: Puppet
) -> None:
    primary.steps = [BROKEN]

    for expected in ("Broken", "keeps failing"):
        with pytest.raises(EngineError, match=expected):
            await engine.prefill(HELLO.messages, Priority.AHEAD)
        with pytest.raises(EngineError, match=expected):
            await read(engine, DRAFT)
        with pytest.raises(EngineError, match=expected):
            await engine.generate_json(DRAFT, {})

    assert (primary.requests, spare.requests) == (3, 0)


async def test_an_open_circuit_lets_one_trial_through_now_and_then(
    rig: Rig, engine: ManagedEngine, primary: Puppet
) -> None:
    await open_circuit(engine)
    rig.now_s += TRIAL_EVERY_S - 1
    assert (await answer(engine), primary.requests) == ("small", 3)
    rig.now_s += 1
    assert [await answer(engine), await answer(engine), primary.requests] == ["small", "small", 4]

    rig.now_s += TRIAL_EVERY_S
    primary.steps = [go := asyncio.Event(), "big"]
    with pytest.raises(EngineError, match="keeps failing"):
        await read(engine, DRAFT)
    trial = asyncio.create_task(answer(engine))
    await eventually(lambda: primary.running == 1)
    assert await answer(engine) == "small"
    go.set()

    assert [await trial, await answer(engine), engine.degraded] == ["big", "big", False]


@pytest.mark.parametrize(("takes_s", "degraded"), [(1, False), (60, True)])
async def test_only_a_prompt_prefill_closes_the_circuit(
    rig: Rig, engine: ManagedEngine, primary: Puppet, takes_s: int, degraded: bool
) -> None:
    await open_circuit(engine)
    rig.now_s += TRIAL_EVERY_S
    primary.steps = [go := asyncio.Event()]
    trial = asyncio.create_task(engine.prefill(HELLO.messages, Priority.AHEAD))
    await eventually(lambda: primary.running == 1)

    rig.now_s += takes_s
    go.set()
    await trial

    assert engine.degraded == degraded


async def test_only_failures_in_a_row_count(engine: ManagedEngine, primary: Puppet) -> None:
    for steps in ([BROKEN], [BROKEN], ["Sí", " señor"], [BROKEN], [BROKEN]):
        primary.steps = steps
        async with aclosing(engine.stream(HELLO)) as deltas:
            await anext(deltas)

    assert not engine.degraded


async def test_hang_ups_long_prompts_and_bad_json_are_not_failures(
    engine: ManagedEngine, primary: Puppet, spare: Puppet
) -> None:
    for _ in range(FAILURES_TO_OPEN):
        primary.steps = [asyncio.Event()]
        reader = asyncio.create_task(answer(engine))
        await eventually(lambda: primary.running == 1)
        reader.cancel()
        await asyncio.wait([reader])
        assert reader.cancelled()
        primary.steps = [RequestRefused("Too long.")]
        with pytest.raises(RequestRefused):
            await answer(engine)
        primary.steps = [BadAnswer("Not JSON.")]
        with pytest.raises(BadAnswer):
            await engine.generate_json(DRAFT, {})

    assert (engine.degraded, primary.running, spare.requests) == (False, 0, 0)


async def test_without_a_fallback_the_primary_is_always_tried(rig: Rig) -> None:
    engine = (await rig.start({"default": EngineConfig(model="big")})).engines["default"]
    await open_circuit(engine)

    with pytest.raises(EngineError, match="Broken"):
        await answer(engine)
    engine.primary.steps = ["big"]
    await engine.prefill(HELLO.messages, Priority.AHEAD)

    assert not engine.degraded


async def test_a_fallback_may_have_its_own(rig: Rig) -> None:
    pool = await rig.start({"first": EngineConfig(model="huge", fallback="default"), **CONFIGS})
    for name in ("first", "default"):
        pool.engines[name].primary.steps = [BROKEN]

    assert await read(pool.engines["first"], HELLO) == [Delta("small", fallback="small")]


async def test_calls_get_the_fallback_until_a_restarted_engine_is_warm(
    rig: Rig, engine: ManagedEngine, primary: Puppet
) -> None:
    await open_circuit(engine)
    rig.may_finish_warming.clear()
    primary.alive = False
    assert await answer(engine) == "small"
    await eventually(lambda: bool(rig.warmed))

    assert rig.warmed == [("default", rig.loaded[-1])]
    assert (primary.closed, engine.alive, engine.degraded) == (True, True, True)
    assert await answer(engine) == "small"
    assert await engine.generate_json(HELLO, {}) == {"by": "small"}
    rig.may_finish_warming.set()
    await eventually(lambda: not engine.degraded)
    assert await answer(engine) == "big"


async def test_an_idle_engine_is_restarted_with_the_model_that_it_had(rig: Rig) -> None:
    pool = await rig.start({"default": EngineConfig()})
    engine = pool.engines["default"]

    engine.primary.alive = False

    assert not engine.alive
    await eventually(lambda: engine.alive)
    assert (engine.model, pool.instead_of) == ("stand-in 1", {"default": "refused"})


async def test_failed_restarts_back_off(rig: Rig, engine: ManagedEngine) -> None:
    rig.loads = [*[EngineCannotStart("No room.")] * 6, OSError("No disk.")]
    rig.warm_failures = 1

    await kill_and_await_restart(engine)

    assert rig.pauses_s == [1, 2, 4, 8, 16, 32, 60, 60]
    assert [fresh.closed for _, fresh in rig.warmed] == [True, False]


async def test_an_engine_that_dies_again_soon_waits_longer(rig: Rig, engine: ManagedEngine) -> None:
    for _ in range(3):
        await kill_and_await_restart(engine)
    rig.now_s += 3600
    await kill_and_await_restart(engine)

    assert rig.pauses_s == [1, 2]


async def test_closing_ends_a_restart(rig: Rig, engine: ManagedEngine, primary: Puppet) -> None:
    rig.may_finish_warming.clear()
    primary.alive = False
    await answer(engine)
    await eventually(lambda: bool(rig.warmed))

    await rig.pool.close()

    assert [puppet.closed for puppet in rig.loaded] == [True, True, True]
    assert not engine.alive
    with pytest.raises(EngineError, match="stopped"):
        await answer(engine)


async def test_a_failed_start_names_the_engine_and_closes_the_others(rig: Rig) -> None:
    rig.loads = [None, EngineCannotStart("No room.")]

    with pytest.raises(EngineCannotStart, match=r"'spare' cannot start\. No room"):
        await rig.start(CONFIGS)

    assert [puppet.closed for puppet in rig.loaded] == [True]


async def test_a_cancelled_start_closes_what_had_loaded(rig: Rig) -> None:
    rig.loads = [None, asyncio.Event()]
    starting = asyncio.create_task(rig.start(CONFIGS))
    await eventually(lambda: not rig.loads)

    starting.cancel()
    await asyncio.wait([starting])

    assert [puppet.closed for puppet in rig.loaded] == [True]


async def test_warns_of_a_fallback_too_small_for_the_prompts(
    rig: Rig, caplog: pytest.LogCaptureFixture
) -> None:
    await rig.start(CONFIGS | {"spare": EngineConfig(model="small", context_tokens=2048)})

    assert "'spare' will refuse long prompts" in caplog.text


async def test_a_real_engine_comes_back(model_folder: Path) -> None:
    async def warm(name: str, fresh: Engine) -> None:
        await fresh.prefill(HELLO.messages, Priority.AHEAD)

    config = EngineConfig("transformers", str(model_folder), parallel_requests=2)
    async with closing(await EnginePool.start({"default": config}, warm=warm)) as pool:
        engine = pool.engines["default"]
        await engine.primary.close()
        with pytest.raises(EngineError, match="restarting"):
            await answer(engine)

        await eventually(lambda: engine.alive)

        usage = (await read(engine, question("Hola", 1)))[-1].usage
        assert usage.cached_tokens == usage.prompt_tokens - 1
        assert engine.parallel_requests == 2
