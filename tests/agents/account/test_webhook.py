import json
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import permutations

import pytest
from django.db import OperationalError, connection, transaction
from django.test import Client

from agents import slots
from agents.account import keys
from agents.account.export import with_analysis
from agents.account.models import Analysis, Link
from agents.account.transcripts import is_outdone
from agents.account.webhook import LARGEST_BODY
from telemetry import services
from telemetry.export import call_records
from telemetry.models import Call
from telemetry.trace import Utterance
from tests.agents.account.calls import SAID, call_by_socket, passes_asked, transcript_of
from tests.support.retell_api import KEY, WEBHOOK_PATH, now_ms, post_webhook

pytestmark = pytest.mark.django_db

EVENTS = ["call_started", "call_ended", "call_analyzed"]
ANALYSIS = {"call_summary": "Una queja.", "in_voicemail": False}
LATENCY = {"e2e": {"p50": 800, "values": [800]}}


@pytest.fixture(autouse=True)
def key(settings):
    settings.RETELL_API_KEY = KEY


@pytest.fixture
def link(aitana):
    return Link.objects.create(agent=aitana, retell_agent_id="agent_1", first_version=2)


def send(event, call_id="call_1", **fields):
    call = {"call_id": call_id, "agent_id": "agent_1", "direction": "inbound"}
    call["from_number"] = "+34000000001"
    if event != "call_started":
        call |= {"disconnection_reason": "user_hangup", "transcript_object": SAID}
        call |= {"latency": LATENCY}
    if event == "call_analyzed":
        call["call_analysis"] = ANALYSIS
    client = Client(enforce_csrf_checks=True)
    return post_webhook(client, {"event": event, "call": call | fields}).status_code


def test_the_protocols_vector_passes(client, settings, monkeypatch, reports):
    settings.RETELL_API_KEY = "key_test"
    monkeypatch.setattr(time, "time", lambda: 1_760_000_000)
    body = '{"event":"call_started","call":{"call_id":"call_1","metadata":{"name":"Iñigo"}}}'
    header = "v=1760000000000,d=e22bb57398818c5ce49cf1b1c910c325a7c79feaec3ffd545a7cd5713844fe1d"
    response = post_webhook(client, body.encode(), headers={"X-Retell-Signature": header})
    assert (response.status_code, reports[0].metadata) == (204, {"name": "Iñigo"})


@pytest.mark.parametrize("style", [{"ensure_ascii": False}, {}, {"separators": (" ,\n", " :\t")}])
def test_accents_and_spacing_do_not_break_the_signature(client, reports, style):
    call = {"call_id": "call_1", "metadata": {"name": "Iñigo Muñoz"}}
    body = json.dumps({"event": "call_ended", "call": call}, **style).encode()
    assert post_webhook(client, body).status_code == 204
    assert reports[0].metadata == call["metadata"]


def test_a_bad_signature_gets_401_and_does_nothing(client, settings, reports):
    body = {"event": "call_ended", "call": {"call_id": "call_1"}}
    odd = ["", "v=1,d=2", "ñ", f"v={'9' * 5000},d={'0' * 64}"]
    responses = [
        client.post(WEBHOOK_PATH, body, content_type="application/json"),
        post_webhook(client, body, key="another"),
        post_webhook(client, body, at_ms=now_ms() - 360_000),
        post_webhook(client, body, at_ms=now_ms() + 360_000),
        *(post_webhook(client, body, headers={"X-Retell-Signature": each}) for each in odd),
    ]
    settings.RETELL_API_KEY = ""
    responses += [post_webhook(client, body), post_webhook(client, body, key="")]
    assert {response.status_code for response in responses} == {401}
    assert (reports, Call.objects.count()) == ([], 0)


def test_the_stored_key_verifies_behind_the_public_host(client, settings, admin_user):
    settings.RETELL_API_KEY, settings.ALLOWED_HOSTS = "", ["centralita.example"]
    keys.store_key(KEY, by=admin_user)
    body = {"event": "call_started", "call": {"call_id": "call_1"}}
    assert post_webhook(client, body, headers={"Host": "centralita.example"}).status_code == 204


def test_a_bad_body_gets_400(client):
    ids = [None, 7, "", "a/b", "a\0", "\ud800", "x" * 201, ["call_1"]]
    bodies = [
        *(b"", b"{", b"[]", b"null", b"{}", b'{"event": 1}', b"\xff\xfe", b"[" * 100_000),
        *(b'{"event": "call_ended"}', b'{"event": "call_ended", "call": []}'),
        *(json.dumps({"event": "call_ended", "call": {"call_id": each}}).encode() for each in ids),
        b" " * (LARGEST_BODY + 1),
    ]
    assert [post_webhook(client, body).status_code for body in bodies] == [400] * len(bodies)


def test_an_unknown_event_is_accepted_and_ignored(client, reports):
    assert send("transcript_updated") == post_webhook(client, {"event": "new"}).status_code == 204
    assert (reports, Call.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    "odd",
    [
        *("null", "true", "-1", "1e999", "NaN", "9" * 5000, "9" * 18, r'"a\u0000\ud800"'),
        r'{"a\u0000": {"p50": "x", "min": 1e999, "values": [NaN, {}]}, "in_voicemail": "no"}',
        r'[{"role": "user", "content": "a\u0000\udfff"}, {"role": 1}, null, []]',
        '{"a":' * 300 + "1" + "}" * 300,
    ],
    ids=lambda odd: odd[:12],
)
def test_odd_fields_do_not_lose_the_ending(admin_client, odd):
    names = (
        "agent_id agent_name agent_version call_status call_type direction from_number metadata "
        "start_timestamp end_timestamp disconnection_reason transcript_object latency "
        "call_analysis retell_llm_dynamic_variables"
    )
    fields = "".join(f', "{name}": {odd}' for name in names.split())
    body = f'{{"event": "call_analyzed", "call": {{"call_id": "call_1"{fields}}}}}'
    assert post_webhook(admin_client, body.encode()).status_code == 204
    (record,) = with_analysis(call_records())
    exported = json.dumps(record, allow_nan=False, ensure_ascii=False).encode()
    assert (record["status"], b"\\u0000" in exported) == ("ended", False)
    assert admin_client.get("/calls/call_1/").status_code == 200


def test_a_long_call_is_over_djangos_limit_and_still_stored(link):
    assert send("call_ended", transcript="palabra " * 400_000) == 204
    assert transcript_of("call_1") == SAID


@pytest.mark.parametrize("failure", [OperationalError, RuntimeError])
def test_a_failure_stores_nothing_and_asks_for_a_retry(link, monkeypatch, failure):
    def fail(report):
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(slots, "call_reported", fail)
        assert (send("call_ended"), Call.objects.count()) == (503, 0)
    assert (send("call_ended"), passes_asked("call_1")) == (204, 1)


@pytest.mark.django_db(transaction=True)
def test_many_at_once_and_out_of_order_each_act_once(link, reports):
    def send_ending(_):
        try:
            return send("call_ended")
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as threads:
        statuses = [send("call_analyzed"), *threads.map(send_ending, range(5))]
    assert [*statuses, send("call_started")] == [204] * 7
    assert [report.event for report in reports] == EVENTS[::-1]
    (record,) = with_analysis(call_records())
    assert (record["status"], record["call_analysis"]) == ("ended", ANALYSIS)
    assert passes_asked("call_1") == 1


def test_every_order_around_the_socket_ends_alike(link, reports):
    for number, order in enumerate(permutations([*EVENTS, "socket"])):
        call_id = f"call_{number}"
        for step in order:
            call_by_socket(call_id, SAID) if step == "socket" else send(step, call_id)
        call = Call.objects.get(pk=call_id)
        ended = (call.agent, call.status, call.connected, call.disconnection_reason)
        assert ended == ("aitana", "ended", False, "user_hangup"), order
        assert (call.retell_latency, call.analysis.content) == (LATENCY, ANALYSIS)
    assert len(reports) == 24 * 3


def test_a_start_leaves_the_call_new_to_its_socket(link):
    assert (send("call_started"), Call.objects.count()) == (204, 0)


def test_the_work_after_a_call_is_not_repeated_for_the_same_words(link):
    call_by_socket("call_1", SAID)
    send("call_ended"), send("call_analyzed")
    assert passes_asked("call_1") == 1


def test_a_call_whose_server_crashed_gets_its_work_done(link):
    call_by_socket("call_1", SAID, closed=False)
    send("call_ended"), send("call_analyzed")
    assert passes_asked("call_1") == 1


def test_the_last_words_are_added_and_read(link):
    call_by_socket("call_1", SAID[:1])
    send("call_ended")
    assert (transcript_of("call_1"), passes_asked("call_1")) == (SAID, 2)
    assert "Iñigo Muñoz" in [fact["value"] for fact in Call.objects.get().facts]
    assert is_outdone("call_1", [Utterance(**SAID[0])])
    assert not is_outdone("call_1", [Utterance(**each) for each in SAID])


@pytest.mark.django_db(transaction=True)
def test_the_sockets_last_write_waits_for_a_report_that_is_being_stored(link):
    call_by_socket("call_1", SAID[:1])
    cut_short = [Utterance(**SAID[0]), Utterance("user", "Soy Iñigo")]

    def write_as_the_socket_does():
        try:
            with transaction.atomic():
                if not is_outdone("call_1", cut_short):
                    services.replace_transcript("call_1", cut_short)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        send("call_ended")
        wait([writing := pool.submit(write_as_the_socket_does)], timeout=0.5)
    writing.result()
    assert transcript_of("call_1") == SAID


def test_a_shorter_transcript_erases_nothing(link):
    call_by_socket("call_1", SAID)
    send("call_ended", transcript_object=SAID[:1])
    assert transcript_of("call_1") == SAID


def test_a_call_that_never_connected_gets_a_record(link, reports):
    dialled = {"direction": "outbound", "to_number": "+34000000002", "metadata": {"attempt": 7}}
    send("call_ended", disconnection_reason="dial_busy", transcript_object=[], **dialled)
    call = Call.objects.get()
    assert (call.agent, call.ending) == ("aitana", "not_connected")
    assert (call.caller_number, reports[0].metadata) == ("+34000000002", {"attempt": 7})


@pytest.mark.parametrize("whose", [{"agent_id": "agent_2"}, {"agent_version": 1}])
def test_another_systems_call_is_not_recorded(link, whose):
    assert (send("call_analyzed", **whose), Call.objects.count()) == (204, 0)


def test_an_agent_pasted_by_hand_is_known_by_its_earlier_calls(aitana):
    send("call_ended", "call_1", agent_name="Soporte")
    call_by_socket("call_2")
    send("call_ended", "call_2"), send("call_ended", "call_3")
    names = list(Call.objects.order_by("pk").values_list("agent_name", flat=True))
    assert names == ["Soporte", "Aitana", "Aitana"]


def test_a_deleted_call_does_not_come_back(link):
    send("call_ended")
    Call.objects.all().delete()
    assert send("call_analyzed") == 204
    assert (Call.objects.count(), Analysis.objects.count()) == (0, 0)
