import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command

from telemetry.audit.models import Entry
from telemetry.models import Call
from tests.centralita.privacy.school import INIGO, MARTA, asks, rang


def privacy(*arguments, stderr=None):
    printed = io.StringIO()
    call_command("privacy", *map(str, arguments), stdout=printed, stderr=stderr or io.StringIO())
    return [json.loads(line) for line in printed.getvalue().splitlines()]


@pytest.fixture(autouse=True)
def _in_english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")


def test_find_export_block_unblock_and_erase(transactional_db, api, tmp_path):
    api.add_call("agent", call_id=asks(INIGO, "his").pk)
    rang("hers", MARTA.phone, "Mi primo tiene el 612345678")
    him, file = ("--phone", "612 345 678"), tmp_path / "copy.zip"

    found = privacy("find", *him)
    assert {each["key"]: each["likely"] for each in found} == {"call:his": True, "call:hers": False}

    privacy("export", *him, "--all", "--output", file)
    assert len(json.loads(zipfile.ZipFile(file).read("data.json"))["calls"]) == 2
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="exists"):
        privacy("export", *him, "--all", "--output", file)

    [blocked] = privacy("block", "--record", "call:his")
    assert Call.objects.get().pk == "hers"
    assert privacy("unblock", blocked["key"]) == [{"dropped": 0}]

    with pytest.raises(CommandError, match="call:his for good"):
        privacy("erase", *him, "--likely")
    assert Entry.objects.latest("pk").action == "person.searched"
    assert privacy("erase", *him, "--likely", "--yes") == [
        {"erased": {"calls": 1, "memories": 1}, "waiting_for_retell": [], "compacted": True}
    ]
    assert (Call.objects.get().pk, api.calls) == ("hers", {})


def test_without_a_key_it_says_that_retell_still_has_the_calls(transactional_db):
    asks(INIGO, "his"), asks(MARTA, "old", days_ago=400)
    warned = io.StringIO()

    [result] = privacy("erase", "--record", "call:his", "--yes", stderr=warned)

    assert result["waiting_for_retell"] == ["his"]
    assert "no key for Retell" in warned.getvalue()
    assert privacy("expire")[0]["expired"] == {"calls": 1}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("find", "Give a phone number"),
        ("erase --phone 612345678 --all --yes", "Nothing was found"),
        ("erase --phone 612345678 --yes", "is required"),
        ("unblock block:9", "already"),
        ("unblock call:9", "key of a block"),
    ],
)
def test_bad_input_gets_a_clear_error(db, arguments, said):
    with pytest.raises(CommandError, match=said):
        privacy(*arguments.split())
