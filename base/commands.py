"""The base of Centralita's commands."""

import json
import locale
import os
from argparse import ArgumentTypeError
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.utils import translation
from django.utils.translation import gettext as _
from filelock import BaseFileLock, FileLock

MigrationName = tuple[str, str]  # The app, and the migration's own name.


class TerminalCommand(BaseCommand):
    """Speaks the terminal's language."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        with translation.override(terminal_language()):
            self.prepare()
            return super().execute(*args, **options)

    def prepare(self) -> None:
        pass

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False))
        self.stdout.flush()


class DatabaseCommand(TerminalCommand):
    """Migrates the database first, if it needs it."""

    def prepare(self) -> None:
        try:
            migrate_if_needed()
        except OperationalError as error:
            raise CommandError(f"Cannot use the database: {error}") from error


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def migrate_if_needed() -> None:
    """`migrate` itself refuses while a server is running: see `centralita.upkeep.apps`."""
    with migration_lock():
        loader = MigrationLoader(connection)
        _refuse_newer(loader)
        if _pending(loader):
            call_command("migrate", verbosity=0)


def migration_lock() -> BaseFileLock:
    """While it is held, every other command waits, and so does a server that is starting."""
    return FileLock(settings.DATA_DIR / "migrate.lock", is_singleton=True)


def pending_migrations(database: BaseDatabaseWrapper) -> int:
    return _pending(MigrationLoader(database))


def unknown_migrations(applied: Iterable[MigrationName]) -> set[MigrationName]:
    return _unknown(MigrationLoader(None), applied)


def refuse_newer_database(database: BaseDatabaseWrapper) -> None:
    _refuse_newer(MigrationLoader(database))


def _pending(loader: MigrationLoader) -> int:
    return len(loader.graph.nodes.keys() - loader.applied_migrations.keys())


def _unknown(loader: MigrationLoader, applied: Iterable[MigrationName]) -> set[MigrationName]:
    on_disk = loader.disk_migrations
    return set(applied).difference(on_disk, *(each.replaces for each in on_disk.values()))


def _refuse_newer(loader: MigrationLoader) -> None:
    if unknown := _unknown(loader, loader.applied_migrations):
        raise CommandError(
            _(
                "A newer version of Centralita has changed the database (%(migration)s). Install "
                "that version again, or restore a backup from before the upgrade."
            )
            % {"migration": ".".join(min(unknown))}
        )


def terminal_language() -> str:
    name = os.environ.get("LANGUAGE") or os.environ.get("LANG") or locale.getlocale()[0] or ""
    return "es" if name.startswith("es") else "en"
