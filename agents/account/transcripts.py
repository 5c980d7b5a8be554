"""Retell's last transcript has the words that a hang-up or a crash kept from our socket."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from agents.dialogue.facts import read_facts
from base.language.text import bare_words
from telemetry import services
from telemetry.models import Call
from telemetry.trace import Utterance


def complete_transcript(call: Call, retells: Sequence[Utterance]) -> bool:
    """False if ours is as full, and stays."""
    ours = call.utterances.values_list("content", flat=True)
    if _letters(each.content for each in retells) <= _letters(ours):
        return False
    services.replace_transcript(call.pk, retells)
    facts = read_facts(retells, call.language)
    services.record_facts(call.pk, [asdict(fact) for fact in facts.items])
    return True


def is_outdone(call_id: str, transcript: Sequence[Utterance], *, moved: bool = False) -> bool:
    """Whether Retell's report, or the process that the call has `moved` to, gave a fuller one.

    It locks the call until the transaction ends, since the report comes just as the socket closes.
    """
    call = Call.objects.select_for_update(no_key=True).filter(pk=call_id).first()
    if call is None or not (moved or call.reported_at):
        return False
    stored = call.utterances.values_list("content", flat=True)
    return _letters(stored) > _letters(each.content for each in transcript)


def _letters(contents: Iterable[str]) -> int:
    return sum(len(bare_words(content).replace(" ", "")) for content in contents)
