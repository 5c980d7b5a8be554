"""`/healthz` and `/readyz`. As the first middleware they need no login, database or known host."""

from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.http import HttpRequest, JsonResponse
from django.utils.decorators import sync_and_async_middleware

from centralita.pages import runtime_of


@sync_and_async_middleware
def answer_probes(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    async def under_asgi(request: HttpRequest) -> Any:
        return _answer(request) or await get_response(request)

    if iscoroutinefunction(get_response):
        return under_asgi
    return lambda request: _answer(request) or get_response(request)


def _answer(request: HttpRequest) -> JsonResponse | None:
    if request.path == "/healthz":
        return JsonResponse({"alive": True})
    if request.path != "/readyz":
        return None
    runtime = runtime_of(request)
    ready = runtime is not None and runtime.ready
    response = JsonResponse({"ready": ready}, status=200 if ready else 503)
    response._has_been_logged = True  # type: ignore[attr-defined]  # "Not yet" is no error.
    return response
