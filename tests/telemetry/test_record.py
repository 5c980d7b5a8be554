import threading
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.utils import timezone

from agents.retell.record import QueuedRecord
from telemetry import services, writer
from telemetry.export import call_records
from telemetry.models import Call
from telemetry.trace import Outcome, Span, TurnTrace, Utterance
from telemetry.writer import Writer

pytestmark = pytest.mark.django_db(transaction=True)


def connect(call_id, seconds_ago=0):
    at = timezone.now() - timedelta(seconds=seconds_ago)
    services.record_connection(call_id, agent="aitana", agent_name="Aitana", language="es", at=at)
    return at


@pytest.mark.parametrize("final", [["a", "B", "c"], ["a"], ["a", "b", "c", "d"], ["z"]])
def test_a_transcript_is_replaced_however_it_was_revised(final):
    connect("call")
    for words in (["a", "b", "c"], final):
        services.replace_transcript("call", [Utterance("user", each) for each in words])
    assert [line["content"] for line in next(call_records())["transcript"]] == final


def test_what_was_not_measured_is_exported_as_null():
    connect("call")
    spans = [Span("retrieval", 0.1, 20)]
    services.record_turn("call", TurnTrace(4, outcome=Outcome.SUPERSEDED, spans=spans))
    (turn,) = next(call_records())["turns"]
    assert turn["first_token_ms"] is turn["prompt_tokens"] is turn["cached_tokens"] is None
    assert turn["spans"] == [{"name": "retrieval", "start_ms": 0.1, "duration_ms": 20}]


def test_a_call_ends_after_thirty_seconds_with_no_socket():
    connect("long", seconds_ago=600)
    connect("orphan", seconds_ago=31)
    services.record_disconnection("hung-up", connect("hung-up", seconds_ago=31))
    services.record_disconnection("redialling", connect("redialling", seconds_ago=5))
    followed_up = []
    for _ in range(2):
        services.renew_calls(["long"])
        services.sweep_calls(followed_up.append)
    ended = Call.objects.filter(status="ended").values_list("pk", flat=True)
    assert sorted(ended) == ["hung-up", "orphan"]
    assert followed_up == ["orphan"]
    assert [call.pk for call in Call.objects.filter(ending="dropped")] == ["orphan"]


def test_writes_keep_their_order_through_an_outage_and_a_bad_write(monkeypatch):
    monkeypatch.setattr(writer, "RETRY_PAUSE_S", 0.001)
    monkeypatch.setattr(writer, "MOST_PENDING", 3)
    done, back = [], threading.Event()

    def first():
        if not back.is_set():
            raise OperationalError
        done.append("first")

    behind = Writer()
    behind.submit(first)
    behind.submit(lambda: done.append("old words"), replaces="transcript")
    behind.submit(lambda: 1 / 0)
    behind.submit(lambda: done.append("new words"), replaces="transcript")
    behind.submit(lambda: done.append("hang-up"))
    assert not behind.submit_trace(lambda: done.append("one trace too many"), spans=6)
    back.set()
    behind.close()
    assert done == ["first", "new words", "hang-up"]
    assert behind.spans_dropped == 6


def test_under_pressure_spans_are_dropped_and_counted_but_no_words(monkeypatch, persona):
    monkeypatch.setattr(writer, "MOST_PENDING", 1)
    behind, database_is_back = Writer(), threading.Event()
    behind.submit(database_is_back.wait)
    record = QueuedRecord("call", persona, behind, Mock())
    record.connected()
    for words in (["Uno"], ["Uno", "Dos"]):
        record.transcript([Utterance("user", each) for each in words])
        record.turn(TurnTrace(1, outcome=Outcome.SPOKEN, spans=[Span("prompt", 0, 1)] * 3))
    database_is_back.set()
    behind.close()
    call = next(call_records())
    assert (len(call["transcript"]), call["turns"], call["spans_dropped"]) == (2, [], 6)
