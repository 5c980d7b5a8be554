from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from base.commands import DatabaseCommand
from centralita.demo import school
from knowledge.models import Document


class Command(DatabaseCommand):
    help = "Load an invented school: three agents and their documents."

    def add_arguments(self, parser: ArgumentParser) -> None:
        group = parser.add_mutually_exclusive_group()
        group.add_argument("--if-empty", action="store_true", help="Only in a new installation.")
        group.add_argument("--remove", action="store_true", help="Remove the demo data.")

    def handle(self, *args: Any, if_empty: bool, remove: bool, **options: Any) -> None:
        if remove:
            self.stdout.write(school.remove().message)
        elif not if_empty or school.installation_is_empty():
            for document in school.load():
                if document.status != Document.Status.READY:
                    raise CommandError(f"{document.name}: {document.error_message}")
            self.stdout.write(_("The demo school is loaded. Everything in it is invented."))
