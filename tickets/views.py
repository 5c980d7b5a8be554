import re

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from base.pages import parameter, render_list
from base.staff.models import signed_in_user
from tickets.forms import ReviewForm
from tickets.models import Ticket
from tickets.services import review

_REFERENCE = re.compile(r"(?:T-?)?([0-9]{1,9})", re.IGNORECASE)


@require_safe
def ticket_list(request: HttpRequest) -> HttpResponse:
    tickets = Ticket.objects.select_related("call")
    if status := parameter(request, "status", Ticket.Status.PENDING):
        tickets = tickets.filter(status=status)
    if kind := parameter(request, "type"):
        tickets = tickets.filter(type=kind)
    if words := parameter(request, "q"):
        matches = Q(summary__icontains=words) | Q(caller_number__contains=words)
        if reference := _REFERENCE.fullmatch(words):
            matches |= Q(pk=reference[1])
        tickets = tickets.filter(matches)
    choices = {"statuses": Ticket.Status.choices, "types": Ticket.Type.choices}
    return render_list(request, "tickets/list.html", tickets, status=status, type=kind, **choices)


@require_safe
def ticket_detail(request: HttpRequest, pk: int) -> HttpResponse:
    return _render_ticket(request, get_object_or_404(Ticket, pk=pk), ReviewForm())


@require_POST
@permission_required("tickets.review_ticket", raise_exception=True)
def review_ticket(request: HttpRequest, pk: int) -> HttpResponse:
    ticket = get_object_or_404(Ticket, pk=pk)
    form = ReviewForm(request.POST)
    if not form.is_valid():
        return _render_ticket(request, ticket, form, status=400)
    approve = form.cleaned_data["decision"] == "approve"
    if not review(
        ticket,
        approve=approve,
        by=signed_in_user(request),
        seen_revision=form.cleaned_data["revision"],
        note=form.cleaned_data["note"],
    ):
        messages.error(request, _("This ticket changed while you were reading it. Look again."))
        return _render_ticket(request, ticket, form, status=409)
    done = _("%(reference)s is approved.") if approve else _("%(reference)s is rejected.")
    messages.success(request, done % {"reference": ticket.reference})
    return redirect("tickets")


def _render_ticket(
    request: HttpRequest, ticket: Ticket, form: ReviewForm, status: int = 200
) -> HttpResponse:
    return render(request, "tickets/ticket.html", {"ticket": ticket, "form": form}, status=status)
