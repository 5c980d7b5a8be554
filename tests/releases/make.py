"""Keep what this release writes, for every later one to open: python -m tests.releases.make

Run it just before a release. It replaces this version's folder, so never run it for a version
that is already out.
"""

import json
import shutil
import socket
import sqlite3
import sys
import tarfile
import tempfile
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from centralita.environment import without_settings
from tests.releases.kept import HERE, inside, read
from tests.support.installation import Installation

KEPT_FILES = ("centralita.sqlite3", "secret-key", "metrics-token", "uploads")
MOST_BYTES = 500_000


def main():
    with tempfile.TemporaryDirectory() as folder:
        school, release = Installation(folder), Path(folder, "release")
        school.environment = without_settings(school.environment) | {
            "CENTRALITA_DATA": str(school.data)
        }
        release.mkdir()
        school.run("demo")
        print(inside(school, "school.fill"), end="")
        expected = json.dumps(read(school), ensure_ascii=False, separators=(",", ":"))
        (release / "expected.json").write_text(expected + "\n", encoding="utf-8")
        with closing(sqlite3.connect(school.data / KEPT_FILES[0])) as database:
            database.execute("VACUUM")
        with tarfile.open(release / "data.tar.xz", "w:xz") as kept:
            for name in KEPT_FILES:
                kept.add(school.data / name, f"data/{name}", filter=_nobodys)
        school.run("backup", release / "backup.zip")
        _check(release, [folder, HERE.parents[1], Path.home(), socket.gethostname() + '"'])
        shutil.copytree(release, target := HERE / version("centralita"), dirs_exist_ok=True)
        print(f"Wrote {target}")


def _nobodys(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def _check(release, private):
    if (size := sum(file.stat().st_size for file in release.iterdir())) > MOST_BYTES:
        sys.exit(f"It is too large to keep: {size} bytes.")
    contents = [(release / "expected.json").read_bytes()]
    with (
        tarfile.open(release / "data.tar.xz") as kept,
        zipfile.ZipFile(release / "backup.zip") as z,
    ):
        contents += [kept.extractfile(each).read() for each in kept if each.isfile()]
        contents += map(z.read, z.namelist())
    for text in map(str, private):
        if any(text.encode() in each for each in contents):
            sys.exit(f"It names this machine: {text}")


if __name__ == "__main__":
    main()
