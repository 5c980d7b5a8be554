"""Copy an installation's SQLite database into its new PostgreSQL one, by way of a backup."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone
from django.utils.translation import gettext as _

from base.jobs.heartbeats import STALE_AFTER
from base.jobs.models import Beat
from base.jobs.processes import PROCESS
from centralita.upkeep import schema
from centralita.upkeep.archive import Manifest
from centralita.upkeep.backing_up import back_up
from centralita.upkeep.problems import explained
from centralita.upkeep.restoring import refuse_unless_empty, restore
from telemetry.models import Call, Utterance
from telemetry.search.queries import said_in
from telemetry.search.terms import read_terms

_SOURCE = "sqlite"
_SEARCHES = 5


def move_to_postgresql(sqlite_file: Path) -> Manifest:
    """The file is only read. Raises CommandError."""
    if connection.vendor != "postgresql":
        raise CommandError(_("First set DATABASE_URL to the new, empty PostgreSQL database."))
    with explained(), _opened(sqlite_file) as source:
        if not sqlite_file.is_file() or not schema.applied(source):
            message = _("There is no database of Centralita at %(file)s. Check CENTRALITA_DATA.")
            raise CommandError(message % {"file": sqlite_file})
        beats = Beat.objects.using(_SOURCE).filter(name__startswith=PROCESS)
        if beats.filter(at__gt=timezone.now() - STALE_AFTER).exists():
            raise CommandError(_("A server is using this installation. Stop it first."))
        refuse_unless_empty()
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix="moving-") as folder:
            back_up(source, copy := Path(folder, "copy.zip"))
            manifest, _paused = restore(copy, moving=True)
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # Or the first pages are planned for empty tables.
        _check_search()
        return manifest


@contextmanager
def _opened(file: Path) -> Iterator[BaseDatabaseWrapper]:
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": file, "OPTIONS": {}}
    connections.settings[_SOURCE] = connection.settings_dict | sqlite
    try:
        yield connections[_SOURCE]
    finally:
        connections[_SOURCE].close()
        del connections[_SOURCE], connections.settings[_SOURCE]


def _check_search() -> None:
    """The index is there, and the latest things that were said are found."""
    with connection.cursor() as cursor:
        indexes = connection.introspection.get_constraints(cursor, Utterance._meta.db_table)
    works = any(each.get("type") == "gin" for each in indexes.values())
    for said in Utterance.objects.order_by("-pk")[:_SEARCHES]:
        words = [word for word in said.content.split()[:50] if word.isascii() and word.isalpha()]
        if terms := read_terms(" ".join(words)):
            calls = Call.objects.filter(pk=said.call_id)
            works = works and calls.filter(said_in(calls, terms, needed=1)).exists()
    if not works:
        raise CommandError(
            _("The rows were copied, but the search of calls does not work on them.")
        )
