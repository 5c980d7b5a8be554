from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from base.pages import parameter, render_list
from telemetry.models import Call, Turn, Utterance
from telemetry.waterfall import Waterfall


def calls_for_listing() -> QuerySet[Call]:
    caller_said = Utterance.objects.filter(call=OuterRef("pk"), role="user")
    turns = Turn.objects.filter(call=OuterRef("pk")).order_by().values("call")
    return Call.objects.annotate(
        opening=Subquery(caller_said.values("content")[:1]),
        turn_count=Subquery(turns.annotate(count=Count("pk")).values("count")),
    )


@require_safe
def call_list(request: HttpRequest) -> HttpResponse:
    calls = calls_for_listing()
    if agent := parameter(request, "agent"):
        calls = calls.filter(agent=agent)
    if words := parameter(request, "q"):
        said = Utterance.objects.filter(call=OuterRef("pk"), content__icontains=words)
        calls = calls.filter(Exists(said) | Q(caller_number__contains=words) | Q(call_id=words))
    agents = dict(Call.objects.order_by("agent").values_list("agent", "agent_name").distinct())
    return render_list(request, "telemetry/calls.html", calls, agents=agents.items(), agent=agent)


@require_safe
def call_detail(request: HttpRequest, call_id: str) -> HttpResponse:
    call = get_object_or_404(Call, pk=call_id)
    context = {"call": call, "waterfall": Waterfall(list(call.turns.all()))}
    return render(request, "telemetry/call.html", context)
