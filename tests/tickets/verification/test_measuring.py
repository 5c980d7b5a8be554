import json

import pytest

from base.hub import ModelUnavailable
from tests.support.entailment import Agreeable, Doubting
from tickets.evaluation.checking import public_auc, school_flag_rates
from tickets.verification.verifier import Verifier

CALL = {
    "language": "es",
    "caller_number": "+34600000001",
    "transcript": [{"role": "user", "content": "Me han cobrado 180 euros."}],
    "requests": [{"summary": "Le han cobrado 180 €. Llamar al 600 000 001."}],
    "faulty": [
        {"summary": "Le han cobrado 108 €.", "fault": "wrong_amount"},
        {"summary": "Pide una beca.", "fault": "invented_request"},
    ],
}


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_flag_rates_name_the_faults_that_were_missed():
    assert school_flag_rates(Verifier(Agreeable()), [CALL]) == {
        "faulty": 2,
        "faulty_flagged": 0.5,
        "true": 1,
        "true_flagged": 0,
        "missed_by_fault": {"invented_request": 1},
    }


def test_nothing_is_measured_without_the_model():
    with pytest.raises(ModelUnavailable):
        school_flag_rates(Verifier(), [CALL])


def test_the_auc_ranks_summaries_by_their_support(tmp_path):
    text = "Sales Agent: We sell bicycles.\n\nClient: I want a red one."
    write(tmp_path / "summedits/dialogues.jsonl", [{"id": "a", "text": text}])
    labels = {"It is red.": True, "It is a blue car.": False, "It is green.": False}
    rows = [{"dialogue_id": "a", "summary": s, "supported": label} for s, label in labels.items()]
    write(tmp_path / "summedits/summaries.jsonl", rows)
    verifier = Verifier(Doubting("blue"))

    assert public_auc(verifier, tmp_path, "summedits", None) == {"auc": 0.75, "rows": 3}
    assert public_auc(verifier, tmp_path, "summedits", 1) == {"auc": None, "rows": 1}
