from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from base.pages import parameter, render_list
from knowledge import services
from knowledge.ingestion import UNFINISHED
from knowledge.models import Document


@require_safe
def document_list(request: HttpRequest) -> HttpResponse:
    documents = (
        Document.objects.filter(name__icontains=parameter(request, "q"))
        .annotate(passage_count=Count("passages"))
        .order_by("-pk")
    )
    if status := parameter(request, "status"):
        documents = documents.filter(status=status)
    return render_list(
        request,
        "knowledge/documents.html",
        documents,
        status=status,
        statuses=Document.Status.choices,
        working=Document.objects.filter(status__in=UNFINISHED).exists(),
        accepted=",".join(sorted(services.ACCEPTED_SUFFIXES)),
        max_bytes=services.MAX_FILE_BYTES,
    )


@require_safe
def document_detail(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    passages = document.passages.filter(text__icontains=parameter(request, "q")).defer("vector")
    working = document.status in UNFINISHED
    return render_list(
        request, "knowledge/document.html", passages, document=document, working=working
    )


@require_POST
@permission_required("knowledge.add_document", raise_exception=True)
def upload(request: HttpRequest) -> HttpResponse:
    files = request.FILES.getlist("files")
    if not files:
        messages.error(request, _("Choose at least one file."))
    for file in files:
        try:
            added = services.add_document(file.name or "", file)
        except services.UploadRefused as reason:
            messages.error(request, f"{file.name}: {reason}")
            continue
        if added.duplicate:
            messages.info(
                request,
                _("%(name)s was already here, as %(existing)s.")
                % {"name": file.name, "existing": added.document.name},
            )
    return redirect("knowledge")


@require_POST
@permission_required("knowledge.change_document", raise_exception=True)
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    services.retry_document(get_object_or_404(Document, pk=pk))
    return redirect("knowledge")


@require_POST
@permission_required("knowledge.delete_document", raise_exception=True)
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    services.delete_document(document)
    messages.success(request, _("%(name)s has been deleted.") % {"name": document.name})
    return redirect("knowledge")
