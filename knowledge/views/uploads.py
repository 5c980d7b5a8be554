from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from knowledge import duplicates, services
from knowledge.forms import PlacementForm
from knowledge.models import Document
from knowledge.problems import Refused

DATES_IGNORED = gettext_lazy(
    "The dates that you chose were not applied. "
    "Change them on the document's page, under “Collection and dates”."
)


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    """The page's script sends one file at a time, and shows the messages where it is."""
    files, form = request.FILES.getlist("files"), PlacementForm(request.POST)
    if not files:
        messages.error(request, _("Choose at least one file."))
    for file in files:
        name = file.name or ""
        try:
            if not form.is_valid():
                raise Refused(" ".join(str(e) for errors in form.errors.values() for e in errors))
            by = request.user.get_username()
            added = services.upload_document(name, file, form.placement, by=by)
        except Refused as reason:
            messages.error(request, f"{name}: {reason}")
        else:
            if added.dates_ignored:
                messages.warning(request, f"{_remark(name, added)} {DATES_IGNORED}")
            elif remark := _remark(name, added):
                messages.info(request, remark)
    if request.headers.get("HX-Request"):
        return render(request, "knowledge/_upload_messages.html")
    return redirect("knowledge")


@require_POST
def decide(request: HttpRequest, pk: int, rival_pk: int | None = None) -> HttpResponse:
    """About an upload whose name was taken: it replaces that document, or else both stay."""
    rival = None if rival_pk is None else get_object_or_404(Document, pk=rival_pk)
    try:
        document = Document.objects.get(pk=pk)
        if rival is None:
            duplicates.keep_both(document)
            return redirect(document)
        return redirect(duplicates.replace_with(document, rival))
    except Refused as reason:
        messages.error(request, str(reason))
        return redirect("document", pk)
    except Document.DoesNotExist:  # As after a double click.
        return redirect(rival or "knowledge")


def _remark(name: str, added: services.Added) -> str:
    document = added.document
    if added.duplicate:
        text, other = _("%(name)s was already here, as %(existing)s."), document
    elif twin := duplicates.twins(document).first():
        text, other = _("%(name)s is also in the collection %(collection)s, as %(existing)s."), twin
    elif document.status == Document.Status.UNDECIDED:
        text, other = (
            _("%(name)s is not in use yet: say below whether it is a new version."),
            document,
        )
    elif namesakes := duplicates.namesakes(document):
        text = _("The collection %(collection)s has another document called %(existing)s.")
        other = namesakes[0]
    else:
        return ""
    return text % {"name": name, "existing": other.name, "collection": other.collection.name}
