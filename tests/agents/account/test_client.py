import pytest

from agents.account import keys
from agents.account.client import retell_client
from agents.account.models import Account
from agents.account.problems import NotConnected, RetellProblem, explained
from tests.support.retell_api import CUT_BEFORE, HANG_AFTER, WEB_PAGE

pytestmark = pytest.mark.django_db


@pytest.fixture
def dial(api):
    api.add_number("+34000000100", outbound=api.add_agent())

    def dial(key, timeout_s=10):
        with explained():
            return retell_client(timeout_s).call.create_phone_call(
                from_number="+34000000100", to_number="+34000000001", idempotency_key=key
            )

    return dial


def test_with_no_key_there_is_no_client():
    with pytest.raises(NotConnected):
        retell_client()


def test_the_environment_wins_over_the_stored_key(settings, admin_user):
    keys.store_key("key_stored", by=admin_user)
    assert retell_client().api_key == "key_stored"
    settings.RETELL_API_KEY = "key_from_the_environment"
    assert retell_client().api_key == "key_from_the_environment"


def test_a_key_stored_under_another_secret_asks_to_be_entered_again():
    Account.objects.create(encrypted_key="gAAAA")
    with pytest.raises(NotConnected, match="Enter it again"):
        retell_client()


def test_a_dial_that_times_out_is_not_repeated(api, dial):
    api.fail("create-phone-call", HANG_AFTER)
    with pytest.raises(RetellProblem, match="too long"):
        dial("attempt-1", timeout_s=0.3)
    assert dial("attempt-1").call_id == api.dialled[0]["call_id"]
    assert (len(api.requests), len(api.dialled)) == (2, 1)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (400, "It says: “Invalid request format"),
        (401, "does not accept the key"),
        (402, "needs a payment"),
        (403, "not allowed"),
        (422, "cannot find"),
        (429, "too many requests"),
        (500, "fault of its own"),
        (CUT_BEFORE, "could not reach"),
        (WEB_PAGE, "could not reach"),
    ],
)
def test_each_error_has_plain_words_and_no_retry(api, dial, fault, words):
    api.fail("create-phone-call", fault)
    with pytest.raises(RetellProblem, match=words):
        dial("attempt-1")
    assert len(api.requests) == 1
