"""The simulator against small servers that misbehave."""

import json
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.server import serve

from agents.retell.simulator import line
from agents.retell.simulator.caller import SimulatedCall
from agents.retell.simulator.script import Action, BadStep, Step, parse_script
from centralita.drills.parts import free_port

CONFIG = json.dumps({"response_type": "config", "config": {"auto_reconnect": True}})


@pytest.fixture(autouse=True)
def quick_clock(monkeypatch):
    monkeypatch.setattr(line, "PING_EVERY_S", 0.05)
    monkeypatch.setattr(line, "DIAL_PAUSE_S", 0)


@asynccontextmanager
async def agent(handler):
    async with serve(handler, "127.0.0.1", 0) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def play(url, script="Hola"):
    return await SimulatedCall(url, words_per_minute=0).play(parse_script(script))


async def test_missing_pongs_bring_two_redials_and_then_the_end(monkeypatch):
    monkeypatch.setattr(line, "PONG_WITHIN_S", 0.2)

    async def deaf(socket):
        await socket.send(CONFIG)
        await socket.wait_closed()

    async with agent(deaf) as url:
        report = await play(url)
    assert (report.disconnection_reason, report.reconnections) == (line.LOST_CONNECTION, 2)
    assert report.missed_pongs >= 3


async def cut(socket):
    socket.transport.abort()


async def hang_up(socket):
    await socket.close()


async def crash(socket):
    await socket.close(1011)


async def send_binary(socket):
    await socket.send(b"\x00")
    await socket.wait_closed()


@pytest.mark.parametrize(
    ("handler", "reason", "reconnections"),
    [
        (cut, line.RUNTIME_ERROR, 4),
        (hang_up, line.AGENT_HANGUP, 0),
        (crash, line.RUNTIME_ERROR, 0),
        (send_binary, line.CORRUPT_PAYLOAD, 0),
    ],
)
async def test_a_closed_socket_ends_as_it_would_at_retell(handler, reason, reconnections):
    async with agent(handler) as url:
        report = await play(url)
    assert (report.disconnection_reason, report.reconnections) == (reason, reconnections)


async def test_with_no_server_the_call_never_opens():
    assert (await play(f"ws://127.0.0.1:{free_port()}")).disconnection_reason == line.OPEN_FAILED


async def test_words_arrive_one_by_one_and_only_the_newest_response_is_heard():
    partials = []

    async def respond(socket, response_id, content):
        frame = {"response_id": response_id, "content": content, "content_complete": True}
        await socket.send(json.dumps(frame))

    async def talker(socket):
        await respond(socket, 0, "")
        async for text in socket:
            frame = json.loads(text)
            if frame["interaction_type"] == "response_required":
                await respond(socket, 0, "Tarde.")
                await respond(socket, 1, "Sí.")
            elif frame["transcript"][-1]["role"] == "user":
                partials.append(frame["transcript"][-1]["content"])

    async with agent(talker) as url:
        report = await play(url, "¿Hay plazas?")
    assert partials[:2] == ["hay", "hay plazas"]
    assert report.exchanges[1].agent == "Sí."


def test_a_script_has_words_comments_and_actions():
    assert parse_script("# Note\r\n\r\n Hola \r\n/interrupt Oiga, oiga\r\n/silence") == [
        Step(Action.SAY, "Hola"),
        Step(Action.INTERRUPT, "Oiga, oiga"),
        Step(Action.SILENCE),
    ]


@pytest.mark.parametrize("bad", ["/shout", "/interrupt", "/drop now"])
def test_a_bad_line_is_named(bad):
    with pytest.raises(BadStep, match="Line 2"):
        parse_script(f"Hola\n{bad}")
