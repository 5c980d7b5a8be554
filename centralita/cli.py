"""The `centralita` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "centralita.settings"
    try:
        # Django would hide a bad variable behind "Unknown command".
        import centralita.settings  # noqa: F401
    except ImproperlyConfigured as error:
        sys.exit(f"centralita: {error}")
    execute_from_command_line(["centralita", *sys.argv[1:]])
