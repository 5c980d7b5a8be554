from datetime import timedelta

import pytest
from django.template.loader import render_to_string
from django.utils import timezone

from base.jobs.models import Job
from knowledge import figure_changes
from knowledge.answers.models import ApprovedAnswer
from knowledge.figure_changes import reasons_for
from knowledge.models import Collection, Document, FigureChange
from knowledge.slots import AgentText
from knowledge.tasks import ingest_due_documents
from tests.knowledge.samples import fee_table, ingested
from tests.knowledge.upkeep import correct, post, replace, served

pytestmark = pytest.mark.django_db

ALERT = "old figures are still given elsewhere"


@pytest.fixture
def fees():
    return ingested(fee_table(), "precios.csv")


def answer(text):
    collection = Collection.objects.get()
    return ApprovedAnswer.objects.create(collection=collection, questions="¿Precio?", text=text)


def suspended():
    return [each.text for each in ApprovedAnswer.objects.exclude(suspended_at=None)]


def test_a_new_price_lists_what_gives_the_old_one(admin_client, fees, monkeypatch):
    agent = AgentText("Gabriel", "/agents/gabriel/", "es", "Ofrece Cocina por 1200 euros.", ())
    monkeypatch.setattr(figure_changes, "agent_texts", lambda: [agent])
    cooking = answer("Cocina cuesta mil doscientos euros.")
    answer("Enfermería cuesta 1.200 €.")
    leaflet = ingested("Un viaje, por 1.200 €. Ven a Cocina por 1.200 €.", "folleto.txt")

    assert ALERT in replace(admin_client, fees, fee_table("1300"))

    assert suspended() == [cooking.text]
    change = FigureChange.objects.get()
    assert [(p.answer, p.agent_name, p.document) for p in change.old_figures.all()] == [
        (cooking, "", None),
        (None, "Gabriel", None),
        (None, "", leaflet),
    ]
    before = cooking.updated_at
    cooking.refresh_from_db()
    assert cooking.updated_at > before
    why = render_to_string("knowledge/_why_suspended.html", {"answer": cooking})
    assert "<strong>1200 €</strong> is now <strong>1300 €</strong>" in why
    assert "Ven a Cocina por 1.200 €." in admin_client.get("/knowledge/figures/").text
    assert ALERT in admin_client.get("/knowledge/").text

    admin_client.post(f"/knowledge/figures/{change.pk}/check/")

    assert ALERT not in admin_client.get("/knowledge/").text
    assert "Checked by admin" in admin_client.get("/knowledge/figures/?show=checked").text
    assert suspended() == [cooking.text]


def test_an_answer_that_was_put_back_is_suspended_again_for_the_new_reason_only(admin_client, fees):
    cooking = answer("Cocina cuesta 1.200 €.")
    replace(admin_client, fees, fee_table("1300"))
    ApprovedAnswer.objects.update(text="Cocina cuesta 1.300 €.", suspended_at=None)
    assert not FigureChange.objects.unchecked().exists()

    post(admin_client, fees, "versions/1/restore/")

    cooking.refresh_from_db()
    (reason,) = reasons_for(cooking)
    assert (reason.old, reason.new, reason.change.cause) == ("1300 €", "1200 €", "rollback")
    assert FigureChange.objects.unchecked().get() == reason.change


def test_a_version_is_not_published_without_its_suspensions(admin_client, fees, monkeypatch):
    answer("Cocina cuesta 1.200 €.")
    monkeypatch.setattr(figure_changes.OldFigure.objects, "bulk_create", lambda places: 1 / 0)

    replace(admin_client, fees, fee_table("1300"))

    assert ("1300" in served(), suspended()) == (False, [])


def test_correcting_and_disabling_a_passage_suspend_too(admin_client, fees):
    answer("Cocina cuesta 1.200 €.")
    answer("Enfermería cuesta 1.200 €.")

    correct(admin_client, fees, "Mañana; Precio: 1200", "Mañana; Precio: 1250")
    assert suspended() == ["Cocina cuesta 1.200 €."]

    post(admin_client, fees, f"passages/{fees.passages.get().pk}/disable/")
    assert len(suspended()) == 2


def test_a_document_that_contradicts_itself_is_listed(admin_client):
    text = "# Precios\nCocina cuesta {} €.\n# Oferta\nEstudia Cocina por solo 900 €."
    document = ingested(text.format(900))

    replace(admin_client, document, text.format(950))

    place = document.old_figures.get()
    assert (place.excerpt, place.new) == ("Estudia Cocina por solo 900 €.", "950 €")


def test_deleting_suspends_what_no_other_document_bears_out(admin_client, fees):
    ingested("Enfermería cuesta 1.200 €.", "folleto.txt")
    for text in ("Cocina cuesta 1.200 €.", "Enfermería cuesta 1.200 €.", "Abrimos a las 9:00."):
        answer(text)

    assert ALERT in post(admin_client, fees, "delete/")

    assert suspended() == ["Cocina cuesta 1.200 €."]
    assert "Document deleted" in admin_client.get("/knowledge/figures/").text


def test_an_answer_is_suspended_when_its_documents_last_day_ends(admin_client, fees):
    answer("Cocina cuesta 1.200 €.")
    today = timezone.localdate()
    post(admin_client, fees, "place/", valid_until=today + timedelta(days=9))
    post(admin_client, fees, "place/", valid_until=today)
    midnight = timezone.localtime(Job.objects.get().available_at)
    assert (midnight.date(), midnight.hour, suspended()) == (today + timedelta(days=1), 0, [])

    Document.objects.update(valid_until=today - timedelta(days=1))
    Job.objects.update(available_at=timezone.now())
    ingest_due_documents()

    assert len(suspended()) == 1


def test_a_last_day_in_the_past_suspends_at_once_and_only_once(admin_client, fees):
    answer("Cocina cuesta 1.200 €.")

    for _ in range(2):
        post(admin_client, fees, "place/", valid_until="2020-01-01")

    assert (len(suspended()), FigureChange.objects.get().cause) == (1, "expired")


def test_a_change_to_next_years_fees_suspends_the_answers_that_wait_for_them(admin_client, fees):
    first_day = timezone.localdate() + timedelta(days=30)
    Document.objects.update(valid_from=first_day)
    answer("Cocina costará 1.200 €.")
    ApprovedAnswer.objects.update(valid_from=first_day)
    answer("Cocina cuesta 1.200 €.")

    replace(admin_client, fees, fee_table("1300"))

    assert suspended() == ["Cocina costará 1.200 €."]
