import pytest
from django.core.files.base import ContentFile

from knowledge.carrying import merged
from knowledge.corrections import edit_passage, set_disabled, stamp
from knowledge.embedding import pack
from knowledge.models import Correction, Document, Passage
from knowledge.tasks import ingest_due_documents
from knowledge.versions import replace_file
from tests.knowledge.samples import CLASS_LIST, ingested
from tests.knowledge.upkeep import correct, post, replace, served

pytestmark = pytest.mark.django_db

TEXT = "# Horario\nAbrimos los martes a las 9.\n# Precios\nCocina cuesta 900 €."
UNDECIDED = "1 correction needs a decision"


@pytest.fixture
def guide():
    return ingested(TEXT)


def path_of(document, words):
    return f"passages/{document.passages.get(text__contains=words).pk}/"


def test_an_edit_is_embedded_by_the_worker_and_can_be_undone(admin_client, guide, embedder):
    Passage.objects.update(next_vector=b"x", next_embedder="otro")
    passage, before = guide.passages.first(), served()

    edit_passage(passage, "Horario\r\n Abrimos  los lunes.", based_on=stamp(passage.text))
    assert served() == before
    assert "Applying the correction" in admin_client.get(guide.get_absolute_url()).text
    ingest_due_documents()

    passage.refresh_from_db()
    assert (passage.text, passage.next_vector) == ("Horario\nAbrimos los lunes.", None)
    assert bytes(passage.vector) == pack(embedder.embed_passages([passage.text])[0])
    assert Document.objects.get().published_at > guide.published_at
    assert "lunes</ins>" in admin_client.get(f"/knowledge/{guide.pk}/passages/{passage.pk}/").text

    post(admin_client, guide, f"passages/{passage.pk}/restore/")
    assert (served(), Correction.objects.count()) == (before, 0)


def test_a_passage_is_disabled_at_once_and_used_again(admin_client, guide):
    path, published_at = path_of(guide, "Cocina"), guide.published_at

    for _ in range(2):
        admin_client.post(f"/knowledge/{guide.pk}/{path}disable/")
    assert "Cocina" not in served()
    assert Document.objects.get().published_at > published_at

    post(admin_client, guide, f"{path}enable/")
    assert ("Cocina" in served(), Correction.objects.count()) == (True, 0)


def test_a_refused_edit_stays_in_the_form(admin_client, guide):
    path, before = path_of(guide, "Cocina"), served()
    for text, reason in [
        ("…", "at least one word"),
        ("a" * 601, "this one has 601"),
        (CLASS_LIST.strip(), "personal records"),
        ("De Pedro.", "Someone changed this passage"),
    ]:
        page = post(admin_client, guide, path, text=text)
        assert reason in page
        assert text in page
    assert stamp("Precios\nCocina cuesta 900 €.") in page
    page = post(admin_client, guide, "passages/0/", text="De Pedro.")
    assert "your text was not saved" in page
    assert "De Pedro." in page
    assert served() == before


def test_an_edit_that_the_embedder_cannot_read_whole_is_kept_but_not_used(
    admin_client, guide, embedder, monkeypatch
):
    monkeypatch.setattr(embedder, "reads_whole", lambda text: False)

    assert "longer than the search can read" in correct(admin_client, guide, "martes", "lunes")

    assert "martes" in served()
    assert "lunes" in admin_client.get(f"/knowledge/{guide.pk}/{path_of(guide, 'martes')}").text


def test_corrections_follow_passages_that_have_not_changed(admin_client, guide):
    correct(admin_client, guide, "martes", "lunes")
    post(admin_client, guide, f"{path_of(guide, 'Cocina')}disable/")

    page = replace(admin_client, guide, f"# Becas\nEn mayo.\n{TEXT}")

    assert served() == "Becas\nEn mayo.\nHorario\nAbrimos los lunes a las 9."
    assert "needs a decision" not in page


def test_a_correction_is_applied_again_and_a_rollback_keeps_the_first(admin_client, guide):
    correct(admin_client, guide, "martes", "lunes")

    assert UNDECIDED in replace(admin_client, guide, TEXT.replace("las 9", "las 8"))
    assert "A correction no longer fits" in admin_client.get("/knowledge/").text
    path = f"corrections/{Correction.objects.get().pk}/"
    shown = admin_client.get(f"/knowledge/{guide.pk}/{path}").context
    page = post(
        admin_client, guide, f"{path}?passage={shown['passage'].pk}", **shown["form"].initial
    )

    assert "lunes a las 8" in served()
    assert UNDECIDED not in page

    post(admin_client, guide, "versions/1/restore/")
    assert "lunes a las 9" in served()


def test_a_lost_disabling_is_made_again_or_dropped(admin_client, guide):
    post(admin_client, guide, f"{path_of(guide, 'Cocina')}disable/")
    replace(admin_client, guide, TEXT.replace("900", "950"))
    path, target = f"corrections/{Correction.objects.get().pk}/", guide.passages.last()
    assert "Disable this passage" in admin_client.get(f"/knowledge/{guide.pk}/{path}").text

    post(admin_client, guide, f"{path}?passage={target.pk}")
    assert "Cocina" not in served()

    assert UNDECIDED in replace(admin_client, guide, TEXT.replace("900", "990"))
    path = f"corrections/{Correction.objects.undecided().get().pk}/drop/"
    assert UNDECIDED not in post(admin_client, guide, path)
    assert "990" in served()


def test_a_correction_that_the_new_file_has_itself_needs_no_decision(admin_client, guide):
    correct(admin_client, guide, "martes", "lunes")

    assert UNDECIDED not in replace(admin_client, guide, TEXT.replace("martes", "lunes"))


def test_the_corrected_line_under_another_heading_does_not_settle_it(admin_client):
    text = "# Cocina\nPrecio: {} €\n# Arte\nPrecio: 950 €"
    document = ingested(text.format(900))
    correct(admin_client, document, "900", "950")

    assert UNDECIDED in replace(admin_client, document, text.format(925))


def test_corrections_made_while_a_version_is_embedded_are_kept(guide, embedder, monkeypatch):
    (hours, prices), embed = guide.passages.all(), embedder.embed_passages

    def correct_then_embed(texts):
        monkeypatch.setattr(embedder, "embed_passages", embed)
        edit_passage(hours, "Abrimos los lunes.", based_on=stamp(hours.text))
        set_disabled(prices, True)
        return embed(texts)

    monkeypatch.setattr(embedder, "embed_passages", correct_then_embed)
    longer = ContentFile(f"{TEXT}\n# Becas\nEn mayo.".encode())
    replace_file(guide, guide.name, longer, based_on=guide.checksum)
    ingest_due_documents()

    assert served() == "Abrimos los lunes.\nBecas\nEn mayo."


@pytest.mark.parametrize(
    ("edited", "current", "expected"),
    [
        ("Cocina: 900 €", "Arte: 5 €\nCocna: 950 €", ("Arte: 5 €\nCocina: 950 €", True)),
        ("Cocna: 900 € al año", "Cocna: 950 €", ("Cocna: 950 € al año", True)),
        ("Cocina: 910 €", "Cocna: 950 €", ("Cocina: 950 €", False)),
    ],
)
def test_an_edit_is_proposed_again_but_never_over_the_documents_own_change(
    edited, current, expected
):
    proposal = merged("Cocna: 900 €", edited, current)

    assert (proposal.text, proposal.complete) == expected
