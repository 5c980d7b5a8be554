import re

import pytest

from agents.dialogue.facts import read_facts
from telemetry.trace import Utterance


def as_partial(text):
    return re.sub(r"[¿?¡!]|[.,:](?!\d)", "", text.lower())


@pytest.fixture(params=[str, as_partial], ids=["final", "partial"])
def hear(request):
    """Read a call whose agent lines start with "> ", with and without the caller's punctuation."""

    def read(*lines, language="es"):
        transcript = [
            Utterance("agent", line[2:])
            if line.startswith("> ")
            else Utterance("user", request.param(line))
            for line in lines
        ]
        return read_facts(transcript, language)

    return read
