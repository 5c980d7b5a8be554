from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from base.pages import parameter
from telemetry.filters import KINDS
from telemetry.models import SLOW_MS
from telemetry.rollups import shown
from telemetry.rollups.measures import Scope, agents_measured, measure_drops, measure_timings
from telemetry.rollups.period import chosen_period
from telemetry.rollups.verdict import FEWEST_TURNS, verdict_on
from telemetry.vitals import Ending


@require_safe
def performance(request: HttpRequest) -> HttpResponse:
    choice = chosen_period(request, default="7")
    agent, kind, measure = (parameter(request, name) for name in ("agent", "kind", "measure"))
    scope = Scope(choice.period, agent, {"real": False, "simulated": True}.get(kind))
    timings, drops = measure_timings(scope), measure_drops(scope)
    page = shown.Shown(timings, drops, first_token=measure == "token")
    by_number = page.by_number()
    title = _("First token by turn") if page.first_token else _("First sentence by turn")
    context = {
        "choice": choice,
        "agent": agent,
        "agents": [(slug, slug) for slug in sorted({*agents_measured(), agent} - {""})],
        "kind": kind,
        "kinds": KINDS.items(),
        "page": page,
        "timings": timings,
        "overall": page.overall(),
        "drops": drops,
        "dropped_at_start": drops.by_number[0],
        "dropped_url": choice.period.calls_url(ending=Ending.DROPPED, agent=agent, kind=kind),
        "verdict": verdict_on(timings),
        "by_number": by_number,
        "latency_chart": shown.latency_chart(by_number, title),
        "cache_chart": shown.cache_chart(by_number),
        "drops_chart": shown.drops_chart(by_number),
        "versions_left_out": max(len(timings.by_version) - shown.MOST_VERSIONS, 0),
        "fewest_turns": FEWEST_TURNS,
        "slow_ms": SLOW_MS,
    }
    return render(request, "rollups/performance.html", context, status=400 if choice.error else 200)
