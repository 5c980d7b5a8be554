import io
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.db.models import F
from django.utils import timezone
from openpyxl import load_workbook

from knowledge.models import Collection, Document
from telemetry.audit.models import Entry
from telemetry.audit.services import record
from tests.centralita.access.school import WORD
from tickets.models import Ticket

pytestmark = pytest.mark.django_db


def logged():
    return list(Entry.objects.order_by("pk").values_list("username", "action", "target"))


def test_a_reading_is_logged_once_in_a_sitting_and_without_the_search(signed_in_as, school):
    manager = signed_in_as("manager")
    for address in ["/calls/call-1/", f"/calls/?q={WORD}", "/calls/none/", "/settings/users/"] * 2:
        manager.get(address)
    assert logged() == [
        ("manager", "call.read", "call:call-1"),
        ("manager", "call.listed", ""),
        ("manager", "page.refused", "page:users"),
    ]
    assert WORD not in str(list(Entry.objects.values()))
    Entry.objects.update(at=F("at") - timedelta(minutes=16))
    assert "no-store" in manager.get("/calls/call-1/")["Cache-Control"]
    assert len(logged()) == 4


def test_every_export_is_logged(admin_client, school):
    for _ in range(2):
        admin_client.get("/tickets/export.csv")
    assert logged() == [("admin", "ticket.exported", "")] * 2


def test_each_decision_on_a_ticket_is_logged(admin_client, school):
    first, second = Ticket.objects.order_by("pk")
    admin_client.post("/tickets/approve/", {"ticket": f"{first.pk}:{first.revision}"})
    rejection = {"decision": "reject", "reason": "test_call", "revision": second.revision}
    for _ in range(2):
        admin_client.post(f"/tickets/{second.pk}/review/", rejection)
    admin_client.post(f"/tickets/{first.pk}/comment/", {"text": "Hecho."})
    assert logged() == [
        ("admin", "ticket.approved", f"ticket:{first.pk}"),
        ("admin", "ticket.rejected", f"ticket:{second.pk}"),
        ("admin", "ticket.commented", f"ticket:{first.pk}"),
    ]


@pytest.mark.django_db(transaction=True)
def test_a_change_is_logged_with_what_it_made_and_a_refused_one_is_not(admin_client):
    for name in ("", "becas", "becas"):
        admin_client.post("/knowledge/collections/", {"name": name})
    files = [SimpleUploadedFile(f"{name}.txt", name.encode() * 9) for name in ("uno", "dos")]
    admin_client.post("/knowledge/upload/", {"files": files, "collection": "becas"})
    first, second = Document.objects.order_by("pk")
    admin_client.post(f"/knowledge/{first.pk}/delete/")
    assert [each[1:] for each in logged()] == [
        ("collection.created", f"collection:{Collection.objects.get(name='becas').pk}"),
        ("document.created", f"document:{first.pk}"),
        ("document.created", f"document:{second.pk}"),
        ("document.deleted", f"document:{first.pk}"),
    ]


def test_with_a_full_disk_a_ticket_can_be_read_but_nothing_exported(admin_client, school):
    def full(execute, sql, *rest):
        if sql.startswith('INSERT INTO "audit_entry"'):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with connection.execute_wrapper(full):
        assert admin_client.get(f"/tickets/{school['ticket']['pk']}/").status_code == 200
        connection.needs_rollback = False  # Only a test has a transaction around its requests.
        with pytest.raises(OperationalError):
            admin_client.get("/tickets/export.csv")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("q=T-0012", ["12"]),
        ("q=call-1", ["call-1"]),
        ("who=admin&what=ticket", ["112", "12"]),
        ("did=erased", ["7"]),
        ("to=2020-01-01", ["call-1"]),
        ("from=2020-01-02&what=call", []),
        ("from=yesterday", []),
        ("q=%00", []),
    ],
)
def test_the_log_is_filtered(signed_in_as, admin_user, query, found):
    record("ticket.approved", by=admin_user, target="ticket:12")
    record("ticket.read", by=admin_user, target="ticket:112")
    record("person.erased", by=None, target="block:7")
    old = record("call.read", by=admin_user, target="call:call-1")
    Entry.objects.filter(pk=old.pk).update(at=timezone.localtime().replace(2020, 1, 1))
    page = signed_in_as("data_protection").get(f"/settings/audit/?{query}")
    assert [link.text for link in BeautifulSoup(page.content, "lxml").select(".row a")] == found


def test_a_renamed_user_is_found_with_their_earlier_entries(signed_in_as, admin_user):
    record("ticket.approved", by=admin_user, target="ticket:12")
    admin_user.username = "marta"
    admin_user.save()
    page = signed_in_as("data_protection").get("/settings/audit/?who=marta")
    assert [each.target for each in page.context["page"]] == ["ticket:12"]


def test_the_export_follows_the_filters_and_holds_no_formula(admin_client):
    record("call.read", by=None, target="call:=1+1")
    record("ticket.read", by=None, target="ticket:1")
    assert ";'=1+1;Read;" in admin_client.get("/settings/audit/export.csv?what=call").text
    book = load_workbook(
        io.BytesIO(admin_client.get("/settings/audit/export.xlsx?what=call").content)
    )
    assert [(row[3].value, row[3].data_type) for row in book.active][1:] == [("=1+1", "s")]
