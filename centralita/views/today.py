from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from base.spreadsheets import CONTENT_TYPES
from base.staff.models import signed_in_user
from centralita.access.navigation import sections
from centralita.demo import school
from centralita.today.counts import Comparison
from centralita.today.report import report_of
from centralita.today.shown import Change, ending_rows
from centralita.today.trend import Trend
from knowledge.answers.summary import unanswered_summary
from telemetry.listing import calls_for_listing
from telemetry.rollups.period import chosen_period
from tickets.desk.queue import Filters

_ROWS = 5


@require_safe
def today(request: HttpRequest) -> HttpResponse:
    if (start := sections(request)[0]).route != "today":
        return redirect(start.url)
    choice, user = chosen_period(request, default="today"), signed_in_user(request)
    period, comparison = choice.period, Comparison(choice.period)
    now, before = comparison.now, comparison.before
    context = {
        "choice": choice,
        "period": period,
        "comparison": comparison,
        "call_change": Change(now.calls, before.calls),
        "ticket_change": Change(now.tickets, before.tickets),
        "trend": Trend(comparison),
        "endings": ending_rows(comparison),
        "unanswered": unanswered_summary(period.since, period.until, top=_ROWS),
        "report_url": reverse("report", query=period.dates),
        "refresh_s": 10 if period.days == 1 else 60,
        "calls": calls_for_listing()[:_ROWS],
        "tickets": Filters().tickets(user)[:_ROWS],
        "due": Filters(status="open", due="soon").tickets(user).order_by("due_at", "pk")[:_ROWS],
        "demo_agent": school.agent_for_demo_call(),
    }
    return render(request, "centralita/today.html", context, status=400 if choice.error else 200)


@require_safe
def report(request: HttpRequest) -> HttpResponse:
    choice = chosen_period(request, default="today")
    if choice.error:  # Which the page explains.
        return redirect(reverse("today", query=request.GET))
    response = HttpResponse(report_of(choice.period), content_type=CONTENT_TYPES["xlsx"])
    name = "-".join([_("report"), *dict.fromkeys(choice.period.dates.values())])
    response["Content-Disposition"] = f'attachment; filename="{name}.xlsx"'
    return response
