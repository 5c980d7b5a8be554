"""The `centralita` command."""

import io
import os
import sys
import textwrap

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

_OUR_APPS = ("agents", "centralita", "knowledge", "tickets")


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
        if sys.argv[1:] in ([], ["-h"], ["--help"]):
            print(_overview())
        else:
            execute_from_command_line(["centralita", *sys.argv[1:]])
    except BrokenPipeError:  # As in `centralita export calls | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _overview() -> str:
    """Django's own list hides ours among `flush` and the like, and says what none of them does."""
    django.setup()
    lines = ["Usage: centralita COMMAND [--help]", ""]
    for name, app in sorted(get_commands().items()):
        if app.partition(".")[0] in _OUR_APPS:
            purpose = load_command_class(app, name).help.partition(". ")[0].rstrip(".")
            lines += textwrap.wrap(f"  {name:<15}{purpose}", 100, subsequent_indent=" " * 17)
    return "\n".join([*lines, "", "`centralita help` lists Django's commands too."])
