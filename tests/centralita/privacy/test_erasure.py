from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone

from agents.account.models import Followed
from agents.account.sweep import fetch_call
from agents.contacts.models import Contact
from agents.outbound.models import Attempt, DoNotCall, Lead
from base.jobs import leases
from centralita.privacy import compaction, retell_copies, services
from centralita.privacy.models import RetellDeletion
from centralita.privacy.person import Person
from centralita.privacy.selection import Refused, Selection
from telemetry import services as record
from telemetry.audit.models import Entry
from telemetry.models import Call
from telemetry.trace import Outcome, TurnTrace, Utterance
from tests.centralita.privacy.school import (
    INIGO,
    MARTA,
    all_found,
    asks,
    callers_rows,
    clerk,
    everything_of,
    merged,
    tables_holding,
    ticket_of,
    told_by_retell,
)
from tests.support.retell_api import ERROR_AFTER, WEB_PAGE
from tickets.delivery.models import Delivery
from tickets.desk import editing
from tickets.models import Ticket, TicketType


def erase(*keys, who=INIGO, **options):
    selection = Selection.read(keys) if keys else all_found(who)
    return services.erase(who.person, selection, by=clerk(), **options)


def files_holding(*traces):
    files = (file for file in settings.DATA_DIR.rglob("*") if file.is_file())
    contents = {file.name: file.read_bytes().lower() for file in files}
    return {name for name, data in contents.items() if any(t.encode() in data for t in traces)}


@pytest.mark.parametrize("blocked_first", [False, True])
def test_canary_nothing_is_left_in_any_table_or_file(transactional_db, blocked_first):
    everything_of(INIGO, "one")
    everything_of(MARTA, "two")
    merged(ticket_of(asks(INIGO, "again"), INIGO), ticket_of(asks(MARTA, "more"), MARTA))
    DoNotCall.objects.update(removed_at=timezone.now())  # One in force would keep the number.
    assert len(tables_holding(*INIGO.traces)) >= 17
    if connection.vendor == "sqlite":
        assert files_holding(INIGO.secret)
    hers = tables_holding(*MARTA.traces)

    if blocked_first:
        services.block(INIGO.person, all_found(INIGO), by=clerk(), note=INIGO.name)
    erase()
    assert compaction.compact_if_asked()

    assert files_holding(*INIGO.traces) == set()
    assert tables_holding(*INIGO.traces) == set()
    assert tables_holding("gaaaaa") == set()  # How anything sealed begins.
    assert tables_holding(*MARTA.traces) == hers


def test_other_peoples_rows_are_untouched(db):
    everything_of(MARTA, "two")
    before = callers_rows()
    everything_of(INIGO, "one")

    erase()

    assert [row for row in callers_rows() if row["fields"].get("phone") != INIGO.phone] == before


def test_the_do_not_call_entry_survives_without_their_words(both):
    added_at = DoNotCall.objects.get(phone=INIGO.phone).added_at

    erase()

    entry = DoNotCall.objects.get(phone=INIGO.phone)
    assert (entry.added_at, entry.removed_at, entry.evidence) == (added_at, None, "")
    assert tables_holding(*INIGO.traces) == {"outbound_donotcall"}


def test_the_number_can_be_put_on_the_do_not_call_list(db):
    asks(INIGO, "his")

    erase(never_call=True)

    assert DoNotCall.objects.get().phone == INIGO.phone


def test_only_the_chosen_call_goes(both):
    asks(INIGO, "later")

    erase("call:call_one_in", "call:call_one_out")

    assert Contact.objects.get(number=INIGO.phone).calls.get().pk == "later"
    assert Lead.objects.filter(phone=INIGO.phone).exists()
    assert Attempt.objects.get(call_id="call_one_out").evidence == []


@pytest.mark.parametrize("his_is_the_target", [False, True])
def test_a_shared_ticket_keeps_the_other_request(db, admin_client, his_is_the_target):
    his, hers = (ticket_of(asks(who, who.secret[:3]), who) for who in (INIGO, MARTA))
    editing.edit(his.pk, {"summary": f"Beca de {INIGO.name}"}, by=clerk(), seen=1)
    his.refresh_from_db()
    shared = merged(hers, his) if his_is_the_target else merged(his, hers)
    Delivery.objects.create(ticket=shared, kind="owner", body=shared.summary)

    assert erase()["shared_tickets"] == 1

    shared.refresh_from_db()
    assert (shared.status, shared.caller_number) == ("pending", MARTA.phone)
    assert shared.summary == f"Quiero una beca de {MARTA.secret}."
    assert shared.field_values == {"name": MARTA.name, "phone": MARTA.phone}
    assert shared.deliveries.get().state == "withdrawn"
    assert tables_holding(*INIGO.traces) == set()
    assert MARTA.secret in admin_client.get(shared.get_absolute_url()).text


def test_a_ticket_that_staff_wrote_for_someone_else_keeps_their_request(db):
    values = {"type": TicketType.objects.get(pk="other"), "summary": "Marta pide un recibo."}
    shared = merged(ticket_of(asks(INIGO, "his"), INIGO), editing.create(values, by=clerk()))

    erase("call:his")

    assert Ticket.objects.get().summary == values["summary"]
    assert Ticket.objects.get() == shared
    assert tables_holding(*INIGO.traces) == set()


def test_a_call_in_progress_is_refused_and_nothing_changes(both):
    record.record_connection("now", agent="a", agent_name="A", language="es", at=timezone.now())
    Call.objects.filter(pk="now").update(caller_number=INIGO.phone)
    before = callers_rows()

    with pytest.raises(Refused, match="still going on"):
        erase()

    assert callers_rows() == before


def test_a_lead_that_is_being_dialled_is_refused(both):
    Attempt.objects.create(lead=Lead.objects.get(phone=INIGO.phone))

    with pytest.raises(Refused, match="still going on"):
        erase()


def test_nothing_that_arrives_late_brings_a_call_back(both, api, client):
    erase()
    Followed.objects.all().delete()  # As after a month, or for a call that had no webhook.

    for call_id in ("call_one_in", "call_one_unanswered"):
        api.calls[call_id] = late = told_by_retell(call_id, INIGO.phone, [INIGO.secret])
        assert fetch_call(call_id) is not None
        assert api.post_webhook(client, "call_analyzed", late).status_code == 204
        record.record_connection(
            call_id, agent="a", agent_name="A", language="es", at=timezone.now()
        )
        record.replace_transcript(call_id, [Utterance("user", INIGO.secret)])
        record.record_turn(call_id, TurnTrace(9, outcome=Outcome.SPOKEN, question=INIGO.secret))

    assert not Call.objects.filter(pk__startswith="call_one").exists()
    assert tables_holding(INIGO.secret) == set()


def test_a_late_report_leaves_the_outcome_of_an_erased_call_alone(both, api, client):
    erase("call:call_one_out")

    api.post_webhook(client, "call_ended", told_by_retell("call_one_out", INIGO.phone, []))

    assert Attempt.objects.get(call_id="call_one_out").read_at is None


def test_retell_is_asked_until_it_has_deleted_its_copies(both, api):
    for call_id in ("call_one_in", "call_one_out", "call_one_unanswered", "call_two_in"):
        api.add_call("agent", call_id=call_id)
    asks(INIGO, "pretend")
    Call.objects.filter(pk="pretend").update(simulated=True)
    api.fail("delete-call", 429, WEB_PAGE, ERROR_AFTER)
    erase()

    for _fault in range(3):
        assert retell_copies.delete_due() == 0
        assert retell_copies.backlog().problem
    assert retell_copies.delete_due() == 0  # Each is waiting for its next try.
    assert len(api.received("delete-call")) == 3
    RetellDeletion.objects.update(next_try_at=timezone.now() - timedelta(seconds=1))

    assert retell_copies.delete_due() == 3
    assert list(api.calls) == ["call_two_in"]
    assert retell_copies.backlog().call_ids == []
    told = Entry.objects.filter(action="retell_copy.deleted")
    assert sorted(entry.details["found"] for entry in told) == [False, True, True]


def test_without_a_key_retells_copies_wait_for_one(both, api, settings):
    api.add_call("agent", call_id="call_one_in")
    settings.RETELL_API_KEY = ""
    erase()

    assert retell_copies.delete_due() == 0
    assert (len(retell_copies.backlog().call_ids), retell_copies.backlog().has_key) == (3, False)

    api.point(settings)
    assert retell_copies.delete_due() == 3
    assert api.calls == {}


def test_sqlite_is_not_compacted_during_a_call(db):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL's vacuum holds up no call")
    record.record_connection("now", agent="a", agent_name="A", language="es", at=timezone.now())
    compaction.ask_for()

    assert not compaction.compact_if_asked()


def test_a_compaction_that_waits_to_be_tried_again_is_not_called_done(db):
    compaction.ask_for()
    leases.release(leases.claim(compaction.JOB), retry_in_s=600)

    assert not compaction.compact_if_asked()


def test_a_call_that_expired_and_is_then_erased_waits_at_retell_as_an_erasure(db):
    retell_copies.queue(["his", "hers"], erasure=False)
    retell_copies.queue(["his"], erasure=True)

    assert retell_copies.backlog().call_ids == ["his"]


def test_erasing_twice_is_refused_and_audited_once(both):
    erase("call:call_one_in")

    with pytest.raises(Refused, match="already"):
        services.erase(Person(), Selection.read(["call:call_one_in"]), by=None)

    entry = Entry.objects.get(action="person.erased")
    assert (entry.username, entry.details["calls"], entry.details["tickets"]) == ("clerk", 1, 1)


@pytest.mark.parametrize(
    "key", ["", "call:", "user:1", "lead:x", "lead:-1", "lead:٣", "lead:" + "9" * 30]
)
def test_a_key_that_names_no_record_is_refused(key):
    with pytest.raises(Refused):
        Selection.read([key])


def test_by_name_the_calls_number_is_not_to_be_rung_and_no_number_is_refused(db):
    asks(INIGO, "his"), asks(INIGO, "withheld")
    Call.objects.filter(pk="withheld").update(caller_number="")
    by_name = Person(name=INIGO.name)

    with pytest.raises(Refused, match="no number"):
        services.erase(by_name, Selection.read(["call:withheld"]), by=None, never_call=True)
    services.erase(by_name, Selection.read(["call:his"]), by=None, never_call=True)

    assert (DoNotCall.objects.get().phone, Call.objects.get().pk) == (INIGO.phone, "withheld")
