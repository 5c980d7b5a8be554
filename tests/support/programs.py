import os
import shutil

import pytest


def need(found, what):
    """Skip the test if a program is missing. CI installs them all, so there it fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def need_program(name):
    return need(shutil.which(name), name)
