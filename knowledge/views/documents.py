from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from base.pages import parameter, render_list
from knowledge import services
from knowledge.ingestion import UNFINISHED
from knowledge.limits import MAX_FILE_MB, MAX_PDF_PAGES
from knowledge.models import Document
from knowledge.problems import Problem
from knowledge.progress import worker_has_stopped


@require_safe
def document_list(request: HttpRequest) -> HttpResponse:
    documents = (
        Document.objects.filter(name__icontains=parameter(request, "q"))
        .annotate(passage_count=Count("passages"))
        .order_by("-pk")
    )
    if status := parameter(request, "status"):
        documents = documents.filter(status=status)
    working = Document.objects.filter(status__in=UNFINISHED).exists()
    return render_list(
        request,
        "knowledge/documents.html",
        documents,
        status=status,
        statuses=Document.Status.choices,
        working=working,
        worker_stopped=working and worker_has_stopped(),
        accepted=",".join(sorted(services.ACCEPTED_SUFFIXES)),
        max_bytes=services.MAX_FILE_BYTES,
        max_megabytes=MAX_FILE_MB,
        max_pages=MAX_PDF_PAGES,
        too_large=Problem.TOO_LARGE.message,
    )


@require_safe
def document_detail(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    passages = document.passages.filter(text__icontains=parameter(request, "q")).defer("vector")
    working = document.status in UNFINISHED
    return render_list(
        request,
        "knowledge/document.html",
        passages,
        document=document,
        working=working,
        worker_stopped=working and worker_has_stopped(),
    )


@require_POST
@permission_required("knowledge.add_document", raise_exception=True)
def upload(request: HttpRequest) -> HttpResponse:
    """The page's script sends one file at a time, and shows the messages where it is."""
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
    if request.headers.get("HX-Request"):
        return render(request, "knowledge/_upload_messages.html")
    return redirect("knowledge")


@permission_required("knowledge.change_document", raise_exception=True)
@require_safe
def download(request: HttpRequest, pk: int) -> HttpResponse:
    """Only for those who may confirm a held document, since the file may hold anything."""
    document = get_object_or_404(Document, pk=pk)
    try:
        with document.file.open("rb") as file:
            response = HttpResponse(file.read(), content_type="application/octet-stream")
    except FileNotFoundError:
        messages.error(request, Problem.FILE_MISSING.message)
        return redirect("document", pk)
    name = f"{document.name}.txt" if document.is_written else document.name
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response


@require_POST
@permission_required("knowledge.change_document", raise_exception=True)
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    services.retry_document(get_object_or_404(Document, pk=pk))
    return redirect("knowledge")


@require_POST
@permission_required("knowledge.change_document", raise_exception=True)
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    if request.POST.get("checksum") == document.checksum:
        services.confirm_document(document, by=request.user.get_username())
    else:
        messages.error(request, _("Someone has changed this document. Check it again."))
    return redirect("document", pk)


@require_POST
@permission_required("knowledge.delete_document", raise_exception=True)
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    services.delete_document(document)
    messages.success(request, _("%(name)s has been deleted.") % {"name": document.name})
    return redirect("knowledge")
