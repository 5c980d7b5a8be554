import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from base.hub import ModelUnavailable
from telemetry.trace import Utterance
from tests.support.entailment import Agreeable, Doubting
from tests.tickets.verification.calls import call
from tickets.flags import Flag, title
from tickets.verification import wording
from tickets.verification.verifier import Verdict, Verifier

CALL = call(
    "Me han cobrado ciento ochenta euros de más.",
    "> También hay becas. ¿Quiere que se los devuelvan?",
    "Sí.",
)


def codes(verdict):
    return [flag.code for flag in verdict.flags]


def test_a_summary_that_is_borne_out_has_no_flag():
    assert Verifier(Agreeable()).verify(CALL, "Le han cobrado 180 € de más.") == Verdict(1.0, [])


def test_a_value_that_was_never_said_lowers_the_support_whatever_the_model_thinks():
    verdict = Verifier(Agreeable()).verify(CALL, "Le han cobrado 810 € de más.")
    assert verdict.support < 0.5
    assert [flag.detail for flag in verdict.flags] == ["The caller never said 810 €"]


def test_the_clause_that_is_not_borne_out_is_named():
    verdict = Verifier(Doubting("beca")).verify(
        CALL, "Le han cobrado de más y pide una beca nueva."
    )
    assert verdict.support < 0.5
    assert verdict.flags == [Flag("unsupported", "pide una beca nueva")]


@pytest.mark.parametrize(
    ("summary", "is_shown"), [("Pide una beca.", False), ("El agente le habla de becas.", True)]
)
def test_the_model_sees_what_the_agent_stated_only_for_claims_about_the_agent(summary, is_shown):
    model = Agreeable()
    Verifier(model).verify(CALL, summary)
    ((premise, _),) = model.pairs
    assert ("becas" in premise) is is_shown
    assert "¿Quiere que se los devuelvan?" in premise


@pytest.mark.parametrize(
    ("summary", "is_shown"), [("Quiere una cita.", False), ("No quiere una cita.", True)]
)
def test_an_offer_that_was_turned_down_is_no_evidence_of_a_request(summary, is_shown):
    model = Agreeable()
    Verifier(model).verify(call("Hola.", "> ¿Quiere una cita?", "No, gracias."), summary)
    assert ("cita" in model.pairs[0][0]) is is_shown


@pytest.mark.parametrize(
    ("last_words", "flagged"),
    [
        ("Ah, ya está solucionado.", True),
        ("Ya no hace falta, gracias.", True),
        ("Ya ve que no está solucionado.", False),
        ("Gracias, nada más.", False),
    ],
)
def test_a_request_that_the_caller_called_off_is_flagged(last_words, flagged):
    verdict = Verifier(Agreeable()).verify(call("No puedo entrar.", last_words), "Pide ayuda.")
    assert verdict.flags == [Flag("called_off", last_words)] * flagged


def test_nothing_is_borne_out_by_a_call_in_which_the_caller_said_nothing():
    verdict = Verifier(Agreeable()).verify(call("> Puede pedir una beca."), "Pide una beca.")
    assert (verdict.support, codes(verdict)) == (0, ["unsupported"])


def test_the_model_reads_only_the_nearest_lines_of_a_long_call():
    model = Agreeable()
    chat = [f"Pues sí, hace muy buen tiempo en el pueblo {n}." for n in range(700)]
    lines = call(*chat, "He perdido el diploma, que me costó 75 euros.", *chat)

    verdict = Verifier(model).verify(lines, "Ha perdido el diploma de 75 €.")

    ((premise, _),) = model.pairs
    assert "diploma" in premise
    assert len(premise) < 1500
    assert verdict.flags == []


@pytest.mark.parametrize(
    ("lines", "summary"), [(["bla " * 100_000], "Habla."), (["Hola."], "Saluda mucho. " * 500)]
)
def test_what_is_too_long_to_check_whole_is_flagged(lines, summary):
    assert "too_long" in codes(Verifier(Agreeable()).verify(call(*lines), summary))


def test_a_pair_is_scored_once():
    model = Agreeable()
    verifier = Verifier(model)
    for transcript in (CALL, [*CALL, Utterance("agent", "Anotado.")]):
        verifier.verify(transcript, "Pide una devolución.")
    assert len(model.pairs) == 1


class Broken:
    def judge(self, pairs):
        raise RuntimeError("out of memory")


@pytest.mark.parametrize("model", [None, Broken()])
def test_without_the_model_the_exact_checks_still_run(model):
    verdict = Verifier(model).verify(CALL, "Le han cobrado 810 €.")
    assert (verdict.support, codes(verdict)) == (None, ["not_said", "unchecked"])


def test_a_model_of_another_kind_is_refused(settings, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"id2label": {"0": "POSITIVE"}}))
    settings.ENTAILMENT_MODEL = str(tmp_path)
    with pytest.raises(ModelUnavailable, match="not an entailment model"):
        Verifier.open()


@pytest.mark.parametrize("code", wording.TITLES)
def test_every_flag_has_words(code):
    assert code not in (title(code), Flag(code, "x", "phone").detail.split()[0])


PHRASES = (
    "no|perdón|Ana|de|el|0|31|1.2.3|180|612 345 678|12345678|equis|€|%|$|de marzo|May|"
    "9/9|1.º|y medio|"
    "meses|a las|una|25:61|arroba|punto|com|a@b.es|cocina|¿|?|,|.|;| y pide |İ|ß|²|٣|\ud800|\x00|\n"
)
texts = st.lists(st.sampled_from(PHRASES.split("|")) | st.text(max_size=3), max_size=10).map(
    " ".join
)


@settings(max_examples=150)
@given(st.lists(st.builds(Utterance, st.sampled_from(["user", "agent"]), texts), max_size=4), texts)
def test_any_text_gets_a_verdict(transcript, summary):
    verdict = Verifier(Agreeable()).verify(transcript, summary)
    assert 0 <= verdict.support <= 1
    assert all(flag.detail.encode() for flag in verdict.flags)
