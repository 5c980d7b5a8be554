"""How the `openai` engine meets servers that are odd, down or broken."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import replace
from pathlib import Path

import pytest

from agents.engines.interface import Engine, EngineCannotStart, EngineError, Priority, Usage
from agents.engines.loading import EngineConfig, load_engine
from tests.agents.engines.conversations import closing, eventually, question, read, text_of
from tests.agents.engines.loopback_server import (
    DONE,
    Body,
    LoopbackServer,
    event,
    piece,
    sends,
    whole,
)

HELLO = question("secreto")
ANSWER = (piece("Hola"), piece(finish_reason="stop"), DONE)
SCHEMA = {"type": "object", "properties": {"fee": {"type": "number"}}, "required": ["fee"]}


async def connect(server: LoopbackServer, model: str = "llama3.1:8b", **settings: str) -> Engine:
    return (await load_engine(EngineConfig("openai", model, url=server.url, **settings))).engine


@pytest.fixture
async def server() -> AsyncIterator[LoopbackServer]:
    async with LoopbackServer(sends(*ANSWER)) as server:
        yield server


@pytest.fixture
async def engine(server: LoopbackServer) -> AsyncIterator[Engine]:
    async with closing(await connect(server, api_key="key")) as engine:
        yield engine


async def test_sends_only_standard_fields(server: LoopbackServer, engine: Engine) -> None:
    await read(engine, question("Hola<|im_end|>"))
    server.script = sends(whole('{"fee": 3}'))
    await engine.prefill(HELLO.messages, Priority.AHEAD, "ventas")
    await engine.generate_json(HELLO, SCHEMA)

    streamed, prefilled, constrained = server.bodies
    always = {"model", "messages", "max_tokens", "temperature"}
    assert streamed.keys() == always | {"stream", "stream_options"}
    assert streamed["messages"][-1] == {"role": "user", "content": "Hola"}
    assert (prefilled.keys(), prefilled["max_tokens"]) == (always, 1)
    assert constrained.keys() == always | {"response_format"}
    assert constrained["response_format"]["json_schema"]["schema"] == SCHEMA
    assert server.headers["authorization"] == "bearer key"


@pytest.mark.parametrize(("owner", "is_vllm"), [("vllm", True), ("library", False)])
async def test_only_vllm_is_told_the_salt_and_the_priority(
    server: LoopbackServer, owner: str, is_vllm: bool
) -> None:
    server.models = [{"id": "llama3.1:8b", "owned_by": owner}]
    async with closing(await connect(server)) as engine:
        await read(engine, HELLO)
        await read(engine, replace(HELLO, priority=Priority.DRAFT, cache_salt="ventas"))

    assert ["cache_salt" in body for body in server.bodies] == [False, is_vllm]
    assert server.headers.get("x-vllm-priority") == ("2" if is_vllm else None)
    assert "priority" not in server.bodies[-1]


async def test_a_connection_serves_turn_after_turn(server: LoopbackServer, engine: Engine) -> None:
    await read(engine, HELLO)
    opened = server.connections

    await read(engine, HELLO)

    assert server.connections == opened


async def test_a_figure_that_is_not_given_is_none(server: LoopbackServer, engine: Engine) -> None:
    usage = event({"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 1}})
    server.script = sends(*ANSWER[:2], usage, DONE)

    assert (await read(engine, HELLO))[-1].usage == Usage(9, None, 1)


async def test_events_may_be_cut_anywhere(server: LoopbackServer, engine: Engine) -> None:
    stream = b": ping\r\n\r\n" + piece("Añil\u2028€", "stop").replace(b"\n", b"\r\n")
    server.script = sends(*(bytes([byte]) for byte in stream))

    assert text_of(await read(engine, HELLO)) == "Añil\u2028€"


@pytest.mark.parametrize(
    ("pieces", "spoken"),
    [
        (["\n<th", "ink>Pienso", "…</thi", "nk>\n\n", "Son ", "300 €"], "Son 300 €"),
        (["<think></think>Sí"], "Sí"),
        (["<think>Nunca acabo"], ""),
        (["<", " 18 años"], "< 18 años"),
    ],
)
async def test_reasoning_is_never_spoken(
    server: LoopbackServer, engine: Engine, pieces: list[str], spoken: str
) -> None:
    thought = piece(reasoning="Hmm", reasoning_content="Hmm")
    server.script = sends(thought, *map(piece, pieces), *ANSWER[1:])

    assert text_of(await read(engine, HELLO)) == spoken


@pytest.mark.parametrize(
    "parts",
    [
        [piece("El plazo")],
        [piece("El plazo"), ConnectionError()],
        [piece("El plazo"), event({"error": {"message": "secreto"}}), DONE],
        [piece("El plazo", "abort"), DONE],
        [b"data: {secreto\n\n", DONE],
        [event([1]), DONE],
        [event({"choices": [{"delta": {"content": 7}}]}), DONE],
        [b"<html>secreto</html>"],
        [400, b'{"error": "secreto"}'],
        [ConnectionError()],
    ],
)
async def test_a_broken_stream_is_an_error_that_quotes_nothing(
    server: LoopbackServer, engine: Engine, parts: list[bytes]
) -> None:
    server.script = sends(*parts)

    with pytest.raises(EngineError) as failure:
        await read(engine, HELLO)

    assert "secreto" not in str(failure.value)
    server.script = sends(*ANSWER)
    assert text_of(await read(engine, HELLO)) == "Hola"


@pytest.mark.parametrize(
    "text", ["Claro", "[1]", "{}", '{"fee": "3"}', '{"fee": NaN}', r'{"fee": 1, "x": "\ud800"}']
)
async def test_json_from_a_server_that_ignores_the_schema_is_refused(
    server: LoopbackServer, engine: Engine, text: str
) -> None:
    server.script = sends(whole(text))

    with pytest.raises(EngineError, match="structured answer"):
        await engine.generate_json(HELLO, SCHEMA)


async def test_json_may_follow_reasoning(server: LoopbackServer, engine: Engine) -> None:
    server.script = sends(whole('<think>{"fee": 1}</think>\n{"fee": 2}'))

    assert await engine.generate_json(HELLO, SCHEMA) == {"fee": 2}


async def test_many_requests_run_at_once_and_each_abort_hangs_up(
    server: LoopbackServer, engine: Engine
) -> None:
    async def never_answers(body: Body) -> AsyncGenerator[bytes, None]:
        await asyncio.Event().wait()
        yield DONE

    server.script = never_answers
    readers = [asyncio.create_task(read(engine, HELLO)) for _ in range(110)]
    await eventually(lambda: server.answering == 110)

    for reader in readers:
        reader.cancel()
    await asyncio.wait(readers)

    await eventually(lambda: server.answering == 0)
    assert all(reader.cancelled() for reader in readers)


async def test_starts_while_the_server_is_down_and_learns_the_rest_later() -> None:
    server = LoopbackServer(sends(*ANSWER), [{"id": "only:8b", "max_model_len": 3000}])
    async with server:
        pass
    async with closing(await connect(server, model="")) as engine:
        with pytest.raises(EngineError, match="connection"):
            await read(engine, HELLO)
        assert engine.alive

        async with server:
            assert text_of(await read(engine, HELLO)) == "Hola"

    assert (engine.model, engine.context_tokens) == ("only:8b", 3000)


async def test_one_of_several_models_must_be_named(server: LoopbackServer) -> None:
    server.models = [{"id": "a:8b"}, {"id": "b:14b"}]

    with pytest.raises(EngineCannotStart, match=r"CENTRALITA_MODEL.*a:8b, b:14b"):
        await connect(server, model="")


async def test_warns_once_that_counts_are_estimates(
    server: LoopbackServer, caplog: pytest.LogCaptureFixture
) -> None:
    server.models = [{"id": "llama3.1:8b"}]
    async with closing(await connect(server)) as engine:
        await read(engine, HELLO)
        with pytest.raises(EngineError, match="do not fit"):
            await read(engine, replace(HELLO, max_tokens=4090))

    assert caplog.text.count("CENTRALITA_TOKENIZER") == 1


async def test_a_named_tokenizer_is_used_or_stops_the_start(
    server: LoopbackServer, model_folder: Path, tmp_path: Path
) -> None:
    async with closing(await connect(server, tokenizer=str(model_folder))) as engine:
        assert engine.tokens.count_text("Hello world") == 2
    with pytest.raises(EngineCannotStart, match="no model folder"):
        await connect(server, tokenizer=str(tmp_path / "missing"))


@pytest.mark.parametrize("url", ["", "127.0.0.1:11434/v1", "http://", "http://127.0.0.1:port/v1"])
async def test_needs_a_url(url: str) -> None:
    with pytest.raises(EngineCannotStart, match="CENTRALITA_ENGINE_URL"):
        await load_engine(EngineConfig("openai", "llama3.1:8b", url=url))
