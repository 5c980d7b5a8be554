import asyncio
import re
import zlib
from dataclasses import dataclass, field

import numpy as np
import pytest
from asgiref.sync import async_to_sync

from base.jobs.models import Job
from base.language.text import folded
from telemetry.models import Call
from telemetry.services import replace_transcript
from telemetry.trace import Utterance
from tests.support.entailment import Agreeable
from tests.support.waiting import PATIENCE_S
from tickets.making import passes as passes_module
from tickets.making.passes import Passes
from tickets.making.phrases import Phrases
from tickets.making.reader import Reader
from tickets.making.spotting import Spotter
from tickets.models import Ticket
from tickets.verification.verifier import Verifier

NAME = "Me llamo Lucía Ferrer."
COMPLAINT = "Quiero poner una reclamación por el comedor."
CERTIFICATE = "Necesito un certificado de notas."


def request(lines, kind, summary, **chosen):
    return {"lines": lines, "type": kind, "priority": "normal", "summary": summary} | chosen


def codes(ticket):
    return [flag.code for flag in ticket.flags]


def by_shared_words(texts):
    """Stands in for the embedder, so that a test decides what is near what."""
    vectors = np.full((len(texts), 4096), 1e-6, dtype=np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in re.findall(r"\w{4,}", folded(text)):
            vector[zlib.crc32(word[:5].encode()) % len(vector)] = 1
    return list(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


@dataclass
class Office:
    responder: object
    told: dict = field(default_factory=dict)

    def __post_init__(self):
        self.script = self.responder.engine.script
        self.reader = Reader(Phrases(by_shared_words), Verifier(Agreeable()))

    def passes(self):
        return Passes(self.responder, self.reader, self.told.__setitem__)

    def record(self, *said, agent="De acuerdo.", call_id="call", over=True, **call):
        """The caller's lines stand at 0, 2, 4..., each followed by the agent's, if any."""
        defaults = {"language": "es", "caller_number": "+34000000001", "connected": not over}
        Call.objects.update_or_create(call_id=call_id, defaults=defaults | call)
        replies = agent if isinstance(agent, list) else [agent] * len(said)
        transcript = []
        for words, reply in zip(said, replies, strict=True):
            transcript += [Utterance("user", words), *([Utterance("agent", reply)] * bool(reply))]
        replace_transcript(call_id, transcript)
        Spotter().after_call(call_id)

    def read(self, *said, model=(), **call):
        self.record(*said, **call)
        self.script.extract = model if callable(model) else lambda _: {"requests": list(model)}
        async_to_sync(self.run_jobs)()
        return list(Ticket.objects.order_by("pk"))

    async def run_jobs(self, passes=None):
        passes = passes or self.passes()
        async with asyncio.timeout(PATIENCE_S):
            while await Job.objects.aexists():
                await passes.start_due()
                await asyncio.sleep(0.01)
        await passes.close()


@pytest.fixture
def office(transactional_db, responder, monkeypatch):
    monkeypatch.setattr(passes_module, "RETRY_IN_S", 0)
    monkeypatch.setattr(passes_module, "REDIAL_WITHIN_S", 0)
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    return Office(responder)
