from datetime import timedelta

import pytest
from django.utils import timezone

from tests.tickets.desk.samples import NOT_SAID, called_in
from tickets.deadlines import end_of
from tickets.models import Ticket


def altered(ticket, *, days=None, **values):
    if days is not None:
        values["due_at"] = end_of(timezone.localdate() + timedelta(days=days))
    Ticket.objects.filter(pk=ticket.pk).update(**values)
    return ticket


@pytest.fixture
def listed(admin_client):
    return lambda query="": list(admin_client.get(f"/tickets/{query}").context["page"])


def test_the_order_is_urgency_then_deadline_then_the_least_confident(listed):
    expected = [
        altered(called_in(), priority="low", days=1),
        called_in(support=0.9),
        called_in(support=0.2),
        called_in(support=None),
        altered(called_in(), days=2),
        called_in(priority="high"),
        altered(called_in(priority="urgent"), days=30),
    ][::-1]
    assert listed() == expected


def test_each_filter_narrows_the_list(listed, admin_user, colleague):
    mine = altered(called_in(type="complaint"), owner=admin_user, status="approved", days=-1)
    hers = altered(called_in(priority="high", flags=[NOT_SAID]), owner=colleague, days=1)
    plain = called_in()
    closed = altered(called_in(), owner=admin_user, status="closed", days=-1)
    assert listed() == [hers, plain]
    assert listed("?status=") == [closed, plain, hers, mine]
    assert listed("?status=open&owner=me") == listed("?status=&type=complaint") == [mine]
    assert listed(f"?owner={colleague.pk}") == listed("?priority=high") == [hers]
    assert listed("?flags=with") == [hers]
    assert listed("?owner=nobody") == listed("?flags=without") == [plain]
    assert listed("?status=&due=soon") == [hers, mine]
    assert listed("?status=&due=overdue") == [mine]
    assert listed(f"?q={closed.reference.lower()}") == [closed]
    assert listed(f"?owner={'9' * 30}&type=%00x&page=zz") == []


@pytest.mark.parametrize(
    "words", ["matricula", "MATRÍCULA anular", "angel munoz", "612 34 56 78", "(1%2B1)", "00009"]
)
def test_search_ignores_accents_and_looks_in_the_fields(listed, words):
    wanted = called_in(
        "Anular la matrícula (1+1).", name="Ángel Muñoz", phone="612345678", number="+34000000009"
    )
    called_in()
    assert listed(f"?q={words}") == [wanted]


def test_search_finds_a_word_whose_every_letter_may_have_an_accent(listed):
    wanted = [called_in("Llamará MAÑANA."), called_in(name="Ana Gil"), called_in(name="ÁNA Gil")]
    called_in("Sin nada.", name="Íker Gil")
    assert set(listed("?q=ana")) == set(wanted)


def test_a_page_of_the_queue_costs_the_same_however_full(
    admin_client, django_assert_max_num_queries
):
    called_in()
    with django_assert_max_num_queries(16) as with_one:
        admin_client.get("/tickets/")
    for _ in range(12):
        called_in()
    with django_assert_max_num_queries(len(with_one)):
        admin_client.get("/tickets/")


def test_every_page_tells_of_an_urgent_ticket_until_it_is_reviewed(visit, admin_client):
    poll = visit("/calls/").soup.select_one("#attention")["hx-get"]
    assert admin_client.get(poll).status_code == 204
    urgent = called_in("Un alumno no ha vuelto a casa.", priority="urgent")
    for path in (poll, "/", "/agents/", "/settings/"):
        assert f"1 urgent ticket awaits review {urgent}" in visit(path).text("#attention")
    visit(urgent).approve()
    assert visit("/").text("#attention") == ""


@pytest.mark.parametrize("path", ["/", "/tickets/"])
def test_deadlines_are_told_before_and_after_they_pass(visit, path):
    for days in (-1, 1, 2):
        altered(called_in(), days=days)
    altered(called_in(), days=-1, status="closed")
    page = visit(path)
    assert page.text(".deadlines") == "1 ticket is overdue. 1 ticket is due today or tomorrow."
    assert "Past its deadline Due tomorrow" in page.text(".badge")


@pytest.mark.parametrize("path", ["/", "/tickets/"])
def test_failed_deliveries_are_counted_and_lead_to_their_tickets(visit, path):
    stuck, closed, fine = called_in("Uno."), called_in("Dos."), called_in("Tres.")
    assert not visit(path).soup.select(".undelivered")
    for ticket, status in ((stuck, "approved"), (closed, "closed")):
        ticket.status = status
        ticket.save()
        for kind in ("owner", "webhook"):
            ticket.deliveries.create(kind=kind, state="failed")
    page = visit(path)
    assert page.text(".undelivered") == "2 messages could not be sent"
    listed = visit(page.soup.select_one(".undelivered a")["href"]).text(".rows")
    assert [listed.count(each.reference) for each in (stuck, closed, fine)] == [1, 0, 0]


def test_a_search_is_not_polled(visit):
    assert visit("/tickets/").soup.select("#live[hx-get]")
    assert visit("/tickets/?q=cuota").soup.select("#live:not([hx-get])")


@pytest.mark.parametrize("words", ["*", "?", "[a]", "]", "value"])
def test_a_search_takes_wildcards_as_they_are(listed, words):
    called_in("Pide un certificado.")
    wanted = called_in(f"Escribe {words} en su usuario.")
    assert listed(f"?q={words}") == [wanted]
