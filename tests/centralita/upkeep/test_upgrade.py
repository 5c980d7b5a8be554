"""A real server, on a database that has one migration still to come."""

import asyncio
import shlex
import subprocess
from contextlib import ExitStack
from dataclasses import asdict
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from agents.models import Agent
from agents.retell.simulator.caller import Exchange, Report, SimulatedCall
from base.commands import migrate_if_needed
from base.jobs.heartbeats import STALE_AFTER
from base.jobs.models import Beat
from base.jobs.processes import Process
from centralita.upkeep.servers import refuse_to_migrate_under_one
from centralita.upkeep.trial_call import make_trial_call
from telemetry.models import Call, Turn
from tests.centralita.upkeep.conftest import rows_of
from tests.support.installation import Installation
from tests.support.model_server import model_server
from tests.support.retell import dial
from tests.support.script import Crash
from tests.support.waiting import eventually

# It changes no table, so forgetting it makes the running server's database an older one.
PENDING = "django_migrations WHERE app = 'monitoring' AND name >= '0002'"
AS_SYSTEMD_DOES = '#!/bin/sh\nSYSTEMD_EXEC_PID=$$ exec {} "$@"\n'


@pytest.fixture
def model():
    with model_server() as model:
        yield model


async def test_a_service_is_upgraded_with_a_call_in_progress(tmp_path, model):
    variables = model.environment | {
        "CENTRALITA_DRAIN_S": "600",
        "CENTRALITA_APOLOGY_AFTER_S": "120",
    }
    school = Installation(tmp_path, **variables)
    school.create_agent()
    paths = school.socket_paths()
    (launcher := tmp_path / "service").write_text(
        AS_SYSTEMD_DOES.format(shlex.quote(school.command))
    )
    launcher.chmod(0o700)
    service = Installation(tmp_path, launcher, **variables)

    with ExitStack() as stack:
        old = stack.enter_context(service.serving(role="calls"))
        async with dial(old.url.replace("http", "ws") + paths["aitana"], "call_real") as retell:
            school.sql(f"DELETE FROM {PENDING}")
            for command in (["migrate"], ["agents"]):
                refused = await asyncio.to_thread(school.run, *command, check=False)
                assert "Run: centralita upgrade" in refused.stderr
            upgrading = asyncio.create_task(asyncio.to_thread(school.run, "upgrade"))
            draining = """SELECT 1 FROM jobs_beat WHERE data LIKE '%"draining": true%'"""
            await eventually(lambda: upgrading.done() or school.sql(draining), 300)
            await retell.ask(1, "¿Sigue ahí?")
            assert await retell.answer(1)
            assert not school.sql(f"SELECT 1 FROM {PENDING}")
        assert await asyncio.to_thread(old.process.wait) == 0
        stack.enter_context(service.serving(role="calls"))
        said = (await upgrading).stdout

    assert "Aitana: Con mucho gusto." in said
    assert "is taking calls" in said
    assert school.sql(f"SELECT 1 FROM {PENDING}")
    assert school.sql("SELECT simulated FROM telemetry_call ORDER BY started_at") == [(0,), (1,)]
    assert not school.sql("SELECT 1 FROM tickets_ticket")
    (backup,) = (school.data / "backups").iterdir()
    assert "¿Sigue ahí?" in [row["content"] for row in rows_of(backup, "telemetry_utterance")]


def test_when_the_model_fails_the_way_back_that_it_prints_works(tmp_path, model):
    school = Installation(tmp_path, **model.environment)
    school.create_agent()
    school.sql(f"DELETE FROM {PENDING}")
    model.script.answers[""] = [Crash]
    failed = school.run("upgrade", check=False)
    assert failed.returncode == 1
    assert "The model gave no answer" in failed.stderr
    assert not school.sql("SELECT 1 FROM jobs_beat")
    for file in school.data.glob("centralita.sqlite3*"):
        file.rename(tmp_path / file.name)
    (step,) = (line for line in failed.stderr.splitlines() if "centralita restore" in line)
    school.run(*shlex.split(step)[2:])
    assert school.sql("SELECT slug FROM agents_agent") == [("aitana",)]
    assert not school.sql("SELECT 1 FROM telemetry_call")  # The simulated one came later.


@pytest.mark.django_db
def test_an_answer_from_the_fallback_does_not_pass_for_the_models(monkeypatch):
    async def play(_call, _steps):
        return Report("trial", exchanges=[Exchange(1, "¿Qué hay?", "Cocina.", complete=True)])

    monkeypatch.setattr(SimulatedCall, "play", play)
    Agent.objects.create(slug="aitana", name="Aitana")
    now = timezone.now()
    call = Call.objects.create(call_id="trial", agent="aitana", started_at=now, last_seen_at=now)
    Turn.objects.create(call=call, response_id=1, started_at=now, outcome="spoken")
    assert make_trial_call() == "Aitana: Cocina."

    Turn.objects.update(outcome="fallback")
    with pytest.raises(CommandError, match="trial"):
        make_trial_call()


def a_server(*, at=None, **about):
    data = asdict(Process(version="0.0.9", **about))
    Beat.objects.create(name=f"process@{Beat.objects.count()}", at=at or timezone.now(), data=data)


@pytest.mark.django_db
def test_a_server_that_is_dead_holds_up_no_migration():
    with subprocess.Popen(["true"]) as ended:
        pass
    a_server(pid=ended.pid)
    a_server(host="elsewhere", at=timezone.now() - STALE_AFTER)
    refuse_to_migrate_under_one()
    a_server(host="elsewhere")
    with pytest.raises(CommandError, match=r"0\.0\.9 \(all, elsewhere"):
        refuse_to_migrate_under_one()


@pytest.mark.django_db
def test_an_upgrade_that_cannot_stop_a_server_changes_nothing(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    a_server(host="elsewhere")
    with pytest.raises(CommandError, match=r"(?s)Stop these first.*elsewhere.*Nothing was changed"):
        call_command("upgrade", stdout=StringIO())


@pytest.mark.django_db
def test_no_command_works_on_a_newer_versions_database():
    MigrationRecorder(connection).record_applied("agents", "9999_from_the_future")
    with pytest.raises(CommandError, match="newer version"):
        migrate_if_needed()
