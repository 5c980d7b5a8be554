from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from knowledge import writing
from knowledge.forms import DraftForm
from knowledge.models import Document
from knowledge.problems import Problem
from knowledge.services import EditedMeanwhile, UploadRefused


@require_http_methods(["GET", "HEAD", "POST"])
@permission_required("knowledge.add_document", raise_exception=True)
def write(request: HttpRequest) -> HttpResponse:
    form = DraftForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return _editor(request, form)
    added = writing.write_document(form.draft)
    if added.duplicate:
        messages.info(request, _("This document was already here."))
    return redirect("document", added.document.pk)


@require_http_methods(["GET", "HEAD", "POST"])
@permission_required("knowledge.change_document", raise_exception=True)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        document = Document.objects.get(pk=pk)
        if not document.is_editable:
            messages.error(request, _("This file cannot be edited here. Upload a new copy."))
            return redirect("document", pk)
        return _save(request, document) if request.method == "POST" else _open(request, document)
    except Document.DoesNotExist:
        if request.method != "POST":
            raise Http404 from None
    form = DraftForm(request.POST)
    form.add_error(None, _("Someone has deleted this document. Save your text as a new one."))
    return _editor(request, form)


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
        try:
            writing.edit_document(document, form.draft, based_on=form.cleaned_data["based_on"])
        except UploadRefused as reason:
            form.add_error(None, str(reason))
            if isinstance(reason, EditedMeanwhile):
                typed["based_on"] = document.checksum  # So that saving again replaces it.
        else:
            return redirect("document", document.pk)
    return _editor(request, form, document)


def _editor(
    request: HttpRequest, form: DraftForm, document: Document | None = None
) -> HttpResponse:
    return render(request, "knowledge/editor.html", {"form": form, "document": document})
