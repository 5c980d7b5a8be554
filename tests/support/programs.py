import os
import shutil
import socket

import pytest


def need(found, what):
    """Skip the test if a program is missing. CI installs them all, so there it fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def need_program(name):
    return need(shutil.which(name), name)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
