"""Rid the database's files of deleted rows, which a copy of the disk would still give away."""

import logging
import shutil
from pathlib import Path

from django.db import DatabaseError, connection
from django.utils import timezone

from base.jobs import leases
from base.jobs.models import Job
from centralita.privacy.removal import in_progress
from telemetry.models import Call
from telemetry.search.index import purge_deleted_words

logger = logging.getLogger(__name__)

JOB = "privacy.compact"
# SQLite takes no writes meanwhile, so a file that takes more than a moment waits for the night.
_SMALL_BYTES = 100 * 1024 * 1024
_NIGHT_HOURS = range(1, 6)
_RETRY_IN_S = 600


def ask_for() -> None:
    leases.enqueue(JOB, "database")


def compact_if_asked() -> bool:
    """False if it is still to do."""
    if not Job.objects.filter(kind=JOB).exists():
        return True
    if not _is_a_good_time() or (job := leases.claim(JOB)) is None:
        return False
    try:
        done = _compact()
    except DatabaseError as error:
        logger.warning("Could not compact the database: %s", error)
        done = False
    if done:
        leases.finish(job)
    else:
        leases.release(job, retry_in_s=_RETRY_IN_S)
    return done


def _is_a_good_time() -> bool:
    if connection.vendor != "sqlite":
        return True
    file = Path(connection.settings_dict["NAME"])
    size = file.stat().st_size
    return (
        (size < _SMALL_BYTES or timezone.localtime().hour in _NIGHT_HOURS)
        and shutil.disk_usage(file.parent).free > 3 * size  # It writes two copies.
        and not Call.objects.filter(in_progress()).exists()
    )


def _compact() -> bool:
    purge_deleted_words()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        if connection.vendor != "sqlite":
            return True
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        was_busy = cursor.fetchone()[0]
    return not was_busy
