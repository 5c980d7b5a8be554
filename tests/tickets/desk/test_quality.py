from datetime import timedelta

from django.utils import timezone

from tests.tickets.desk.samples import NOT_SAID, called_in
from tickets.desk.quality import measure
from tickets.models import Ticket


def test_outcomes_are_counted_by_prompt_version_and_by_flag(visit, colleague):
    assigned = called_in(version="v1")
    visit(assigned).do("assign", owner=colleague.pk).approve()
    visit(assigned).do("close")
    visit(called_in(version="v1", flags=[NOT_SAID])).do("edit", summary="150 €.").approve()
    visit(called_in(version="v2", flags=[NOT_SAID])).reject(reason="wrong")
    waiting = called_in(version="v2")
    visit(called_in(), "merge/").send("form.stack", into=f"{waiting.pk}:1")
    visit("/tickets/new/").send("form.card", summary="A mano.", type="other").reject(reason="wrong")

    quality = measure()
    assert {version: tally.counts for version, tally in quality.by_version.items()} == {
        "v2": {"rejected": 1},
        "v1": {"unchanged": 1, "edited": 1},
    }
    assert {code: tally.counts for code, tally in quality.by_flag.items()} == {
        "": {"unchanged": 1},
        "not_said": {"edited": 1, "rejected": 1},
    }
    assert (quality.reasons, quality.merged) == ([("wrong", 1)], 1)
    assert "v1 50 % (1) 50 % (1) 0 % (0) 2" in visit("/tickets/quality/").text(".tallies")


def test_a_period_leaves_older_reviews_out(visit, ticket):
    visit(ticket).approve()
    Ticket.objects.update(reviewed_at=timezone.now() - timedelta(days=10))
    assert visit("/tickets/quality/?days=7").soup.select(".empty")
    assert "100 %" in visit("/tickets/quality/?days=30").text(".figures")
