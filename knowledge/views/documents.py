from typing import Any

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from base.pages import parameter, render_list
from knowledge import duplicates, services
from knowledge.file_types import ACCEPTED_SUFFIXES
from knowledge.forms import PlacementForm
from knowledge.ingestion import UNFINISHED
from knowledge.limits import MAX_FILE_BYTES, MAX_FILE_MB, MAX_PDF_PAGES
from knowledge.models import Correction, Document, FigureChange, Validity
from knowledge.placing import agents_using, collection_names, place_document
from knowledge.problems import Problem, Refused
from knowledge.progress import worker_has_stopped
from knowledge.slots import agent_texts

_RECENT_VERSIONS = 4
_FILE_INPUT = {
    "accepted": ",".join(sorted(ACCEPTED_SUFFIXES)),
    "max_bytes": MAX_FILE_BYTES,
    "max_megabytes": MAX_FILE_MB,
    "max_pages": MAX_PDF_PAGES,
}


@require_safe
def document_list(request: HttpRequest) -> HttpResponse:
    same_text = Document.objects.filter(
        collection=OuterRef("collection"), text_checksum=OuterRef("text_checksum")
    )
    documents = (
        Document.objects.filter(name__icontains=parameter(request, "q"))
        .select_related("collection")
        .annotate(
            passage_count=Count("passages"),
            is_repeated=Exists(same_text.exclude(text_checksum="").exclude(pk=OuterRef("pk"))),
        )
        .order_by("-pk")
    )
    if status := parameter(request, "status"):
        documents = documents.filter(status=status)
    if collection := parameter(request, "collection"):
        documents = documents.filter(collection__name=collection)
    if (validity := parameter(request, "validity")) in Validity.values:
        documents = documents.with_validity(validity)
    working = Document.objects.filter(status__in=UNFINISHED).exists()
    undecided = Correction.objects.undecided()
    return render_list(
        request,
        "knowledge/documents.html",
        documents,
        status=status,
        statuses=Document.Status.choices,
        collection=collection,
        collections=[(name, name) for name in collection_names()],
        validity=validity,
        validities=Validity.choices,
        where=PlacementForm(initial={"collection": collection} if collection else {}),
        figure_changes=FigureChange.objects.unchecked().count(),
        with_lost_corrections=Document.objects.filter(pk__in=undecided.values("document")),
        working=working,
        worker_stopped=working and worker_has_stopped(),
        too_large=Problem.TOO_LARGE.message,
        **_FILE_INPUT,
    )


@require_safe
def document_detail(request: HttpRequest, pk: int) -> HttpResponse:
    return _document_page(request, get_object_or_404(Document, pk=pk))


def place(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    if request.method != "POST":
        return redirect(document)
    form = PlacementForm(request.POST)
    if form.is_valid():
        try:
            place_document(document, form.placement, by=request.user.get_username())
        except Refused as reason:
            form.add_error(None, str(reason))
        except Document.DoesNotExist:
            return redirect(document)
        else:
            messages.success(request, _("Saved."))
            return redirect(document)
    return _document_page(request, get_object_or_404(Document, pk=pk), form)


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    services.retry_document(get_object_or_404(Document, pk=pk))
    return redirect("knowledge")


@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    if request.POST.get("checksum") == document.checksum:
        services.confirm_document(document, by=request.user.get_username())
    else:
        messages.error(request, _("Someone has changed this document. Check it again."))
    return redirect(document)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    services.delete_document(document, by=request.user.get_username())
    messages.success(request, _("%(name)s has been deleted.") % {"name": document.name})
    return redirect("knowledge")


def _document_page(
    request: HttpRequest, document: Document, refused: PlacementForm | None = None
) -> HttpResponse:
    passages = document.passages.filter(text__icontains=parameter(request, "q"))
    if show := parameter(request, "show"):
        passages = passages.filter(correction__isnull=False)
    corrections = document.corrections.filter(passage__isnull=False)
    reading = document.status in UNFINISHED
    working = reading or corrections.filter(error_code="").exclude(pending_text="").exists()
    return render_list(
        request,
        "knowledge/document.html",
        passages.select_related("correction").defer("vector", "next_vector"),
        document=document,
        reading=reading,
        working=working and not refused,  # A refresh would take the form's errors away.
        worker_stopped=working and worker_has_stopped(),
        show=show,
        shows=[("corrected", _("Corrected or disabled"))] if show or corrections else [],
        failed_corrections=corrections.exclude(error_code=""),
        lost_corrections=document.corrections.undecided(),
        figure_changes=document.figure_changes.unchecked().count(),
        twins=duplicates.twins(document),
        rivals=duplicates.rivals(document) if document.status == Document.Status.UNDECIDED else [],
        **_about(document, refused),
        **_FILE_INPUT,
    )


def _about(document: Document, refused: PlacementForm | None) -> dict[str, Any]:
    name, versions = document.collection.name, document.versions.defer("passages")
    dates = {"valid_from": document.valid_from, "valid_until": document.valid_until}
    return {
        "where": refused or PlacementForm(initial={"collection": name, **dates}),
        "users": agents_using(name, agent_texts()),
        "versions": versions[:_RECENT_VERSIONS],
        "has_older_versions": versions.count() > _RECENT_VERSIONS,
        "in_use": versions.published().first(),
    }
