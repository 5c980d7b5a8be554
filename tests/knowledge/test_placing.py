from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from knowledge import placing
from knowledge.answers.models import ApprovedAnswer
from knowledge.models import Collection, Document
from knowledge.slots import AgentText
from knowledge.views import collections
from tests.knowledge.samples import fee_table, ingested, queued
from tests.knowledge.upkeep import post, served, upload

pytestmark = pytest.mark.django_db


def day(offset):
    return timezone.localdate() + timedelta(days=offset)


def listed(client, query):
    return [document.name for document in client.get(f"/knowledge/?{query}").context["page"]]


def test_a_collection_is_created_once_and_takes_uploads_and_writing(admin_client):
    for name, error in [("Ventas", ""), (" ventas", "of that name already"), (" ", "needs a name")]:
        assert error in admin_client.post("/knowledge/collections/", {"name": name}).text
    queued()

    upload(admin_client, "Oferta.", "a.txt", collection="Ventas", valid_until="2099-06-30")
    admin_client.post("/knowledge/write/", {"title": "B", "text": "Más.", "collection": "Ventas"})

    assert listed(admin_client, "collection=Ventas") == ["B", "a.txt"]
    assert str(Document.objects.get(name="a.txt").valid_until) == "2099-06-30"


def test_only_an_empty_collection_that_no_agent_names_is_deleted(admin_client, monkeypatch):
    agents = [
        AgentText("Gabriel", "/g/", "es", "", ("ventas",)),
        AgentText("Ana", "/", "es", "", ()),
    ]
    for module in (placing, collections):
        monkeypatch.setattr(module, "agent_texts", lambda: agents)
    queued()
    for name in ("ventas", "respuestas", "vacía"):
        Collection.objects.create(name=name)
    ApprovedAnswer.objects.create(collection=Collection.objects.get(name="respuestas"))

    for collection in Collection.objects.all():
        response = admin_client.post(f"/knowledge/collections/{collection.pk}/delete/", follow=True)

    assert "out of these agents: Gabriel." in response.text
    assert {each.name: len(users) for each, users in response.context["page"]} == {
        "general": 1,
        "respuestas": 1,
        "ventas": 2,
    }


def test_a_reader_changes_no_collection(staff_client):
    assert staff_client.get("/knowledge/collections/").status_code == 200
    for path in ("collections/", "collections/1/delete/", "figures/1/check/"):
        assert staff_client.post(f"/knowledge/{path}", {"name": "a"}).status_code == 403


def test_moving_tells_search_and_never_makes_two_copies(admin_client):
    document = ingested("Uno.", "a.txt")
    published_at = document.published_at
    queued("Uno.", "b.txt", "llena")
    Collection.objects.create(name="ventas")

    refused = post(admin_client, document, "place/", collection="llena", valid_until="2099-01-01")
    assert "already has this very file, as b.txt" in refused
    document.refresh_from_db()
    assert document.valid_until is None

    post(admin_client, document, "place/", collection="ventas")
    document.refresh_from_db()
    assert (document.collection.name, document.published_at > published_at) == ("ventas", True)


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"valid_from": "2027-02-01", "valid_until": "2027-01-01"}, "cannot come before"),
        ({"valid_until": "pronto"}, "Enter a valid date"),
        ({"collection": "borrada"}, "has been deleted"),
    ],
)
def test_an_upload_with_unusable_choices_is_refused(admin_client, fields, error):
    assert error in upload(admin_client, "Uno.", "a.txt", **fields)
    assert not Document.objects.exists()


def test_a_duplicate_keeps_its_dates_and_says_so(admin_client):
    def written(**dates):
        form = {"title": "B", "text": "Más."} | dates
        return admin_client.post("/knowledge/write/", form, follow=True).text

    for add in (partial(upload, admin_client, "Uno.", "a.txt"), written):
        pages = [add(valid_until=last) for last in (day(50), day(50), "", day(400))]

        assert ["were not applied" in page for page in pages] == [False, False, False, True]
    assert [document.valid_until for document in Document.objects.all()] == [day(50)] * 2


def test_documents_are_marked_and_filtered_by_their_dates(admin_client):
    dates = {"expired": (None, day(-1)), "expiring": (day(0), day(0)), "future": (day(1), day(2))}
    for name, (first, last) in (dates | {"lasting": (None, day(31))}).items():
        document = queued(name, f"{name}.txt")
        Document.objects.filter(pk=document.pk).update(valid_from=first, valid_until=last)

    for validity in dates:
        assert listed(admin_client, f"validity={validity}") == [f"{validity}.txt"]
    page = admin_client.get("/knowledge/").text
    assert [page.count(b) for b in ("Expired after", "Expires after", "Not valid until")] == [1] * 3


def test_a_twin_is_noticed_in_another_collection_and_in_other_bytes(admin_client):
    first = ingested(fee_table(), "precios.csv", "ventas")
    told = upload(admin_client, fee_table(), "tarifas.csv")
    assert "also in the collection ventas, as precios.csv" in told
    assert "Same text as another" not in admin_client.get("/knowledge/").text

    upload(admin_client, "\ufeff" + fee_table().replace(";", ","), "excel.csv")

    assert admin_client.get("/knowledge/").text.count("Same text as another") == 2
    assert admin_client.get(first.get_absolute_url()).text.count("has the same text") == 2


@pytest.fixture
def namesake(admin_client):
    def uploaded(**fields):
        old = ingested(fee_table(), "precios.csv")
        told = upload(admin_client, fee_table("1300"), "Precios (1).csv", **fields)
        assert "whether it is a new version" in told
        assert "1300" not in served()
        return old, Document.objects.exclude(pk=old.pk).get()

    return uploaded


def test_a_file_of_the_same_name_becomes_a_version_with_its_dates(admin_client, namesake):
    old, new = namesake(valid_until=day(300))
    assert "Make it the new version" in admin_client.get(new.get_absolute_url()).text

    post(admin_client, new, f"replaces/{old.pk}/")
    again = admin_client.post(f"/knowledge/{new.pk}/replaces/{old.pk}/")

    assert again.url == old.get_absolute_url()
    document = Document.objects.get()
    assert (document, document.version_number, document.valid_until) == (old, 2, day(300))
    assert served().count("Cocina") == served().count("1300") == 1


def test_a_file_of_the_same_name_may_stay_beside_the_other(admin_client, namesake):
    post(admin_client, namesake()[1], "keep/")

    assert served().count("Cocina") == 2


def test_next_years_file_takes_over_on_its_first_day(admin_client, namesake):
    old, new = namesake(valid_from=day(10))

    post(admin_client, new, f"replaces/{old.pk}/")

    assert Document.objects.in_use().get().valid_until == day(9)
    assert Document.objects.get(pk=new.pk).status == "ready"
