from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from base.pages import parameter
from knowledge.answers import services
from knowledge.answers.forms import AnswerForm
from knowledge.answers.models import ApprovedAnswer, UnansweredQuestion
from knowledge.answers.review import review
from knowledge.answers.summary import latest, phrasings_of_group
from knowledge.answers.words.lexicon import LANGUAGES
from knowledge.models import DEFAULT_COLLECTION
from knowledge.slots import agent_texts


@require_http_methods(["GET", "HEAD", "POST"])
def write(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _editor(request, AnswerForm(initial=_suggested(request)))
    form = AnswerForm(request.POST)
    if not form.is_valid():
        return _editor(request, form)
    by, group_id = request.user.get_username(), form.cleaned_data["group"]
    return _saved(request, form, services.create_answer(form.draft, by=by, group_id=group_id))


@require_http_methods(["GET", "HEAD", "POST"])
def answer_detail(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        return _edit(request, pk)
    answer = get_object_or_404(ApprovedAnswer, pk=pk)
    initial: dict[str, Any] = {
        "questions": answer.questions,
        "text": answer.text,
        "collection": answer.collection.name,
        "language": answer.language,
        "valid_from": answer.valid_from,
        "valid_until": answer.valid_until,
        "based_on": answer.version,
    }
    if (asked := _latest_of_group(request)) and asked.group_id:
        phrasings = dict.fromkeys([*answer.phrasings, *phrasings_of_group(asked.group_id)])
        initial |= {"questions": "\n".join(phrasings), "group": asked.group_id}
    return _editor(request, AnswerForm(initial=initial), answer)


@require_POST
def preview(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """It changes nothing."""
    form = AnswerForm(request.POST)
    form.full_clean()
    return render(request, "answers/_review.html", {"review": review(form.draft, pk=pk)})


def _edit(request: HttpRequest, pk: int) -> HttpResponse:
    typed = request.POST.copy()
    form = AnswerForm(typed)
    try:
        if not form.is_valid():
            return _editor(request, form, ApprovedAnswer.objects.get(pk=pk))
        answer = services.edit_answer(
            pk,
            form.draft,
            by=request.user.get_username(),
            based_on=form.cleaned_data["based_on"],
            group_id=form.cleaned_data["group"],
        )
    except ApprovedAnswer.DoesNotExist:
        form.add_error(None, _("Someone has deleted this answer. Save your text as a new one."))
        return _editor(request, form)
    except services.ChangedMeanwhile as change:
        problem = _(
            "This answer was edited or suspended while you had it open. It now says: “%(text)s” "
            "Save again to replace it with yours."
        )
        form.add_error(None, problem % {"text": change.current.text})
        typed["based_on"] = change.current.version
        return _editor(request, form, change.current)
    return _saved(request, form, answer)


def _saved(request: HttpRequest, form: AnswerForm, answer: ApprovedAnswer) -> HttpResponse:
    if review(form.draft, pk=answer.pk).collisions:
        messages.warning(request, _("Saved, but another answer has one of the same questions."))
        return redirect(answer)
    messages.success(request, _("The answer has been approved and saved."))
    return redirect("unanswered" if form.cleaned_data["group"] else "answers")


def _suggested(request: HttpRequest) -> dict[str, Any]:
    """From a group of unanswered questions, or from a question that was tried."""
    if not ((asked := _latest_of_group(request)) and asked.group_id):
        language = parameter(request, "language")
        return {
            "questions": parameter(request, "question"),
            "collection": parameter(request, "collection") or DEFAULT_COLLECTION,
            "language": language if language in LANGUAGES else "es",
        }
    # In a collection that the agent who was asked reads.
    read = [each.collections for each in agent_texts() if each.name == asked.call.agent_name]
    return {
        "questions": "\n".join(phrasings_of_group(asked.group_id)),
        "collection": read[0][0] if read and read[0] else DEFAULT_COLLECTION,
        "language": asked.language,
        "group": asked.group_id,
    }


def _latest_of_group(request: HttpRequest) -> UnansweredQuestion | None:
    group = parameter(request, "group")
    may_read = request.user.has_perm("telemetry.view_call")  # The questions are callers' words.
    if not (may_read and group.isdecimal() and len(group) < 19):
        return None
    return latest(UnansweredQuestion.objects.filter(group=int(group))).first()


def _editor(
    request: HttpRequest, form: AnswerForm, answer: ApprovedAnswer | None = None
) -> HttpResponse:
    checked = review(form.draft, pk=answer.pk if answer else None)
    context = {"form": form, "answer": answer, "review": checked}
    return render(request, "answers/editor.html", context)
