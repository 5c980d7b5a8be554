"""The `centralita` command."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "centralita.settings"
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # JSON is UTF-8, whatever the locale says.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # Django would hide a bad variable behind "Unknown command".
        import centralita.settings  # noqa: F401
    except ImproperlyConfigured as error:
        sys.exit(f"centralita: {error}")
    try:
        execute_from_command_line(["centralita", *sys.argv[1:]])
    except BrokenPipeError:  # As in `centralita export calls | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
