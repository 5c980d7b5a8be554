from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from base.commands import TerminalCommand
from centralita.upkeep import archive
from centralita.upkeep.problems import explained
from centralita.upkeep.restoring import restore
from telemetry.audit.services import record


class Command(TerminalCommand):
    help = "Restore a backup into an empty installation, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--check", action="store_true", help="Only read it through.")

    def handle(self, *args: Any, file: Path, check: bool, **options: Any) -> None:
        if check:
            with explained(), archive.opened(file) as (_zipped, manifest):
                whole = _("The backup of %(time)s is whole, and this version can restore it.")
                self.stdout.write(f"{whole % {'time': manifest.made_at}} {manifest.contents}")
            return
        manifest, paused = restore(file)
        record("backup.restored", by=None, made_at=manifest.made_at, version=manifest.version)
        done = _("The backup of %(time)s is restored.") % {"time": manifest.made_at}
        self.stdout.write(f"{done} {manifest.contents}")
        if paused:
            self.stdout.write(
                _("Campaigns are paused: since then, people may have asked not to be called.")
            )
        self.stdout.write(_("If anyone's data was erased after that time, erase it again."))
