import logging
import os
import sys
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import Error as DatabaseFailure
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from base.commands import TerminalCommand, migrate_if_needed, pending_migrations
from centralita.redaction import describe
from centralita.upkeep import history, schema
from centralita.upkeep.backing_up import back_up
from centralita.upkeep.models import Backup
from centralita.upkeep.problems import explained
from tickets.delivery.models import MailSettings, staff_language

logger = logging.getLogger(__name__)


class Command(TerminalCommand):
    """Not a `DatabaseCommand`: a backup is most wanted before a migration."""

    help = "Write the database, the uploads and the secret key to one archive. Calls may go on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="A ZIP file. It replaces only a backup of this installation."
        )
        parser.add_argument("--for-server", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, file: Path, for_server: bool, **options: Any) -> None:
        os.nice(10)  # Calls come first.
        if for_server:
            self._for_server(file)
            return
        with explained():
            if not schema.applied(connection):
                migrate_if_needed()
            started_at = timezone.now()
            manifest = back_up(connection, file)
        try:
            if not pending_migrations(connection):
                history.note_made(Backup.Kind.MANUAL, file, started_at)
        except DatabaseFailure as error:  # The data's disk may be full, and the backup is whole.
            logger.warning("The backup will not be listed in Settings: %s", describe(error))
        about = {"file": file, "size": filesizeformat(file.stat().st_size)}
        self.stdout.write(_("Backed up to %(file)s (%(size)s).") % about + f" {manifest.contents}")
        self.stdout.write(_("It holds personal data and keys, unencrypted. Keep it safe."))

    def _for_server(self, file: Path) -> None:
        """The server keeps the record, with what is printed as the reason for a failure."""
        try:
            with explained():
                mail = None if pending_migrations(connection) else MailSettings.objects.first()
            with translation.override(staff_language(mail)):
                back_up(connection, file)
        except CommandError as error:
            self.stdout.write(str(error))
            sys.exit(1)
