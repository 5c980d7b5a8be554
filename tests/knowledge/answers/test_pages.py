import pytest
from django.urls import reverse
from django.utils import timezone

from knowledge.answers.models import ApprovedAnswer, QuestionGroup
from knowledge.answers.unanswered import group_unanswered
from knowledge.slots import AgentText

FORM = {"questions": "¿Hay piscina?", "text": "No.", "collection": "general", "language": "es"}
WRITE = "/knowledge/answers/write/"


def suspend(answer):
    ApprovedAnswer.objects.filter(pk=answer.pk).update(suspended_at=timezone.now())
    answer.refresh_from_db()


def titles(client, **filters):
    return [group.title for group in client.get(reverse("unanswered"), filters).context["groups"]]


def test_an_answer_is_saved_once_with_who_approved_it(admin_client):
    typed = FORM | {"questions": " ¿Hay piscina?\r\n\r\n¿Hay piscina?\r\n¿Se puede nadar?"}
    admin_client.post(WRITE, typed)
    page = admin_client.post(WRITE, typed, follow=True)

    assert ApprovedAnswer.objects.get().phrasings == ["¿Hay piscina?", "¿Se puede nadar?"]
    assert "Approved by admin" in page.text


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"questions": "Hola, buenos días"}, "does not say what the question is about"),
        ({"questions": "piscina " * 50}, "one question on each line"),
        ({"text": "** 😀"}, "at least one word"),
        ({"text": "No. " * 300}, "at most 1000"),
        ({"collection": "gone"}, "valid choice"),
        ({"valid_from": "2027-02-01", "valid_until": "2027-01-01"}, "cannot come before"),
    ],
)
def test_bad_input_is_explained(admin_client, change, error):
    assert error in admin_client.post(WRITE, FORM | change).text
    assert not ApprovedAnswer.objects.exists()


def test_a_link_with_an_unknown_language_opens_in_spanish(admin_client):
    page = admin_client.get(WRITE, {"question": "¿Abren el 12 de mayo?", "language": "xx"})

    assert page.context["form"].initial["language"] == "es"


def test_the_preview_shows_the_speech_and_warns(admin_client, approve):
    other = approve("¿Tiene piscina el centro?")
    typed = FORM | {"text": "**No** hay 😀. Lo siento.", "questions": "¿Hay piscina?\n¿Cuánto es?"}

    page = admin_client.post(reverse("answer-preview"), typed).text

    assert ">No hay.</p>" in page
    assert other.get_absolute_url() in page
    assert "“¿Cuánto es?” is very general" in page
    own = admin_client.post(reverse("answer-preview", args=[other.pk]), typed).text
    assert "also fits" not in own


def test_answers_collide_only_on_the_same_days(admin_client, approve):
    approve("¿Hay piscina?", valid_until="2090-06-30")
    later = admin_client.post(WRITE, FORM | {"valid_from": "2090-07-01"}, follow=True)
    assert "another answer" not in later.text
    assert "also fits another answer" in admin_client.post(WRITE, FORM, follow=True).text


def test_the_list_filters_and_puts_suspended_answers_first(staff_client, approve):
    suspended, other = approve(), approve("¿Hay piscina?", collection="sport")
    suspend(suspended)

    def rows(**filters):
        return list(staff_client.get(reverse("answers"), filters).context["page"])

    assert rows() == [suspended, other]
    assert rows(status="suspended") == rows(q="aparcamiento") == [suspended]
    assert rows(status="in_use") == rows(collection="sport") == [other]
    assert "1 answer is suspended" in staff_client.get(reverse("answers")).text


@pytest.mark.parametrize("route", ["answer", "answer-confirm"])
def test_editing_or_confirming_reinstates_only_what_was_seen(admin_client, approve, route):
    answer = approve()
    url, before = reverse(route, args=[answer.pk]), answer.version
    suspend(answer)
    assert "are not saying this answer" in admin_client.get(answer.get_absolute_url()).text

    admin_client.post(url, FORM | {"based_on": before})
    assert not ApprovedAnswer.objects.in_use().exists()

    admin_client.post(url, FORM | {"based_on": answer.version})
    assert ApprovedAnswer.objects.in_use().get().approved_by == "admin"


def test_a_colleagues_edit_is_shown_before_it_is_replaced(admin_client, approve):
    answer = approve()
    url, opened = answer.get_absolute_url(), {"based_on": answer.version}
    admin_client.post(url, FORM | opened | {"text": "Suyo."})

    page = admin_client.post(url, FORM | opened | {"text": "Mío."})
    assert "It now says: “Suyo.”" in page.text

    admin_client.post(url, page.context["form"].data.dict())
    assert ApprovedAnswer.objects.get().text == "Mío."


def test_text_survives_the_deletion_of_its_answer(admin_client, approve):
    answer = approve()
    admin_client.post(reverse("answer-delete", args=[answer.pk]))

    page = admin_client.post(answer.get_absolute_url(), FORM).text

    assert "Someone has deleted this answer" in page
    assert "¿Hay piscina?" in page
    assert f'action="{WRITE}"' in page


def test_a_colleague_without_permission_only_reads(staff_client, approve):
    answer = approve()
    page = staff_client.get(answer.get_absolute_url()).text
    assert "¿Hay aparcamiento?" in page
    assert "<textarea" not in page

    routes = [
        "answer",
        "answer-confirm",
        "answer-delete",
        "unanswered-dismiss",
        "unanswered-restore",
    ]
    for url in [WRITE, *(reverse(route, args=[answer.pk]) for route in routes)]:
        assert staff_client.post(url, FORM).status_code == 403


def test_answering_a_group_settles_it_until_the_answer_is_deleted(admin_client, search, ask):
    call = ask("Hola, soy Marta. ¿Hay piscina?")
    group_unanswered(search)
    group = QuestionGroup.objects.get()
    for url in (reverse("unanswered"), reverse("unanswered-group", args=[group.pk])):
        assert call.get_absolute_url() in admin_client.get(url).text
    initial = admin_client.get(WRITE, {"group": group.pk}).context["form"].initial
    assert initial["questions"] == "¿Hay piscina?"

    admin_client.post(WRITE, initial | {"questions": "¿Se puede nadar?", "text": "No."})
    assert titles(admin_client) == []

    ApprovedAnswer.objects.get().delete()
    assert titles(admin_client) == ["¿Hay piscina?"]


def test_a_wording_that_the_answer_missed_can_be_added_to_it(admin_client, search, ask):
    ask("¿Hay piscina?")
    group_unanswered(search)
    group = QuestionGroup.objects.get()
    admin_client.post(WRITE, FORM | {"questions": "¿Se puede nadar?", "group": group.pk})
    ask("¿Tienen piscina?")
    group_unanswered(search)
    url = f"{ApprovedAnswer.objects.get().get_absolute_url()}?group={group.pk}"

    assert url in admin_client.get(reverse("unanswered")).text
    initial = admin_client.get(url).context["form"].initial
    assert initial["questions"] == "¿Se puede nadar?\n¿Tienen piscina?"


def test_a_dismissed_group_stays_away_until_it_is_restored(admin_client, search, ask):
    ask("¿Hay piscina?")
    group_unanswered(search)
    pk = QuestionGroup.objects.get().pk
    admin_client.post(reverse("unanswered-dismiss", args=[pk]))
    ask("hay piscina")
    group_unanswered(search)
    assert titles(admin_client) == []
    assert titles(admin_client, status="dismissed") == ["¿Hay piscina?"]

    admin_client.post(reverse("unanswered-restore", args=[pk]))
    assert titles(admin_client) == ["¿Hay piscina?"]


def test_unanswered_questions_are_filtered(staff_client, search, ask):
    ask("¿Hay piscina?", simulated=True)
    ask("¿Hay sauna?")
    group_unanswered(search)

    assert titles(staff_client, calls="real") == titles(staff_client, q="sauna") == ["¿Hay sauna?"]
    assert titles(staff_client, agent="gabriel") == []
    assert staff_client.get(reverse("unanswered")).text.count("Only simulated calls") == 1


@pytest.mark.parametrize("group", ["7", "x", "9" * 40])
def test_a_group_that_is_gone_gives_an_empty_form(admin_client, group):
    assert admin_client.get(WRITE, {"group": group}).context["form"].initial["questions"] == ""


@pytest.mark.parametrize(
    ("read", "collides"), [((), True), (("general", "sport"), True), (("general",), False)]
)
def test_collections_collide_when_an_agent_reads_both(
    admin_client, approve, monkeypatch, read, collides
):
    agent = AgentText("Aitana", "/agents/aitana/", "es", "", read)
    monkeypatch.setattr("knowledge.answers.review.agent_texts", lambda: [agent])
    approve("¿Hay piscina?", collection="sport")

    assert ("also fits" in admin_client.post(reverse("answer-preview"), FORM).text) == collides
