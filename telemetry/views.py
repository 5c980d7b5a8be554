from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django_htmx.http import HTMX_STOP_POLLING

from base.pages import PAGE_SIZE, parameter
from telemetry.causes import cause_of_drop
from telemetry.chart import WaitChart
from telemetry.details import connections_of, facts_of, retell_figures_of
from telemetry.exchanges import exchanges_of
from telemetry.filters import KINDS, OUTCOMES, CallFilters
from telemetry.listing import agents_with_calls, calls_for_listing, page_number, page_of
from telemetry.models import Call
from telemetry.reasons import reason_in_words
from telemetry.search.excerpts import excerpts_of
from telemetry.waterfall import Waterfall

_LIVE_PAGE_SIZE = 12


@require_safe
def call_list(request: HttpRequest) -> HttpResponse:
    address = request.GET.copy()
    if not request.user.has_perm("telemetry.view_call"):  # A search would tell who said what.
        address["q"] = address["caller"] = ""
    filters, number = CallFilters(address), page_number(parameter(request, "page"))
    page = page_of(filters.apply(calls_for_listing(), needed=number * PAGE_SIZE + 1), number)
    context = {
        "page": page,
        "filters": filters,
        "excerpts": excerpts_of(page, filters.terms),
        "agents": agents_with_calls(),
        "outcomes": OUTCOMES.items(),
        "kinds": KINDS.items(),
    }
    return render(request, "telemetry/calls.html", context)


@require_safe
def live_calls(request: HttpRequest) -> HttpResponse:
    # Oldest first, so that a new call moves none that someone is reading.
    calls = calls_for_listing().filter(status=Call.Status.ONGOING).order_by("started_at", "pk")
    number = page_number(parameter(request, "page"))
    page = page_of(calls.prefetch_related("utterances"), number, _LIVE_PAGE_SIZE)
    return render(request, "telemetry/live.html", {"page": page})


@require_safe
def call_detail(request: HttpRequest, call_id: str) -> HttpResponse:
    call = get_object_or_404(Call, pk=call_id.replace("\0", ""))
    waterfall = Waterfall(list(call.turns.all()))
    exchanges = exchanges_of(call, list(call.utterances.all()), waterfall.rows)
    context = {
        "call": call,
        "shows_words": request.user.has_perm("telemetry.view_call"),
        "facts": facts_of(call),
        "waterfall": waterfall,
        "exchanges": exchanges,
        "slow": [each for each in exchanges if each.cause],
        "chart": WaitChart(exchanges),
        "drop": cause_of_drop(call),
        "reason": call.disconnection_reason and reason_in_words(call.disconnection_reason),
        "connections": connections_of(call),
        "retell_figures": retell_figures_of(call),
    }
    over = call.status == Call.Status.ENDED and "HX-Request" in request.headers
    return render(
        request, "telemetry/call.html", context, status=HTMX_STOP_POLLING if over else 200
    )
