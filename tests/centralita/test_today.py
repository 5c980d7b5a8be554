import io
from datetime import UTC, date

import pytest
from django.utils import timezone
from openpyxl import load_workbook

from knowledge.answers.models import QuestionGroup, UnansweredQuestion
from tests.telemetry.rollups.samples import called, links, madrid, texts
from tickets.models import Ticket

pytestmark = pytest.mark.django_db

NOW = madrid(2026, 4, 15, 12, 30)


@pytest.fixture(autouse=True)
def wednesday_noon(monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: NOW.astimezone(UTC))


def asked(call, text):
    group = QuestionGroup.objects.create(language="es")
    UnansweredQuestion.objects.create(
        call=call, position=1, language="es", text=text, group=group, asked_at=call.started_at
    )


def test_today_is_compared_with_the_same_weekday_up_to_the_same_time(staff_client):
    for day, hour in ((15, 0), (15, 9), (15, 9), (14, 23), (8, 9), (8, 12), (8, 13)):
        called(madrid(2026, 4, day, hour))
    page = staff_client.get("/")
    assert texts(page, ".figures .card")[0] == "Calls 3 50 % more (before: 2)"
    rows = texts(page, ".numbers tbody tr")
    assert (len(rows), rows[9]) == (13, "9:00\N{EN DASH}10:00 2 1")


@pytest.mark.parametrize(
    ("query", "previous"),
    [
        ("period=30", "10 February \N{EN DASH} 11 March 2026, up to this time of day"),
        ("period=last-month", "February 2026"),
        ("from=2026-01-01&to=2026-03-31", "3 October \N{EN DASH} 31 December 2025"),
    ],
)
def test_the_previous_period_is_a_fair_match(staff_client, query, previous):
    assert f"Compared with {previous}." in staff_client.get(f"/?{query}").text


def test_each_ending_leads_to_exactly_its_calls(staff_client):
    dropped = called(NOW, ending="dropped")
    others = [called(NOW), called(NOW, simulated=True), called(NOW, ending="", status="ongoing")]
    others.append(called(madrid(2026, 4, 14, 23, 59), ending="dropped"))
    page = staff_client.get("/")
    assert texts(page, ".ranking li") == [
        "The caller hung up 2 50 %",
        "The agent said goodbye 0 0 %",
        "Transferred 0 0 %",
        "Dropped 1 25 %",
        "In progress, or not known 1 25 %",
    ]
    assert "Includes 1 simulated call" in page.text
    listed = staff_client.get(links(page, ".ranking .dropped a")[0]).text
    assert [call for call in [dropped, *others] if call.pk in listed] == [dropped]


def test_tickets_and_unanswered_questions_are_those_of_the_period(staff_client):
    for day, text in ((14, "¿Tienen aparcamiento?"), (15, "¿Hay comedor?")):
        asked(call := called(madrid(2026, 4, day, 10)), text)
        Ticket.objects.create(call=call, summary="Pide algo.", created_at=call.started_at)
    page = staff_client.get("/?period=yesterday")
    assert texts(page, ".figures strong") == ["1", "1", "1", "2"]
    assert texts(page, ".questions li") == ["¿Tienen aparcamiento? 1 call"]


@pytest.mark.parametrize(
    ("query", "title", "points"),
    [
        ("from=2026-03-29&to=2026-03-29", "Calls by hour", 24),  # The clocks go forward.
        ("period=last-month", "Calls by day", 31),
        ("from=2026-01-01&to=2099-01-01", "Calls by week", 16),
        ("period=365", "Calls by month", 13),
    ],
)
def test_the_trend_suits_the_range_and_counts_each_call_once(staff_client, query, title, points):
    for hour, minute in ((0, 0), (1, 59), (3, 0), (23, 59)):
        called(madrid(2026, 3, 29, hour, minute))
    page = staff_client.get(f"/?{query}")
    counts = texts(page, ".numbers tbody td:first-of-type")
    assert title in texts(page, "h2")
    assert (len(counts), sum(map(int, counts))) == (points, 4)


@pytest.mark.parametrize("path", ["/", "/calls/performance/", "/report.xlsx"])
@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("from=2026-02-30", "“2026-02-30” is not a date"),
        ("from=0001-01-01&to=0001-01-02", "is not a date"),
        ("from=2026-04-02&to=2026-04-01", "must not be after the last"),
        ("from=9999-12-31", "has not come yet"),
        ("from=2001-01-01", "Choose 5 years or fewer"),
        ("to=2026-04-01", "Choose the first day too"),
        ("period=%00x", "no such period"),
    ],
)
def test_an_impossible_period_is_explained(staff_client, path, query, message):
    page = staff_client.get(f"{path}?{query}", follow=True)
    assert page.status_code == 400
    assert message in texts(page, ".notice.error")[0]


def test_a_day_without_calls_offers_a_longer_period(staff_client):
    called(madrid(2026, 4, 1))
    assert "Nobody has called yet today See the last 30 days" in texts(
        staff_client.get("/"), ".empty"
    )


def test_the_report_has_real_numbers_and_dates_and_nothing_of_a_caller(staff_client):
    call = called(madrid(2026, 4, 14, 0, 5), agent_name="=1+1", caller_number="+34600111222")
    called(madrid(2026, 4, 15, 9), agent="gabriel", agent_name="Gabriel", ending="dropped")
    called(madrid(2026, 4, 7, 9))
    asked(call, "¿Está matriculada Lucía Ferrer?")
    Ticket.objects.create(call=call, summary="Lucía Ferrer pide algo.", created_at=NOW)
    (address,) = links(staff_client.get("/?period=7"), ".heading .button")

    response = staff_client.get(address, headers={"Accept-Language": "es"})

    assert "informe-2026-04-09-2026-04-15.xlsx" in response["Content-Disposition"]
    book = load_workbook(io.BytesIO(response.content))
    summary, days, agents, types = (list(sheet.values)[1:] for sheet in book)
    assert ("Llamadas", 2, 1, 100) in summary
    assert ("Preguntas sin respuesta", 1, None, None) in [(*row, None, None)[:4] for row in summary]
    assert [(row[0].date(), row[1]) for row in days[-3:]] == [
        (date(2026, 4, 13), 0),
        (date(2026, 4, 14), 1),
        (date(2026, 4, 15), 1),
    ]
    assert [row[:6] for row in agents] == [("=1+1", 1, 1, 0, 0, 0), ("Gabriel", 1, 0, 0, 0, 1)]
    assert book["Por agente"]["A2"].data_type == "s"
    assert types[0][1:3] == (1, 1)
    everything = str([summary, days, agents, types])
    assert "Lucía" not in everything
    assert "600111222" not in everything
