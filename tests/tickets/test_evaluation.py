import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.support.entailment import Agreeable
from tests.tickets.making.conftest import by_shared_words, request
from tickets.evaluation import report
from tickets.evaluation.making import compare
from tickets.evaluation.request_types import type_accuracy
from tickets.evaluation.school import SPLITS, Made, school_calls, score
from tickets.making.phrases import Phrases
from tickets.making.reader import Reader
from tickets.verification.verifier import Verifier

SAID = ["Necesito un certificado.", "De notas.", "Es para una beca.", "Gracias."]
CALL = {
    "id": "call",
    "language": "es",
    "caller_number": "",
    "transcript": [
        line
        for words in SAID
        for line in ({"role": "user", "content": words}, {"role": "agent", "content": "Bien."})
    ],
    "requests": [{"type": "certificate", "lines": [0, 2]}],
}


def test_the_invented_calls_are_labelled_as_such_and_a_third_is_held_out():
    held_out, tuning = map(school_calls, SPLITS)
    assert len(held_out) * 2 >= len(tuning) >= 40
    assert len({call["id"] for call in held_out + tuning}) == len(held_out + tuning)
    assert {call["labels"] for call in held_out + tuning} == {"model-labelled"}


def test_one_ticket_earns_the_credit_for_one_request_only():
    call = {"requests": [{"type": "payment", "lines": [1]}, {"type": "other", "lines": [3]}]}
    assert score([call], [[Made({1, 3}, "other", True)]])["found"] == 1
    counts = score([call], [[Made({1, 3}, "other", True), Made({1}, "payment", True)]])
    assert (counts["found"], counts["right_type"], counts["doubled"]) == (2, 2, 0)
    assert score([call], [[Made({5}, "other", True)]])["needless"] == 1


async def test_both_ways_are_scored_on_the_same_model(scripted):
    scripted.script.answers = {
        SAID[0]: ["Vale. [CREAR_TICKET:certificado|Pide un certificado|normal]"],
        SAID[1]: ["[CREAR_TICKET:certificado|De notas|normal]"],
        SAID[2]: ["[CREAR_TICKET:certificado|Para una be"],
    }
    scripted.script.extract = lambda text: {"requests": [request([0], "certificate", SAID[0])]}
    reader = Reader(Phrases(by_shared_words), Verifier(Agreeable()))
    making = await compare(scripted, reader, [CALL])
    keys = ("tickets", "well_formed", "found", "doubled")
    assert [making["marker"][key] for key in keys] == [3, 2, 1, 1]
    assert [making["ours"][key] for key in keys] == [1, 1, 1, 0]
    making["ours"]["doubled"] = 1
    text = report.render({"calls": 1, "split": "tuning", "models": {}, "making": making})
    assert text.count("MISSED") == 1


def test_no_example_phrase_is_also_a_test(tmp_path):
    # Each request is unlike every other, so only an example would be recognised.
    rows = [{"text": f"{kind}{n}word", "intent": kind} for kind in "ab" for n in range(6)]
    (tmp_path / "minds14").mkdir()
    Path(tmp_path, "minds14/requests.es.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert type_accuracy(Phrases(by_shared_words), tmp_path)["mean"] == 0.5


def test_a_folder_without_the_public_sets_is_named(db, tmp_path):
    with pytest.raises(CommandError, match="has no minds14"):
        call_command("evaluate", "tickets", "--parts=types", f"--data={tmp_path}")
