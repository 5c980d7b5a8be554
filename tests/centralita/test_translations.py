import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from babel.messages.pofile import read_po

from tests.support.programs import need_program

ROOT = Path(__file__).parents[2]
CATALOGUE = "locale/es/LC_MESSAGES/django.po"
SOURCES = ["agents", "base", "centralita", "knowledge", "telemetry", "tickets", "templates"]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_every_string_in_the_source_has_a_spanish_one_with_the_same_placeholders(tmp_path):
    need_program("xgettext")
    for folder in [*SOURCES, "locale"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    environment = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-P", "-m", "django", "makemessages", "--locale", "es"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    with (tmp_path / CATALOGUE).open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    assert len(messages) > 150
    assert [m.id for m in messages if m.fuzzy or not all(forms(m.string))] == []
    for message in messages:
        for english, spanish in zip(forms(message.id), forms(message.string), strict=True):
            assert set(re.findall(r"%\(\w+\)", english)) == set(re.findall(r"%\(\w+\)", spanish))
