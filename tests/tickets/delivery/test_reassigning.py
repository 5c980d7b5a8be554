import pytest

from tests.tickets.delivery.conftest import OWNER, approve, latest, send, send_after_the_pause
from tickets.delivery.models import Delivery, MailSettings
from tickets.delivery.services import deliver_reassigned, failed, retry

NEW_OWNER = "pablo@colegio.example"


@pytest.fixture
def reassign(ticket, django_user_model):
    def reassign(name="pablo", address=NEW_OWNER):
        ticket.owner = django_user_model.objects.create_user(name, address)
        ticket.save()
        deliver_reassigned(ticket)

    return reassign


@pytest.mark.parametrize("refusal", ["550 5.1.1 No such user", "450 4.2.0 Try later"])
def test_an_unsent_email_is_rewritten_and_goes_once_with_its_key(ticket, box, reassign, refusal):
    box.refusals[OWNER] = refusal
    approve(ticket)
    send()
    key = latest("owner").key
    reassign()
    retry(failed())
    send_after_the_pause()
    (email,) = box.to(NEW_OWNER)
    assert "pablo" in email.get_content()
    assert "marta" not in email.get_content()
    assert Delivery.objects.get(kind="owner", state="sent").key == key


def test_an_email_on_the_wire_is_not_tried_again_for_the_new_owner(ticket, box, reassign):
    approve(ticket)
    Delivery.objects.filter(kind="owner").update(state="sending")
    reassign()
    send_after_the_pause()
    (email,) = box.to(NEW_OWNER)
    assert "pablo" in email.get_content()


def test_the_office_hears_once_of_owners_with_no_address(ticket, box, reassign):
    approve(ticket)
    send()
    for name in ("pablo", "irene"):
        reassign(name, "")
        send()
    (email,) = box.to(MailSettings.objects.get().office_address)
    assert "pablo" in email.get_content()


def test_an_email_that_awaits_the_setting_up_names_the_new_owner(ticket, reassign):
    approve(ticket)
    reassign()
    email = Delivery.objects.get(kind="owner")
    assert (email.state, "pablo" in email.body) == ("skipped", True)
