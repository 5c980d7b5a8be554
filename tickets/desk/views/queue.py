"""The list of tickets, and what is done to a whole list."""

from dataclasses import asdict, replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST, require_safe

from base.pages import parameter, render_costly_list, render_list
from base.spreadsheets import CONTENT_TYPES
from base.staff.models import signed_in_user
from tickets.desk import review, spreadsheets
from tickets.desk.attention import Attention
from tickets.desk.forms.review import ticket_at_revision
from tickets.desk.forms.values import possible_owners
from tickets.desk.history import reference
from tickets.desk.queue import Filters
from tickets.models import Priority, Ticket, TicketType

_TABS = [
    (gettext_lazy("To review"), Filters()),
    (gettext_lazy("My tickets"), Filters(status="open", owner="me")),
    (gettext_lazy("Due soon"), Filters(status="open", due="soon")),
    (gettext_lazy("Under way"), Filters(status="approved")),
    (gettext_lazy("All"), Filters(status="")),
]
_FORMATS = {"csv": spreadsheets.as_csv, "xlsx": spreadsheets.as_xlsx}


def filters_of(request: HttpRequest) -> Filters:
    usual = asdict(Filters())
    return Filters(**{name: parameter(request, name, value) for name, value in usual.items()})


@require_safe
def ticket_list(request: HttpRequest) -> HttpResponse:
    filters, user = filters_of(request), signed_in_user(request)
    colleagues = [(str(each.pk), str(each)) for each in possible_owners().exclude(pk=user.pk)]
    return (render_costly_list if filters.q else render_list)(
        request,
        "tickets/list.html",
        filters.tickets(user),
        filters=filters,
        tabs=[(label, tab.query, tab == replace(filters, q="")) for label, tab in _TABS],
        narrowed=replace(filters, q="") not in [tab for _label, tab in _TABS],
        statuses=[("open", _("Pending or approved")), *Ticket.Status.choices],
        types=[(each.pk, str(each)) for each in sorted(TicketType.objects.all(), key=str)],
        priorities=Priority.choices[::-1],
        owners=[("me", _("Mine")), ("nobody", _("Nobody")), *colleagues],
        flag_choices=[("with", _("With flags")), ("without", _("Without flags"))],
        deadlines=[("soon", _("Due soon")), ("overdue", _("Overdue"))],
        deliveries=[("failed", _("With unsent messages"))],
    )


@require_POST
def approve_ticked(request: HttpRequest) -> HttpResponse:
    ticked = dict(filter(None, map(ticket_at_revision, request.POST.getlist("ticket"))))
    batch = review.approve_unflagged(ticked, by=signed_in_user(request))
    if not ticked:
        messages.error(request, _("Tick the tickets to approve first."))
    if count := len(batch.approved):
        done = ngettext("%(count)d ticket is approved.", "%(count)d tickets are approved.", count)
        messages.success(request, done % {"count": count})
    if batch.left:
        left = _("Not approved, because of a flag or a change that you have not seen: %(which)s.")
        messages.warning(request, left % {"which": ", ".join(map(reference, batch.left))})
    return redirect(reverse("tickets") + filters_of(request).query)


@require_safe
def export(request: HttpRequest, suffix: str) -> HttpResponse:
    if suffix not in _FORMATS:
        raise Http404
    tickets = filters_of(request).tickets(signed_in_user(request))
    response = HttpResponse(_FORMATS[suffix](tickets), content_type=CONTENT_TYPES[suffix])
    name = f"tickets-{timezone.localdate()}.{suffix}"
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response


@require_safe
def attention(request: HttpRequest) -> HttpResponse:
    """Every page polls this. No news gives no content, so that nothing is announced twice."""
    now = Attention()
    if parameter(request, "seen") == now.signature:
        return HttpResponse(status=204)
    return render(request, "tickets/_attention.html", {"attention": now, "polled": True})
