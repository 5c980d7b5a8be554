"""How a call ends: as its socket saw it, as Retell reports it, and why if it dropped."""

import asyncio
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.retell import sockets
from agents.retell.frames import Ping
from telemetry import services
from telemetry.causes import cause_of_drop, drops
from telemetry.export import call_records
from telemetry.models import Call
from telemetry.vitals import Ending


def report(reason, call_id="call", **given):
    given = {"latency": {}, "ended_at": None} | given
    assert services.record_report(call_id, disconnection_reason=reason, **given)
    return Call.objects.get(pk=call_id)


async def hangs_up(line):
    pass


def test_a_call_that_ended_well_has_no_cause(play):
    call = play(hangs_up)
    assert (call.ending, cause_of_drop(call)) == ("caller_hung_up", None)


def test_a_server_that_stops_is_not_an_agent_that_hangs_up(play):
    assert cause_of_drop(play(lambda line: line.call.close())).code == "server_stopped"
    assert cause_of_drop(report("agent_hangup")).code == "server_stopped"
    assert next(call_records())["cause"] == "server_stopped"


def test_a_server_that_died(make_call):
    make_call("call", last_seen_at=timezone.now() - timedelta(minutes=1))
    services.sweep_calls(lambda call_id: None)
    assert cause_of_drop(Call.objects.get()).code == "server_stopped"


def test_a_broken_connection(play):
    async def scenario(line):
        line.call.detach(line.socket, 1006)

    assert cause_of_drop(play(scenario)).code == "broken_connection"


@pytest.mark.parametrize(
    ("late_ms", "code"), [([0, 0, 9000], "missed_keepalive"), ([9000, 0, 0, 0], None)]
)
def test_a_late_pong_is_blamed_unless_the_line_outlived_it(play, late_ms, code):
    async def scenario(line):
        for ms in late_ms:
            await line.receive(Ping(time.time() * 1000 - ms))

    call = play(scenario)
    assert len(call.sockets[0]["pong_ms"]) == len(late_ms)
    assert getattr(cause_of_drop(call), "code", None) == code


@pytest.mark.parametrize(
    ("pong_ms", "code"),
    [
        ([0, 1700, 0, 0, 0], "broken_connection"),
        ([0, 0, 0, 0, 0], "blocked_loop"),
        ([0, 0, 0, 0, 1700], "blocked_loop"),
        ([3100, 0, 0, 0, 3400], "blocked_loop"),
    ],
)
def test_a_stall_is_blamed_unless_the_line_outlived_it(pong_ms, code):
    socket = {"close_code": 1006, "loop_lag_ms": 3500, "pong_ms": pong_ms}
    assert cause_of_drop(Call(ending=Ending.DROPPED, sockets=[socket])).code == code


def test_a_blocked_event_loop(play, monkeypatch):
    async def scenario(line):
        watching = asyncio.create_task(line.watch.run())
        await asyncio.sleep(0)
        time.sleep(0.2)  # noqa: ASYNC251 - this is the fault.
        line.call.detach(line.socket, 1000)
        watching.cancel()

    for module in (sockets, drops):
        monkeypatch.setattr(module, "FATAL_DELAY_MS", 100)
    assert cause_of_drop(play(scenario)).code == "blocked_loop"
    assert cause_of_drop(report("error_llm_websocket_lost_connection")).code == "blocked_loop"


@pytest.mark.parametrize(
    ("reason", "sockets_seen", "ending", "code"),
    [
        ("user_hangup", 1, "caller_hung_up", None),
        ("agent_hangup", 1, "agent_hung_up", None),
        ("call_transfer", 1, "transferred", None),
        ("inactivity", 1, "other", None),
        ("dial_no_answer", 0, "not_connected", None),
        ("credit_exhausted", 0, "not_connected", None),
        ("credit_exhausted", 1, "dropped", "retell_account"),
        ("error_asr", 1, "dropped", "retell_fault"),
        ("error_new_this_year", 1, "dropped", "retell_fault"),
        ("error_llm_websocket_lost_connection", 1, "dropped", "missed_keepalive"),
        ("error_llm_websocket_runtime", 1, "dropped", "broken_connection"),
        ("new_this_year", 1, "dropped", "unknown"),
    ],
)
def test_retells_reason_overrules_ours_if_it_is_known(
    make_call, reason, sockets_seen, ending, code
):
    make_call("call", connections=sockets_seen, ending="dropped")
    call = report(reason)
    assert (call.ending, getattr(cause_of_drop(call), "code", None)) == (ending, code)


def test_a_reported_call_has_ended_for_good(make_call):
    started_at = timezone.now() - timedelta(minutes=5)
    ended_at, latency = started_at + timedelta(minutes=1), {"e2e": {"p50": 800}}
    make_call("call", started_at=started_at)
    report("call_transfer", latency=latency, ended_at=ended_at)

    now = timezone.now()
    services.record_connection("call", agent="aitana", agent_name="Aitana", language="es", at=now)
    services.renew_calls(["call"])
    services.sweep_calls(pytest.fail)
    services.record_disconnection("call", now, Ending.DROPPED)
    services.sweep_calls(pytest.fail)
    call = report("")

    assert (call.status, call.connected, call.ending) == ("ended", False, "transferred")
    assert (call.last_seen_at, call.retell_latency) == (ended_at, latency)
    assert call.disconnection_reason == "call_transfer"


def test_a_report_of_an_unknown_call_stores_nothing(db):
    assert not services.record_report("x", disconnection_reason="", latency={}, ended_at=None)
    assert not Call.objects.exists()
