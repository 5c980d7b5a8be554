"""Put a backup into an empty installation. Its rows go in all together, or not at all."""

import os
import shutil
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.outbound.models import Campaign
from base.commands import migration_lock, refuse_newer_database
from base.staff.services import FIRST_USERNAME
from centralita.upkeep import archive, schema, servers, tables
from centralita.upkeep.archive import Manifest
from centralita.upkeep.models import Backup
from centralita.upkeep.problems import explained

# What can be made without signing in. Everything else needs a user, or hangs from one of these.
_WORK = (
    *("agents_agent", "telemetry_call", "tickets_ticket", "knowledge_document"),
    *("answers_approvedanswer", "outbound_campaign", "outbound_donotcall"),
)


def restore(file: Path, *, moving: bool = False) -> tuple[Manifest, int]:
    """Then migrates it, if it is older. Also returns how many campaigns it paused.

    An installation that is `moving` has its files, and has forgotten nothing. Raises CommandError.
    """
    with explained(), archive.opened(file) as (zipped, manifest), migration_lock():
        models = schema.models_at(manifest.migration_names)
        if models.keys() != manifest.tables.keys():
            raise archive.damaged(file)
        refuse_unless_empty()
        schema.rebuild(connection, manifest.migration_names)
        with transaction.atomic():
            try:
                _load(zipped, manifest, models)
            except (ValueError, KeyError, TypeError, ValidationError) as error:
                raise archive.damaged(file) from error
            connection.check_constraints()
            paused = 0
            # Before the commit, so that no campaign can dial and no row lacks its file or key.
            if not moving:
                paused = _pause_campaigns(models)
                _put_files(zipped, manifest)
        call_command("migrate", verbosity=0)
        Backup.objects.running().delete()  # The one that wrote this archive.
        return manifest, paused


def refuse_unless_empty() -> None:
    """A server that was started once, and that nobody signed in to, has left nothing to lose."""
    refuse_newer_database(connection)
    if servers.running():
        raise CommandError(_("A server is using this installation. Stop it first."))
    models = schema.models_at(schema.applied(connection))
    rows = [models[table]._base_manager.all() for table in _WORK if table in models]
    if users := models.get("staff_user"):
        rows.append(users._base_manager.exclude(username=FIRST_USERNAME, last_login=None))
    if any(each.exists() for each in rows):
        raise CommandError(
            _(
                "This installation is not empty, so nothing was changed. Use a new folder in "
                "CENTRALITA_DATA, and with PostgreSQL a new database in DATABASE_URL."
            )
        )


def _load(zipped: ZipFile, manifest: Manifest, models: dict[str, Any]) -> None:
    for name, table in manifest.tables.items():
        model = models[name]
        with zipped.open(archive.table_member(name)) as lines:
            tables.write_lines(connection, model, table.columns, lines)
        if table.last_id:
            tables.set_last_id(connection, model, table.last_id)
        arrived = model._base_manager.count(), tables.last_id(connection, model)
        if arrived[0] != table.rows or arrived[1] < table.last_id:
            raise ValueError(f"{name} did not arrive whole")


def _pause_campaigns(models: dict[str, Any]) -> int:
    """The backup may be older than their table, or than some of its columns."""
    if (model := models.get(Campaign._meta.db_table)) is None:
        return 0
    paused = {"status": Campaign.Status.PAUSED, "status_at": timezone.now(), "status_by": ""}
    running: QuerySet[Any] = model._base_manager.filter(status=Campaign.Status.RUNNING)
    return running.update(**{name: paused[name] for name in paused.keys() & tables.columns(model)})


def _put_files(zipped: ZipFile, manifest: Manifest) -> None:
    for name in manifest.files:
        path = settings.DATA_DIR / name
        if name == archive.ENGINES and path.exists():  # It was written for this machine.
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with zipped.open(archive.file_member(name)) as source, path.open("wb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
    # A migration may have to read what is stored encrypted.
    settings.SECRET_KEY = (settings.DATA_DIR / archive.SECRET_KEY).read_text().strip()
