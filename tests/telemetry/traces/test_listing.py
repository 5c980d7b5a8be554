"""The list of calls: its search, its filters, and the columns that it reads."""

from datetime import datetime, timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.utils import timezone

from telemetry import services
from telemetry.listing import agents_with_calls
from telemetry.models import SLOW_TURN, Call, Turn, Utterance
from telemetry.search import queries
from telemetry.search.index import SQLITE_TABLE, purge_deleted_words
from telemetry.trace import Outcome, TurnTrace

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="Of SQLite's own index")


@pytest.fixture
def found(staff_client):
    def found(**parameters):
        return "".join(call.pk for call in staff_client.get("/calls/", parameters).context["page"])

    return found


def at(day, hour, minute=0):
    return timezone.make_aware(datetime(2026, 10, day, hour, minute))  # noqa: DTZ001


@pytest.fixture
def three_calls(make_call):
    make_call(
        "a",
        "¿Hay becas para la MATRÍCULA?",
        "Cuesta 2.050 € al año.",
        started_at=at(5, 0),
        caller_number="+34600111222",
        slow_turns=1,
    )
    make_call(
        "b",
        "Fees?",
        agent="alex",
        started_at=at(5, 23, 59),
        caller_number="+447700900123",
        status="ended",
        ending="dropped",
    )
    make_call("c", "La matricula de cocina", started_at=at(6, 0), simulated=True)


def test_the_search_ignores_case_accents_and_its_own_syntax(three_calls, found):
    expected = {
        "": "cba",
        "matrícula": "ca",
        "MATRICULA beca": "a",
        "ano": "a",
        "2.050 €": "a",
        '"matricula de"': "c",
        '"de matricula"': "",
        '"beca"': "",
        "600 11 12 22": "a",
        "b": "b",
        'fees" OR (x* NEAR': "",
        "fees:* & !'": "b",
        "¿?": "",
        "\0fees": "b",
    }
    assert {typed: found(q=typed) for typed in expected} == expected


def test_each_filter_narrows_the_list(three_calls, found):
    assert found(agent="alex") == found(dropped=1) == found(ending="dropped") == "b"
    assert found(ending="ongoing") == "ca"
    assert (found(slow=1), found(slow=0)) == ("a", "cba")
    assert (found(kind="real"), found(kind="simulated")) == ("ba", "c")
    assert found(**{"from": "2026-10-05", "to": "2026-10-05"}) == "ba"
    assert found(**{"from": "2026-10-06"}, q="matricula") == "c"
    for spelling in (
        "+34 600 111 222",
        "0034600111222",
        "600-11-12-22",
        "(34) 600.111.222",
        "1222",
    ):
        assert found(caller=spelling) == "a"
    assert found(caller="07700 900123") == "b"


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ("from=yesterday", "Write the date as"),
        ("to=9999-12-31", "Write the date as"),
        ("from=2026-10-06&to=2026-10-05", "later than the last"),
        ("caller=Ana", "at least four digits"),
        ("ending=lost&page=zz", "Choose an outcome"),
    ],
)
def test_a_filter_that_cannot_be_read_says_so(three_calls, staff_client, query, error):
    response = staff_client.get(f"/calls/?{query}")
    assert error in response.text
    assert not response.context["page"]


@pytest.mark.parametrize("one_in", [1, 9, 17])
def test_every_page_of_a_search_is_whole_however_common_the_word(db, staff_client, one_in):
    now, numbers = timezone.now(), range(500)
    Call.objects.bulk_create(Call(f"{n}", started_at=now - timedelta(minutes=n)) for n in numbers)
    Utterance.objects.bulk_create(
        Utterance(call_id=f"{n}", position=0, content="otra" if n % one_in else "becas")
        for n in numbers
    )
    first, second = (staff_client.get("/calls/", {"q": "becas", "page": n}) for n in (1, 2))
    listed = [int(call.pk) for page in (first, second) for call in page.context["page"]]
    assert listed == list(numbers[::one_in][:50])
    assert "?q=becas&amp;page=2" in first.text
    assert second.context["page"].has_next == (one_in < 17)
    assert staff_client.get("/calls/", {"q": "becas", "page": 10**30}).status_code == 200


@pytest.mark.parametrize(("passed_per_read", "most_counted"), [(0, 500), (10**6, 10**6)])
def test_a_word_that_is_common_elsewhere_is_found_among_the_filtered_calls(
    db, staff_client, monkeypatch, passed_per_read, most_counted
):
    monkeypatch.setattr(queries, "_PASSED_PER_READ", passed_per_read)
    monkeypatch.setattr(queries, "_MOST_COUNTED", most_counted)
    now, agents = timezone.now(), ("aitana", "aitana", "alex")
    Call.objects.bulk_create(
        Call(f"{n}", agent=agents[n % 3], started_at=now - timedelta(hours=n)) for n in range(240)
    )
    Call.objects.filter(pk__in=["2", "5", "200"]).update(slow_turns=1)
    with_it = [n for n in range(240) if n % 3 < 2 or n % 5 == 0 or n > 200]
    Utterance.objects.bulk_create(  # Not in their calls' order, as when Retell is asked for them.
        Utterance(call_id=f"{n}", position=at, content="Las BECAS" if n in with_it else "Otra")
        for n in sorted(range(240), key=str)
        for at in range(6)
    )

    def listed(**parameters):
        page = staff_client.get("/calls/", {"q": "beca", **parameters}).context["page"]
        return [int(call.pk) for call in page]

    assert listed() + listed(page=2) == with_it[:50]
    of_alex = [n for n in with_it if n % 3 == 2]
    assert listed(agent="alex") + listed(agent="alex", page=2) == of_alex
    assert listed(slow=1) == [5, 200]
    assert listed(dropped=1) == listed(q="1", agent="alex") == []


def test_a_result_shows_the_words_and_leads_to_them(make_call, staff_client):
    make_call("a", "Hola", "Mucho antes. " * 20 + "La <b>matrícula</b> está abierta.")
    page = staff_client.get("/calls/?q=matric").text
    assert "La &lt;b&gt;<mark>matrícula</mark>&lt;/b&gt; está" in page
    assert 'href="/calls/a/#said-1"' in page


def test_the_index_follows_revisions_and_deletions(three_calls, found):
    Utterance.objects.filter(call="b").update(content="Timetable?")
    Call.objects.filter(pk="a").delete()
    assert (found(q="fees"), found(q="timetable"), found(q="matricula")) == ("", "b", "c")


@on_sqlite
def test_deleted_words_can_be_purged_from_the_index(make_call):
    def index():
        with connection.cursor() as cursor:
            cursor.execute("SAVEPOINT flush")  # The index writes what it holds in memory.
            cursor.execute(f"SELECT block FROM {SQLITE_TABLE}_data")
            return b"".join(block for (block,) in cursor.fetchall())

    make_call("kept", "Hola")
    call = make_call("erased", "Soy Zubizarreta")
    assert b"ubizarreta" in index()
    call.delete()
    purge_deleted_words()
    assert b"ubizarreta" not in index()


@on_sqlite
def test_the_index_is_repaired_after_a_migration_drops_its_triggers(make_call, found):
    with connection.cursor() as cursor:
        cursor.execute("DROP TRIGGER utterance_words_insert")
    make_call("a", "becas")
    assert found(q="becas") == ""
    emit_post_migrate_signal(0, False, "default")
    make_call("b", "becas")
    assert found(q="becas") == "ba"


def test_an_agent_is_offered_once_by_its_latest_name(three_calls):
    Call.objects.filter(pk="c").update(agent_name="Aitana Ruiz")
    assert agents_with_calls() == [("aitana", "Aitana Ruiz"), ("alex", "Alex")]


@pytest.mark.parametrize("stored", ["now", "before numbers", "before positions"])
def test_turns_are_numbered_by_question_and_totalled_on_their_call(make_call, stored):
    make_call("a", "x" * 300)
    turns = [
        (0, Outcome.SPOKEN, {"first_sentence_ms": 200}),
        (2, Outcome.SUPERSEDED, {"holding_line_ms": 900}),
        (2, Outcome.SPOKEN, {"first_sentence_ms": 1500}),
        (None, Outcome.REMINDER, {}),
        (5, Outcome.APOLOGY, {}),
    ]
    for position, outcome, times in turns:
        question = "" if position is None else "¿Sí?"
        trace = TurnTrace(1, outcome=outcome, position=position, question=question, **times)
        services.record_turn("a", trace)
    if stored != "now":
        Turn.objects.update(number=None, **({"position": None} if "positions" in stored else {}))
        Call.objects.update(opening="", turn_count=0, slow_turns=0, slowest_ms=None)
        migration = import_module("telemetry.migrations.0008_fill_listing")
        for step in (migration.number_turns, migration.fill_calls):
            step(apps, SimpleNamespace(connection=connection))

    call = Call.objects.get()
    assert [turn.number for turn in call.turns.all()] == [1, 2, 2, None, 3]
    assert (call.turn_count, call.slow_turns, call.slowest_ms) == (3, 2, 1500)
    assert call.opening == "x" * 200
    assert list(call.turns.filter(SLOW_TURN)) == [t for t in call.turns.all() if t.is_slow()]
