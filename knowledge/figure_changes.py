"""Follow a changed figure to the approved answers, prompts and documents that still give it.

Reading the texts is slow, so a review is made first, and recorded in the transaction of the change.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from typing import Any

from django.db import transaction
from django.utils import timezone

from knowledge.answers.models import ApprovedAnswer
from knowledge.figures.comparing import Change, changes_between
from knowledge.figures.holding import Finding, OldFigures, Sieve
from knowledge.figures.lines import Line, lines_of
from knowledge.figures.statements import statement_of, words_of
from knowledge.models import Document, FigureChange, OldFigure, Passage, Validity
from knowledge.slots import agent_texts

Cause = FigureChange.Cause

_MOST_FROM_ONE_DOCUMENT = 10
_MOST_FROM_DOCUMENTS = 200


@dataclass(frozen=True)
class Review:
    figures: OldFigures = field(default_factory=lambda: OldFigures([], []))
    places: Sequence[OldFigure] = ()  # All but the approved answers.
    is_ahead: bool = False  # Of a document whose first day is still to come.

    def record(self, document: Document, cause: Cause, *, by: str = "") -> None:
        """Suspend the answers. They are read here, so that one saved a moment ago is not missed."""
        if not self.figures:
            return
        wanted = {place.document_id for place in self.places}
        existing = {None, *Document.objects.filter(pk__in=wanted).values_list("pk", flat=True)}
        places = [*self._in_answers(), *(p for p in self.places if p.document_id in existing)]
        if not places:
            return
        now = timezone.now()
        change = FigureChange.objects.create(
            document=document, document_name=document.name, cause=cause, author=by, created_at=now
        )
        for place in places:
            place.change = change
        OldFigure.objects.bulk_create(places)
        answers = ApprovedAnswer.objects.filter(pk__in=change.old_figures.values("answer"))
        answers.update(updated_at=now)
        answers.filter(suspended_at=None).update(suspended_at=now)

    def _in_answers(self) -> Iterator[OldFigure]:
        for answer in ApprovedAnswer.objects.select_for_update().order_by("pk"):
            if self.is_ahead and not answer.is_scheduled:
                continue
            for finding in self.figures.found_in(_spoken(answer), words_of(answer.questions)):
                yield _place(finding, answer=answer)


def review_change(document: Document, old: Sequence[str], new: Sequence[str]) -> Review:
    """Of the passages that it serves. Before its first day, only scheduled answers rest on it."""
    is_ahead = document.validity == Validity.FUTURE
    if not (document.is_in_use or is_ahead):
        return Review()
    new_lines = lines_of(new, title=document.name)
    changes = changes_between(lines_of(old, title=document.name), new_lines)
    if not (figures := OldFigures(changes, new_lines)):
        return Review()
    if is_ahead:
        return Review(figures, is_ahead=True)
    in_documents = chain(
        (_place(finding, document=document) for finding in figures.left_standing()),
        (
            _place(finding, document_id=pk)
            for pk, lines in _other_documents(document)
            for finding in figures.found_in(lines)[:_MOST_FROM_ONE_DOCUMENT]
        ),
    )
    return Review(figures, [*_in_prompts(figures), *islice(in_documents, _MOST_FROM_DOCUMENTS)])


def review_withdrawal(document: Document) -> Review:
    """For one that expires or is deleted: what rested on it, and on no other document."""
    said = [line for answer in ApprovedAnswer.objects.all() for line in _spoken(answer)]
    said += [line for a in agent_texts() for line in lines_of([a.text], language=a.language)]
    given = [figure for line in said for figure in statement_of(line).figures]
    keys = {(figure.sort, figure.key) for figure in given}
    changes = [
        Change(statement, figure)
        for statement in Sieve(given).statements(
            lines_of(document.served_texts(), title=document.name)
        )
        for figure in statement.figures
        if (figure.sort, figure.key) in keys
    ]
    standing = (line for _, lines in _other_documents(document) for line in lines)
    figures = OldFigures(changes, standing, withdrawn=True)
    return Review(figures, list(_in_prompts(figures)))


def note_expiry(document_pk: int) -> None:
    """The worker's job when a last day has passed. If it runs twice, it lists things twice."""
    expired = Document.objects.filter(pk=document_pk, valid_until__lt=timezone.localdate())
    if document := expired.first():
        review = review_withdrawal(document)
        with transaction.atomic():
            if expired.select_for_update().first():
                review.record(document, Cause.EXPIRED)


def reasons_for(answer: ApprovedAnswer) -> list[OldFigure]:
    """Why it is suspended, oldest first. Each has `old`, `new`, `source` and its `change`."""
    if answer.suspended_at is None:
        return []
    since = answer.old_figures.filter(change__created_at__gte=answer.suspended_at)
    return list(since.select_related("change"))


def mark_checked(change: FigureChange, *, by: str) -> None:
    """Its answers stay suspended: each is put back on its own page."""
    unchecked = FigureChange.objects.filter(pk=change.pk, checked_at=None)
    unchecked.update(checked_at=timezone.now(), checked_by=by)


def _spoken(answer: ApprovedAnswer) -> list[Line]:
    return lines_of([answer.text], language=answer.language)


def _in_prompts(figures: OldFigures) -> Iterator[OldFigure]:
    for agent in agent_texts():
        for finding in figures.found_in(lines_of([agent.text], language=agent.language)):
            yield _place(finding, agent_name=agent.name, agent_url=agent.url)


def _other_documents(document: Document) -> Iterator[tuple[int, list[Line]]]:
    others = Document.objects.in_use().exclude(pk=document.pk)
    passages = Passage.objects.filter(document__in=others, disabled=False)
    rows = passages.values_list("document", "document__name", "text")
    for (pk, name), own in groupby(rows, key=lambda row: row[:2]):
        yield pk, lines_of((text for *_, text in own), title=name)


def _place(finding: Finding, **where: Any) -> OldFigure:
    change = finding.change
    return OldFigure(
        old=change.old.shown,
        new=change.new.shown if change.new else "",
        source=change.statement.line.text,
        excerpt=finding.line.text,
        **where,
    )
