"""For a load balancer or a monitor. Neither touches the database."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from centralita.pages import runtime_of


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"alive": True})


@login_not_required
@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    runtime = runtime_of(request)
    ready = runtime is not None and runtime.ready
    response = JsonResponse({"ready": ready}, status=200 if ready else 503)
    response._has_been_logged = True  # type: ignore[attr-defined]  # "Not yet" is no error.
    return response
