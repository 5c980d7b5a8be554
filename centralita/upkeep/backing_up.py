"""Write a backup, while calls go on. It appears under its name only once it is whole."""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone
from django.utils.translation import gettext as _

from base.commands import refuse_newer_database
from base.jobs.processes import version
from centralita.upkeep import archive, schema, tables
from centralita.upkeep.archive import Manifest, Table
from centralita.upkeep.problems import explained

logger = logging.getLogger(__name__)

PARTIAL = ".partial"
SPARE_BYTES = 256 * 1024**2
# Who was running and who was signed in are not true of a restored installation.
_LEFT_EMPTY = ("jobs_beat", "django_session")
_BLOCK_BYTES = 1024**2
_TRIES = 3


def back_up(database: BaseDatabaseWrapper, file: Path) -> Manifest:
    """Migrates nothing: the tables are read as they are. Raises CommandError."""
    with explained():
        refuse_newer_database(database)
        _check_place(file)
        with tempfile.NamedTemporaryFile(  # Which only its owner can read.
            dir=file.parent, prefix=f".{file.name}.", suffix=PARTIAL, delete=False
        ) as stream:
            try:
                manifest = _write_with_every_upload(database, stream)
                stream.flush()
                os.fsync(stream.fileno())
                with archive.opened(Path(stream.name)):
                    Path(stream.name).replace(file)
            finally:
                Path(stream.name).unlink(missing_ok=True)
        return manifest


def _check_place(file: Path) -> None:
    if not file.parent.is_dir():
        raise CommandError(_("The folder %(folder)s does not exist.") % {"folder": file.parent})
    replaceable = file.is_file() and (not file.stat().st_size or archive.is_backup(file))
    if file.exists() and not replaceable:
        message = _("%(file)s exists and is not a backup. Choose another name.")
        raise CommandError(message % {"file": file})
    # As when CENTRALITA_DATA is not set, or `backup` is typed for `restore` on a new machine.
    if archive.secret_key_in(file) not in (None, settings.SECRET_KEY.encode()):
        message = _(
            "%(file)s is a backup of another installation. Check CENTRALITA_DATA, or choose "
            "another name."
        )
        raise CommandError(message % {"file": file})


def _write_with_every_upload(database: BaseDatabaseWrapper, stream: IO[bytes]) -> Manifest:
    """A document that is deleted as we start is in the snapshot, but its file has gone."""
    for _try in range(_TRIES):
        stream.seek(0)
        stream.truncate()
        manifest, missing = _write(database, stream)
        if not missing or missing <= _uploads_in_use(database, manifest):
            break
    if missing:  # The rest is still worth having.
        logger.warning("Not in the backup, since they are lost: %s", ", ".join(sorted(missing)))
    return manifest


def _write(database: BaseDatabaseWrapper, stream: IO[bytes]) -> tuple[Manifest, set[str]]:
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=3) as zipped, tables.snapshot(database):
        applied = schema.applied(database)
        made_at = timezone.now().isoformat(timespec="seconds")
        manifest = Manifest(version(), made_at, sorted(map(".".join, applied)))
        add = partial(_add, zipped, Path(stream.name))
        add(archive.file_member(archive.SECRET_KEY), [settings.SECRET_KEY.encode()])
        manifest.files.append(archive.SECRET_KEY)
        for name, path in _files().items():
            with suppress(FileNotFoundError), path.open("rb") as source:
                add(archive.file_member(name), iter(partial(source.read, _BLOCK_BYTES), b""))
                manifest.files.append(name)
        for table, model in schema.models_at(applied).items():
            lines = () if table in _LEFT_EMPTY else tables.read_lines(database, model)
            rows = add(archive.table_member(table), lines)
            columns = list(tables.columns(model))
            manifest.tables[table] = Table(columns, rows, tables.last_id(database, model))
        zipped.writestr(archive.MANIFEST, manifest.as_json())
        return manifest, _uploads_in_use(database, manifest) - set(manifest.files)


def _add(zipped: ZipFile, file: Path, member: str, pieces: Iterable[bytes]) -> int:
    """Returns how many pieces there were."""
    count, block = 0, bytearray()
    with zipped.open(member, "w", force_zip64=True) as out:
        for piece in pieces:
            count += 1
            block += piece
            if len(block) >= _BLOCK_BYTES:
                _leave_room(file)
                out.write(block)
                block.clear()
        _leave_room(file)
        out.write(block)
    return count


def _leave_room(file: Path) -> None:
    """A backup must not be what stops calls from being stored."""
    shares_disk = file.stat().st_dev == settings.DATA_DIR.stat().st_dev
    if shares_disk and shutil.disk_usage(file).free < SPARE_BYTES:
        raise CommandError(
            _("The disk is nearly full. Free some space, or back up to another disk.")
        )


def _files() -> dict[str, Path]:
    engines = Path(settings.ENGINES_FILE or settings.DATA_DIR / archive.ENGINES)
    found = {archive.METRICS_TOKEN: settings.DATA_DIR / archive.METRICS_TOKEN}
    uploads = Path(settings.MEDIA_ROOT)
    for path in sorted(uploads.rglob("*")):
        if path.is_file():
            found[f"{archive.UPLOADS}/{path.relative_to(uploads).as_posix()}"] = path
    return found | {archive.ENGINES: engines}


def _uploads_in_use(database: BaseDatabaseWrapper, manifest: Manifest) -> set[str]:
    return {
        f"{archive.UPLOADS}/{name}"
        for model in schema.models_at(manifest.migration_names).values()
        for field in model._meta.local_concrete_fields
        if isinstance(field, models.FileField)
        for name in model._base_manager.using(database.alias).values_list(field.name, flat=True)
        if name
    }
