import socket
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from agents.account import keys
from agents.account.models import Account, Link, Switch
from agents.models import Agent
from agents.services import rotate_secret
from tests.support.retell_api import CUT_AFTER, KEY

pytestmark = pytest.mark.django_db

PAGE = "/settings/retell/"
NUMBER = "+34000000100"
OLD_SOCKET = "wss://old.example/old-secret/llm"
CHOSEN = {
    "retell_agent_id": "",
    "number": NUMBER,
    "voice_id": "voice-lucia",
    "language": "es-ES",
    "time_zone": "Europe/Madrid",
    "retention_days": 30,
    "reminder_after_s": 10,
}


@pytest.fixture(autouse=True)
def public(settings):
    settings.PUBLIC_URL = "https://centralita.example"


@pytest.fixture
def old(api, aitana):
    """The Retell agent that has the number today."""
    agent_id = api.add_agent("Soporte", OLD_SOCKET)
    api.add_number(NUMBER, inbound=agent_id)
    return agent_id


def review(client, slug="aitana", **chosen):
    return client.get(f"{PAGE}connect/{slug}/review/?{urlencode(CHOSEN | chosen)}")


def apply(client, page):
    address = f"{page.request['PATH_INFO']}?{page.context['query']}"
    return client.post(address, {"shown": page.context["plan"].fingerprint}, follow=True)


def switch_back(client, **which):
    address = f"{PAGE}switches/{Switch.objects.get(**which).pk}/"
    return client.post(address, {"shown": client.get(address).context["shown"]}, follow=True)


def socket_of(api, number=NUMBER, side="inbound_agents"):
    return api.answering(number, side)["response_engine"]["llm_websocket_url"]


def ours(agent):
    agent.refresh_from_db()
    return f"wss://centralita.example{agent.websocket_path}"


def changes_asked(api):
    return [each.name for each in api.requests if not each.name.startswith(("get", "list"))]


def test_every_page_needs_the_permission(staff_client, aitana):
    paths = ["", "key/remove/", "address/", "connect/aitana/", "connect/aitana/review/"]
    for path in [*paths, "switches/1/"]:
        for ask in (staff_client.get, staff_client.post):
            assert ask(PAGE + path).status_code == 403


def test_without_a_key_it_gives_the_values_to_paste(admin_client, aitana):
    page = admin_client.get(PAGE)
    assert f'value="{ours(aitana)}"' in page.text
    assert 'value="https://centralita.example/retell/webhook"' in page.text
    assert "no-store" in page["Cache-Control"]
    assert "Enter its key" in admin_client.get(f"{PAGE}connect/aitana/", follow=True).text


def test_a_key_is_checked_encrypted_and_never_shown(admin_client, api, settings, caplog):
    settings.RETELL_API_KEY = ""
    saved = admin_client.post(PAGE, {"key": f" {KEY} "}, follow=True).text
    refused = admin_client.post(PAGE, {"key": "key_mistyped"}).text
    assert "does not accept the key" in refused
    assert "no spaces or accents" in admin_client.post(PAGE, {"key": "contraseña"}).text
    assert keys.api_key() == KEY
    seen = saved + refused + caplog.text + Account.objects.get().encrypted_key
    assert (KEY in seen, "key_mistyped" in seen) == (False, False)
    admin_client.post(f"{PAGE}key/remove/")
    assert not keys.has_key()


def test_the_address_check_says_what_is_wrong(admin_client, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.PUBLIC_URL = f"https://127.0.0.1:{closed.getsockname()[1]}"
        assert "Nothing answers on port" in admin_client.post(f"{PAGE}address/").text


def test_a_new_agent_is_shown_first_and_then_takes_the_number(admin_client, api, aitana, old):
    assert "Lucía" in admin_client.get(f"{PAGE}connect/aitana/").text
    page = review(admin_client)
    assert ("Soporte" in page.text, aitana.secret in page.text) == (True, False)
    assert changes_asked(api) == []

    assert "Aitana is connected" in apply(admin_client, page).text

    made = api.answering(NUMBER)
    assert api.received("create-agent")[0].body == page.context["plan"].changes
    assert (socket_of(api), made["is_published"]) == (ours(aitana), True)
    assert (made["language"], made["timezone"]) == ("es-ES", "Europe/Madrid")
    assert (made["data_storage_retention_days"], made["reminder_trigger_ms"]) == (30, 10_000)
    assert made["webhook_url"] == "https://centralita.example/retell/webhook"
    assert (aitana.link.retell_agent_id, aitana.link.number) == (made["agent_id"], NUMBER)

    switch_back(admin_client)
    assert api.numbers[NUMBER]["inbound_agents"] == [{"agent_id": old, "weight": 1}]
    assert (Link.objects.get().number, Switch.objects.count()) == ("", 0)


def test_an_outbound_agent_leaves_incoming_calls_alone(admin_client, api, old):
    gabriel = Agent.objects.create(slug="gabriel", name="Gabriel", direction="outbound")
    apply(admin_client, review(admin_client, "gabriel"))
    assert (socket_of(api, side="outbound_agents"), socket_of(api)) == (ours(gabriel), OLD_SOCKET)
    assert api.answering(NUMBER, "outbound_agents")["voicemail_option"]
    switch_back(admin_client)
    assert api.numbers[NUMBER]["outbound_agents"] is None


@pytest.mark.parametrize("published", [True, False])
def test_a_picked_agent_takes_its_other_numbers_along_and_each_can_go_back(
    admin_client, api, aitana, old, published
):
    api.agents[old][0]["is_published"] = published
    other = api.add_number("+34000000200", inbound=old)
    fixed = api.add_number("+34000000300", inbound=old, agent_version=0)
    page = review(admin_client, retell_agent_id=old, voice_id="")
    assert [each in page.text for each in (other, fixed, "old-secret")] == [True, False, False]
    apply(admin_client, page)
    sockets = [socket_of(api, each) for each in (NUMBER, other, fixed)]
    assert sockets == [ours(aitana), ours(aitana), OLD_SOCKET]
    switch_back(admin_client, number=NUMBER), switch_back(admin_client, number=other)
    assert socket_of(api) == socket_of(api, other) == OLD_SOCKET


@pytest.mark.parametrize("fault", [500, CUT_AFTER])
@pytest.mark.parametrize(
    ("picked", "step"),
    [
        *((False, step) for step in ("create-agent", "publish-agent-version")),
        *((True, step) for step in ("create-agent-version", "update-agent")),
        *((each, "update-phone-number") for each in (False, True)),
    ],
)
def test_a_failure_at_any_step_is_finished_by_trying_again(
    admin_client, api, aitana, old, picked, step, fault
):
    api.fail(step, fault)
    failed = apply(admin_client, review(admin_client, retell_agent_id=old if picked else ""))
    assert "still to do" in failed.text
    assert "Aitana is connected" in apply(admin_client, failed).text
    assert (socket_of(api), len(api.agents)) == (ours(aitana), 1 if picked else 2)
    assert aitana.link.number == NUMBER
    switch_back(admin_client)
    assert socket_of(api) == OLD_SOCKET


def test_only_what_was_shown_is_applied(admin_client, api, old):
    page = review(admin_client)
    api.add_number(NUMBER, inbound=api.add_agent("Otro"))
    assert "changed since you looked" in apply(admin_client, page).text
    assert changes_asked(api) == []


def test_a_double_submit_makes_one_agent(admin_client, api, old):
    page = review(admin_client)
    Account.objects.create(pk=1, busy_until=timezone.now() + timedelta(minutes=1))
    assert "Another change is being made" in apply(admin_client, page).text
    Account.objects.update(busy_until=timezone.now())
    apply(admin_client, page), apply(admin_client, page)
    assert changes_asked(api) == ["create-agent", "publish-agent-version", "update-phone-number"]


def test_a_changed_secret_is_noticed_and_sent(admin_client, api, aitana, old):
    apply(admin_client, review(admin_client, retention_days=7))
    assert "Update Retell" not in admin_client.get(PAGE).text
    rotate_secret(aitana)
    for path in (PAGE, "/agents/aitana/connection/"):
        assert "Update Retell" in admin_client.get(path).text
    page = admin_client.get(f"{PAGE}connect/aitana/review/")
    assert list(page.context["plan"].changes) == ["response_engine"]
    assert "cts_" not in page.text
    assert "Update Retell" not in apply(admin_client, page).text
    assert socket_of(api) == ours(aitana)
    switch_back(admin_client)
    assert socket_of(api) == OLD_SOCKET


def test_a_number_passes_between_our_agents_and_back(admin_client, api, aitana, old):
    alex = Agent.objects.create(slug="alex", name="Alex")
    apply(admin_client, review(admin_client))
    taken = review(admin_client, "alex", retell_agent_id=Link.objects.get().retell_agent_id)
    assert "already speaks for Aitana" in taken.text
    apply(admin_client, review(admin_client, "alex"))
    assert Link.objects.get(number=NUMBER).agent == alex
    switch_back(admin_client, agent=alex)
    assert (Link.objects.get(number=NUMBER).agent, socket_of(api)) == (aitana, ours(aitana))


def test_an_earlier_way_back_takes_the_number_from_whoever_has_it(admin_client, api, old):
    Agent.objects.create(slug="alex", name="Alex")
    for slug in ("aitana", "alex"):
        apply(admin_client, review(admin_client, slug))
    switch_back(admin_client, agent__slug="aitana")
    assert socket_of(api) == OLD_SOCKET
    assert not Link.objects.filter(number=NUMBER).exists()


@pytest.mark.parametrize(("direction", "left"), [("inbound", NUMBER), ("outbound", "")])
def test_an_agent_keeps_a_number_until_its_own_direction_goes_back(
    admin_client, api, old, direction, left
):
    api.add_number(NUMBER, inbound=old, outbound=old)
    Agent.objects.create(slug="gabriel", name="Gabriel", direction="outbound")
    apply(admin_client, review(admin_client, "gabriel", retell_agent_id=old))
    switch_back(admin_client, direction=direction)
    assert Link.objects.get().number == left


def test_a_number_changed_meanwhile_is_not_switched_back_unseen(admin_client, api, old):
    apply(admin_client, review(admin_client))
    address = f"{PAGE}switches/{Switch.objects.get().pk}/"
    shown = admin_client.get(address).context["shown"]
    api.add_number(NUMBER, inbound=api.add_agent("Otro", "wss://other.example"))
    assert "Otro" in admin_client.post(address, {"shown": shown}, follow=True).text
    assert socket_of(api) == "wss://other.example"


@pytest.mark.parametrize(
    "bad", [{"voice_id": ""}, {"time_zone": "Madrid"}, {"retention_days": 0}, {"number": "+341"}]
)
def test_a_bad_choice_goes_back_to_the_form(admin_client, old, bad):
    assert list(admin_client.get(review(admin_client, **bad).url).context["form"].errors) == [*bad]
