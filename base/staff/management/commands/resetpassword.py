from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from base.commands import DatabaseCommand
from base.staff.models import User
from base.staff.services import FIRST_USERNAME, create_first_user, reset_password


class Command(DatabaseCommand):
    help = "Give a user a new, generated password, and print it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", default=FIRST_USERNAME)

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if username == FIRST_USERNAME:
            create_first_user()
        user = User.objects.filter(username=username).first()
        if user is None:
            names = ", ".join(User.objects.values_list("username", flat=True)) or FIRST_USERNAME
            raise CommandError(
                _("There is no user %(name)s. Choose from: %(names)s.")
                % {"name": username, "names": names}
            )
        self.stdout.write(_("User: %(name)s") % {"name": username})
        self.stdout.write(_("Password: %(password)s") % {"password": reset_password(user)})
