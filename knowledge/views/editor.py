from dataclasses import asdict

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from knowledge import writing
from knowledge.forms import DraftForm, PlacementForm
from knowledge.models import Document
from knowledge.problems import EditedMeanwhile, Problem, Refused
from knowledge.views.uploads import DATES_IGNORED


@require_http_methods(["GET", "HEAD", "POST"])
def write(request: HttpRequest) -> HttpResponse:
    typed = request.POST if request.method == "POST" else None
    form, where = DraftForm(typed), PlacementForm(typed, initial=request.GET.dict())
    if not (form.is_valid() and where.is_valid()):
        return _editor(request, form, where=where)
    added = writing.write_document(form.draft, where.placement, by=request.user.get_username())
    if added.duplicate:
        messages.info(request, _("This document was already here."))
    if added.dates_ignored:
        messages.warning(request, str(DATES_IGNORED))
    return redirect("document", added.document.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        document = Document.objects.get(pk=pk)
        if not document.is_editable:
            if request.POST.get("based_on", document.checksum) != document.checksum:
                reason = _("Someone has replaced this document. Save your text as a new one.")
                return _as_new(request, reason)
            messages.error(request, _("This file cannot be edited here. Upload a new copy."))
            return redirect("document", pk)
        return _save(request, document) if request.method == "POST" else _open(request, document)
    except Document.DoesNotExist:
        if request.method != "POST":
            raise Http404 from None
    return _as_new(request, _("Someone has deleted this document. Save your text as a new one."))


def _as_new(request: HttpRequest, reason: str) -> HttpResponse:
    form = DraftForm(request.POST)
    form.add_error(None, reason)
    return _editor(request, form, where=PlacementForm())


def _open(request: HttpRequest, document: Document) -> HttpResponse:
    try:
        initial = asdict(writing.draft_of(document)) | {"based_on": document.checksum}
    except FileNotFoundError:
        messages.error(request, Problem.FILE_MISSING.message)
        return redirect("document", document.pk)
    return _editor(request, DraftForm(initial=initial, titled=document.is_written), document)


def _save(request: HttpRequest, document: Document) -> HttpResponse:
    typed = request.POST.copy()
    form = DraftForm(typed, titled=document.is_written)
    if form.is_valid():
        based_on, author = form.cleaned_data["based_on"], request.user.get_username()
        try:
            writing.edit_document(document, form.draft, based_on=based_on, by=author)
        except EditedMeanwhile:
            warning = _(
                "Someone changed this document while you were editing it. Saving again replaces "
                "their changes with your text."
            )
            form.add_error(None, warning)
            typed["based_on"] = document.checksum
        except Refused as reason:
            form.add_error(None, str(reason))
        else:
            return redirect("document", document.pk)
    return _editor(request, form, document)


def _editor(
    request: HttpRequest,
    form: DraftForm,
    document: Document | None = None,
    where: PlacementForm | None = None,
) -> HttpResponse:
    context = {"form": form, "document": document, "where": where}
    return render(request, "knowledge/editor.html", context)
