"""OpenTelemetry export, to real receivers on loopback."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as otlp
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2_grpc as otlp_grpc
from prometheus_client import CollectorRegistry, generate_latest

from centralita.environment import otel_export
from telemetry.outside import feed
from telemetry.outside.call_log import log_event
from telemetry.outside.feed import CallName, CallStarted, Feed, TurnEnded
from telemetry.outside.metrics import MOST_LABEL_VALUES, CallMetrics
from telemetry.outside.otel import TraceExport
from telemetry.trace import Failure, Outcome, Passage, Span, TurnTrace, Withheld
from tests.support.waiting import eventually
from tests.support.webhook_receiver import webhook_receiver

ARRIVED = datetime(2026, 10, 5, 10, 0, tzinfo=UTC)
TURN = TurnEnded(
    CallName("call-1", "aitana", "v3"),
    TurnTrace(
        4,
        ARRIVED,
        outcome=Outcome.GUARD,
        failure=Failure.TIMEOUT,
        question="Soy Lucía",
        reply="Hola, Lucía",
        first_sentence_ms=100,
        prompt_tokens=500,
        withheld=[Withheld("Lucía paga 9 €", "figure", "Lucía")],
        passages=[Passage("Lucía", "Lucía.pdf")],
        spans=[Span("prefill", 10, 90), Span("early_retrieval", -800, 20), Span("decode", 100, 50)],
    ),
)


@pytest.fixture(autouse=True)
def variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)
    return lambda **values: [monkeypatch.setenv(f"OTEL_{k}", v) for k, v in values.items()]


def values(attributes):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in attributes}


def export_the_turn():
    export = TraceExport("1.0")
    export(TURN)
    export.close(timeout_s=60)


def test_a_turn_arrives_with_its_spans_at_their_true_times(variables):
    with webhook_receiver() as collector:
        variables(EXPORTER_OTLP_ENDPOINT=collector.url, EXPORTER_OTLP_HEADERS="x-key=abc")
        export_the_turn()

    (received,) = collector.received
    assert (received.path.endswith("/v1/traces"), received.headers["x-key"]) == (True, "abc")
    assert b"Luc" not in received.body
    (batch,) = otlp.ExportTraceServiceRequest.FromString(received.body).resource_spans
    assert values(batch.resource.attributes)["service.name"] == "centralita"
    *steps, turn = spans = batch.scope_spans[0].spans
    zero_ns = int(ARRIVED.timestamp()) * 10**9
    assert {
        span.name: [
            (t - zero_ns) / 1e6 for t in (span.start_time_unix_nano, span.end_time_unix_nano)
        ]
        for span in spans
    } == {
        "turn": [0, 150],
        "early_retrieval": [-800, -780],
        "waiting": [0, 10],
        "prefill": [10, 100],
        "decode": [100, 150],
    }
    assert {(step.trace_id, step.parent_span_id) for step in steps} == {
        (turn.trace_id, turn.span_id)
    }
    assert {values(span.attributes)["centralita.call_id"] for span in spans} == {"call-1"}
    figures = values(turn.attributes)
    assert (figures["centralita.outcome"], figures["gen_ai.usage.input_tokens"]) == ("guard", 500)
    assert "centralita.first_token_ms" not in figures
    assert (turn.status.code, turn.status.message) == (turn.status.STATUS_CODE_ERROR, "timeout")


def test_it_also_speaks_grpc(variables):
    received = []

    class Collector(otlp_grpc.TraceServiceServicer):
        def Export(self, request, context):
            received.extend(request.resource_spans)
            return otlp.ExportTraceServiceResponse()

    collector = grpc.server(ThreadPoolExecutor(1))
    otlp_grpc.add_TraceServiceServicer_to_server(Collector(), collector)
    port = collector.add_insecure_port("127.0.0.1:0")
    collector.start()
    variables(
        EXPORTER_OTLP_ENDPOINT=f"http://127.0.0.1:{port}",
        EXPORTER_OTLP_PROTOCOL="grpc",
        SERVICE_NAME="colegio",
    )
    export_the_turn()
    collector.stop(0).wait()

    assert values(received[0].resource.attributes)["service.name"] == "colegio"
    assert len(received[0].scope_spans[0].spans) == 5


async def test_a_collector_that_hangs_holds_up_no_other_listener(variables):
    with webhook_receiver() as collector:
        collector.answering.clear()
        variables(EXPORTER_OTLP_ENDPOINT=collector.url, BSP_SCHEDULE_DELAY="1")
        export, heard, events = TraceExport("1.0"), [], Feed()
        events.start([export, heard.append])
        events.publish(TURN)
        await eventually(lambda: collector.received)
        events.publish(TURN)
        events.close(timeout_s=60)
        assert heard == [TURN, TURN]
        collector.answering.set()
        export.close(timeout_s=60)


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ({}, False),
        ({"SERVICE_NAME": "colegio"}, False),
        ({"EXPORTER_OTLP_ENDPOINT": "set"}, True),
        ({"EXPORTER_OTLP_TRACES_ENDPOINT": "set"}, True),
        ({"TRACES_EXPORTER": "otlp"}, True),
        ({"EXPORTER_OTLP_ENDPOINT": "set", "TRACES_EXPORTER": "none"}, False),
        ({"EXPORTER_OTLP_ENDPOINT": "set", "SDK_DISABLED": "TRUE"}, False),
    ],
)
def test_the_standard_variables_turn_it_on(variables, given, wanted):
    variables(**given)
    assert otel_export() is wanted


def test_the_feed_is_bounded_and_outlives_a_listeners_fault(monkeypatch):
    monkeypatch.setattr(feed, "MOST_PENDING", 2)
    busy, release, heard, events = threading.Event(), threading.Event(), [], Feed()
    events.start([lambda event: (busy.set(), release.wait(), 1 / 0), heard.append])
    events.publish(TURN)
    busy.wait()
    for _ in range(5):
        events.publish(TURN)
    release.set()
    events.close(timeout_s=60)
    assert (len(heard), events.dropped) == (3, 3)


def test_a_slow_turn_is_logged_with_the_steps_that_the_caller_waited_for(caplog):
    spans = [Span("summary", -900, 500), Span("prefill", -100, 600), Span("decode", 600, 3000)]
    log_event(TurnEnded(CallName("a", "aitana"), TurnTrace(1, first_sentence_ms=1600, spans=spans)))
    (line,) = caplog.records
    assert line.event == "turn_slow"
    assert line.fields["waited_ms"] == {"prefill": 500, "waiting": 100, "decode": 1000}


def test_labels_are_bounded_and_hold_no_words():
    metrics = CallMetrics(registry := CollectorRegistry())
    metrics(TURN)
    for number in range(2 * MOST_LABEL_VALUES):
        metrics(CallStarted(CallName("call", f"agent-{number}")))

    text = generate_latest(registry).decode()
    assert text.count("centralita_calls_total{") == MOST_LABEL_VALUES
    assert 'centralita_calls_total{agent="other"} 51.0' in text
    assert 'centralita_guarded_sentences_total{rule="figure"} 1.0' in text
    assert "Luc" not in text
