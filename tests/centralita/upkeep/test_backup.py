"""Writing an archive, and refusing a bad one. In this process, on the database under test."""

import shutil
import threading
import zipfile
from collections import namedtuple
from io import StringIO
from unittest.mock import Mock

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.utils import timezone

from agents.models import Agent
from agents.outbound.models import Campaign
from base.jobs.models import Beat
from base.staff.models import User
from centralita.upkeep import backing_up, restoring, tables
from centralita.upkeep.backing_up import back_up
from centralita.upkeep.restoring import refuse_unless_empty
from knowledge.models import Document
from knowledge.services import add_document, delete_document
from telemetry.models import Call, Utterance
from tests.centralita.upkeep.conftest import KEPT, MANIFEST, manifest_of, rewritten, rows_of

on_disk = pytest.mark.django_db(transaction=True)
BACKUP = KEPT / "backup.zip"


@pytest.fixture(autouse=True)
def _own_uploads(settings, tmp_path_factory, monkeypatch):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("uploads")
    monkeypatch.setenv("LANGUAGE", "en")


def meanwhile(work):
    """On another connection, as the server's writes are."""

    def run():
        work()
        connection.close()

    (thread := threading.Thread(target=run)).start()
    thread.join()


def add_call(call_id):
    now = timezone.now()
    call = Call.objects.create(call_id=call_id, agent="aitana", started_at=now, last_seen_at=now)
    Utterance.objects.create(call=call, position=0, role="user", content="Hola")


@on_disk
def test_it_is_one_instant_and_holds_up_no_write(tmp_path, monkeypatch):
    add_call("before")
    read_lines = tables.read_lines

    def with_a_call_before_each_table(database, model):
        meanwhile(lambda: add_call(model._meta.db_table))
        return read_lines(database, model)

    monkeypatch.setattr(tables, "read_lines", with_a_call_before_each_table)
    back_up(connection, file := tmp_path / "backup.zip")

    assert Call.objects.count() > 50
    for table in ("telemetry_call", "telemetry_utterance"):
        assert [row["call_id"] for row in rows_of(file, table)] == ["before"]
    assert file.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [file]


@on_disk
def test_a_document_deleted_as_it_starts_is_not_left_without_its_file(
    tmp_path, monkeypatch, caplog
):
    kept, going, lost = (
        add_document(f"{name}.txt", ContentFile(name.encode())).document for name in "abc"
    )
    lost.file.storage.delete(lost.file.name)
    list_files = backing_up._files

    def after_a_deletion():
        meanwhile(lambda: [delete_document(each) for each in Document.objects.filter(pk=going.pk)])
        return list_files()

    monkeypatch.setattr(backing_up, "_files", after_a_deletion)
    back_up(connection, file := tmp_path / "backup.zip")

    assert [row["name"] for row in rows_of(file, "knowledge_document")] == ["a.txt", "c.txt"]
    assert f"uploads/{kept.file.name}" in manifest_of(file)["files"]
    assert lost.file.name in caplog.text


@on_disk
def test_it_replaces_only_its_own_backup_and_only_with_a_whole_one(tmp_path, monkeypatch, settings):
    (notes := tmp_path / "notes.txt").write_text("Mine")
    for place, reason in [
        (notes, "not a backup"),
        (tmp_path, "not a backup"),
        (notes / "x", "folder"),
    ]:
        with pytest.raises(CommandError, match=reason):
            back_up(connection, place)
    shutil.copy(BACKUP, file := tmp_path / "backup.zip")
    with pytest.raises(CommandError, match="another installation"):
        back_up(connection, file)
    assert file.read_bytes() == BACKUP.read_bytes()

    rewritten(BACKUP, file, {"files/secret-key": settings.SECRET_KEY})
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(1000))
        with pytest.raises(CommandError, match="nearly full"):
            back_up(connection, file)
    assert manifest_of(file) == manifest_of(BACKUP)
    assert sorted(tmp_path.iterdir()) == [file, notes]

    back_up(connection, file)
    assert (rows_of(file, "telemetry_call"), notes.read_text()) == ([], "Mine")


@on_disk
def test_a_database_that_takes_no_writes_is_still_backed_up(tmp_path, monkeypatch):
    def full(execute, sql, *rest):
        if sql.startswith("INSERT"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    add_call("call")
    monkeypatch.setattr("os.nice", lambda _: 0)
    with connection.execute_wrapper(full):
        call_command("backup", file := tmp_path / "backup.zip", stdout=(output := StringIO()))

    assert "Backed up" in output.getvalue()
    assert len(rows_of(file, "telemetry_call")) == 1


def flipped(file):
    content = bytearray(BACKUP.read_bytes())
    with zipfile.ZipFile(BACKUP) as archive:
        content[archive.getinfo("tables/telemetry_turn.jsonl").header_offset + 200] ^= 1
    file.write_bytes(content)


def another_zip(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("notes.txt", "Hola")


def with_file(name):
    return lambda file: rewritten(BACKUP, file, {f"files/{name}": "x"}, files=["secret-key", name])


BAD = {
    "missing": (lambda file: None, "No such file"),
    "a folder": (lambda file: file.mkdir(), "directory"),
    "empty": (lambda file: file.touch(), "not a backup"),
    "another zip": (another_zip, "not a backup"),
    "cut short": (lambda file: file.write_bytes(BACKUP.read_bytes()[:-500]), "damaged"),
    "a flipped bit": (flipped, "damaged"),
    "no key": (lambda file: rewritten(BACKUP, file, {"files/secret-key": None}), "damaged"),
    "no JSON": (lambda file: rewritten(BACKUP, file, {MANIFEST: "{"}), "damaged"),
    "odd manifest": (lambda file: rewritten(BACKUP, file, tables=[1]), "damaged"),
    "a table less": (lambda file: rewritten(BACKUP, file, tables={}), "damaged"),
    "a file outside": (with_file("uploads/../../elsewhere"), "damaged"),
    "the database": (with_file("centralita.sqlite3"), "damaged"),
    "newer format": (lambda file: rewritten(BACKUP, file, format=2, version="9"), r"newer.*\(9\)"),
    "newer tables": (lambda file: rewritten(BACKUP, file, migrations=["agents.9_x"]), "newer"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_archive_is_refused_before_the_database_is_touched(fault, tmp_path):
    spoil, reason = BAD[fault]
    spoil(file := tmp_path / "backup.zip")
    with pytest.raises(CommandError, match=reason):
        call_command("restore", file)


def test_an_archive_can_be_checked_without_restoring_it():
    call_command("restore", BACKUP, "--check", stdout=(output := StringIO()))
    assert "is whole" in output.getvalue()
    assert "Agents: 3." in output.getvalue()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("use", "reason"),
    [
        (lambda: Agent.objects.create(slug="aitana", name="Aitana"), "not empty"),
        (lambda: add_call("call"), "not empty"),
        (lambda: User.objects.create_user("ana"), "not empty"),
        (lambda: User.objects.update(last_login=timezone.now()), "not empty"),
        (lambda: Beat.objects.create(name="process@1", at=timezone.now()), "Stop it first"),
    ],
)
def test_only_an_installation_that_nobody_has_used_is_empty(use, reason):
    User.objects.create_superuser("admin")
    refuse_unless_empty()
    use()
    with pytest.raises(CommandError, match=reason):
        refuse_unless_empty()


@on_disk
@pytest.mark.parametrize(("moving", "status"), [(False, "paused"), (True, "running")])
def test_campaigns_are_paused_even_if_a_restore_stops_as_it_migrates(
    tmp_path, monkeypatch, moving, status
):
    Campaign.objects.create(name="Otoño", status="running")
    back_up(connection, file := tmp_path / "backup.zip")
    Campaign.objects.all().delete()
    monkeypatch.setattr(restoring, "_put_files", Mock())  # The suite shares its data folder.
    monkeypatch.setattr(restoring, "call_command", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        restoring.restore(file, moving=moving)
    assert Campaign.objects.get().status == status
