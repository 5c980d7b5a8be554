"""A name or a phone is always posted: in an address it would reach logs and the history."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agents.account.keys import has_key
from base.pages import PAGE_SIZE
from base.staff.models import signed_in_user
from centralita.privacy import retell_copies, retention, services
from centralita.privacy.belongings import gather
from centralita.privacy.export import export
from centralita.privacy.forms import ConfirmForm, RetentionForm, SearchForm
from centralita.privacy.inventory import in_words
from centralita.privacy.models import Block, Retention
from centralita.privacy.person import Person
from centralita.privacy.sealing import label_of
from centralita.privacy.selection import Kind, Refused, Selection
from telemetry.audit import services as audit
from tickets.models import Ticket

MOST_SHOWN = 500  # Django takes a thousand fields in a form.


@never_cache
def search(request: HttpRequest) -> HttpResponse:
    """With a search, it shows what is found. After an act, that is whatever is left."""
    form = SearchForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"form": form, "backlog": retell_copies.backlog()}
    if form.is_valid():
        findings = services.search(form.person, by=signed_in_user(request))
        shown = sorted(findings.records, key=lambda found: not found.is_likely)[:MOST_SHOWN]
        ticked = request.POST.getlist("record") or [each.key for each in shown if each.is_likely]
        context |= {"findings": findings, "shown": shown, "ticked": set(ticked)}
    return render(request, "privacy/search.html", context)


@never_cache
@require_POST
def act(request: HttpRequest) -> HttpResponse:
    form, options = SearchForm(request.POST), ConfirmForm(request.POST)
    searched, action = form.is_valid(), request.POST.get("action")
    try:
        selection = Selection.read(request.POST.getlist("record"))
        if action == "export":
            if "confirmed" not in request.POST and (mixed := gather(selection).mixed_tickets):
                context = {"action": action, "selection": selection, "mixed": mixed}
                return render(request, "privacy/confirm.html", context)
            return _download(export(form.person, selection, by=signed_in_user(request)))
        if action not in ("block", "erase"):
            raise Refused(_("Choose what to do with these records."))
        if "confirmed" not in request.POST or not options.is_valid():
            return _ask_to_confirm(request, action, form.person, selection, options)
        _carry_out(request, action, form, selection, options)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return search(request) if searched else redirect("privacy")


@never_cache
def blocks(request: HttpRequest) -> HttpResponse:
    page = Paginator(Block.objects.defer("sealed_parcel"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    labelled = [(each, label_of(each)) for each in page]
    audit.record("person.listed", by=request.user)
    return render(request, "privacy/blocks.html", {"page": page, "labelled": labelled})


@never_cache
def block(request: HttpRequest, pk: int) -> HttpResponse:
    held = get_object_or_404(Block.objects.defer("sealed_parcel"), pk=pk)
    audit.record("person.read", by=request.user, target=f"block:{pk}")
    context = {"held": held, "label": label_of(held), "counts": in_words(held.counts)}
    return render(request, "privacy/block.html", context | {"erased_on": retention.end_of(held)})


@require_POST
def unblock(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        left_out = services.unblock(pk, by=signed_in_user(request))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("privacy-blocks")
    messages.success(request, _("The block is lifted. Staff can see these records again."))
    if left_out:
        message = ngettext(
            "%(count)d record was dropped, since its campaign, agent or rehearsal has gone.",
            "%(count)d records were dropped, since their campaign, agent or rehearsal has gone.",
            left_out,
        )
        messages.warning(request, message % {"count": left_out})
    return redirect("privacy-blocks")


@require_POST
def ask_retell_again(request: HttpRequest) -> HttpResponse:
    retell_copies.try_again_now()
    messages.success(request, _("Retell will be asked again within a minute."))
    return redirect("privacy")


def retention_page(request: HttpRequest) -> HttpResponse:
    current = Retention.current()
    initial = {**retention.current_days(), "reaches_retell": current.reaches_retell}
    form = RetentionForm(request.POST if request.method == "POST" else None, initial=initial)
    context: dict[str, Any] = {"form": form, "current": current, "nights": settings.BACKUP_KEEP}
    if form.is_valid():
        # The agreement is to these very periods, and not to any typed afterwards.
        losses, agreement = retention.lost_by(form.days), str(list(form.days.values()))
        if not losses or request.POST.get("agreed") == agreement:
            reaches = form.cleaned_data["reaches_retell"]
            retention.change(form.days, reaches_retell=reaches, by=signed_in_user(request))
            messages.success(request, _("The retention periods are saved."))
            return redirect("privacy-retention")
        context |= {"losses": losses, "agreement": agreement}
    return render(request, "privacy/retention.html", context)


def _download(content: bytes) -> HttpResponse:
    name = f"personal-data-{timezone.localdate()}.zip"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type="application/zip", headers=headers)


def _ask_to_confirm(
    request: HttpRequest, action: str, person: Person, selection: Selection, options: ConfirmForm
) -> HttpResponse:
    theirs = gather(selection)
    held = Block.objects.filter(pk__in=selection.of(Kind.BLOCK) if action == "erase" else [])
    counts = services.counts_of(theirs, held)
    if not (counts or held):
        raise Refused(services.NOTHING_LEFT)
    if "confirmed" not in request.POST:
        options = ConfirmForm(initial={"never_call": "leads" in counts})
    context = {
        "action": action,
        "selection": selection,
        "options": options,
        "counts": counts,
        "counts_in_words": in_words(counts),
        "open_tickets": [ticket for ticket in theirs.of(Ticket) if ticket.is_open],
        "shared": theirs.shared_tickets,
        "mixed": theirs.mixed_tickets,
        "numbers": services.numbers_of(person, theirs, held),
        "has_key": has_key(),
        "nights": settings.BACKUP_KEEP,
    }
    return render(request, "privacy/confirm.html", context)


def _carry_out(
    request: HttpRequest, action: str, form: SearchForm, selection: Selection, options: ConfirmForm
) -> None:
    by, never_call = signed_in_user(request), options.cleaned_data["never_call"]
    if action == "block":
        note = options.cleaned_data["note"]
        made = services.block(form.person, selection, by=by, note=note, never_call=never_call)
        message = _("Blocked as %(block)s. The records are hidden from the rest of the staff.")
        messages.success(request, message % {"block": made})
    else:
        services.erase(form.person, selection, by=by, never_call=never_call)
        messages.success(request, _("The records are erased from this server."))
