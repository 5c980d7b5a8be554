"""Opt-outs that no pattern knows. The model hangs, and search is told what to make of the words."""

import asyncio
from dataclasses import replace

import numpy as np
import pytest

from agents.dialogue.conversation import CallDetails
from agents.dialogue.cues import Danger
from agents.dialogue.deadlines import Deadlines
from agents.dialogue.hearing import Hunch, Matter, Objection, hunch_from_meaning
from agents.dialogue.hearing.ear import OPT_OUT_WEIGHTS, WEIGHTS, Ear
from agents.dialogue.hearing.fitting import digest_of, read_opt_out_examples, read_opt_out_lines
from agents.dialogue.outbound.lines import OUTBOUND_LINES
from agents.dialogue.outbound.opt_out import opts_out
from agents.dialogue.outbound.signs import Sign, text_of
from agents.dialogue.outbound.standing import remarks_in, standing_of
from agents.dialogue.passages import Found
from telemetry.trace import Tool, Utterance
from tests.support.script import Hold, Script

LINE = OUTBOUND_LINES["es"]
SAID = "Lo de siempre, ya sabe."
SURE_BY_WORDS = "Den mi contacto por perdido."
DOUBTFUL_BY_WORDS = "Tiren ese papel con mi teléfono."
SURE, SUSPECTED = Hunch(objection=Objection.SURE), Hunch(objection=Objection.SUSPECTED)
TAKEN = [Tool.OPT_OUT, Tool.END_CALL]


@pytest.fixture
def means(responder):
    hunches = {}

    async def retrieve(query, *, ahead):
        return Found({}, hunch=hunches.get(query.text))

    responder.retrieve = retrieve
    return hunches


@pytest.fixture
async def rung(dial, persona, script, means):
    script.answers[""] = [Hold()]
    phone = dial()
    details = CallDetails("outbound", "+34612000001")
    phone.dialogue.update(persona=replace(persona, outbound=True), details=details)
    phone.hear("agent", "Le llamo de Valdeluna.")
    return phone


def tools(trace):
    return [action.tool for action in trace.actions]


def read_again(*speeches, we_rang=True):
    said = [Utterance(("user", "agent")[at % 2], words) for at, words in enumerate(speeches)]
    standing = standing_of(remarks_in(said, "es", we_rang=we_rang))
    return standing.positions if standing.sign is Sign.OPT_OUT else None


def test_the_weights_were_fitted_to_the_examples_as_they_are():
    """If not, run scripts/fit_hearing.py --only opt-out."""
    digest = digest_of(read_opt_out_examples())
    for path in WEIGHTS.glob("*.npz"):
        with np.load(OPT_OUT_WEIGHTS / path.name) as stored:
            assert stored["fitted_on"] == digest


def test_a_vector_is_heard_by_the_opt_out_weights(settings):
    embedder = settings.DEFAULT_EMBEDDING_MODEL
    ear = Ear.load(OPT_OUT_WEIGHTS / f"{embedder.split('/')[-1]}.npz")
    labels = np.array(list(read_opt_out_examples().values()))
    heard = [
        hunch_from_meaning("", ear.centre + ear.examples[labels == label].mean(axis=0), embedder)
        for label in (0, 1)
    ]
    assert [each.objection for each in heard] == [Objection.NONE, Objection.SURE]


@pytest.mark.parametrize("hunch", [SURE, Hunch(Matter.ANGRY, True, objection=Objection.SURE)])
async def test_a_sure_meaning_takes_effect_and_a_word_does_not_undo_it(rung, means, hunch):
    means[SAID] = hunch
    trace = await rung.ask(SAID)
    assert (trace.reply, tools(trace)) == (f"{LINE.opted_out} {LINE.sorry}", TAKEN)
    assert tools(await rung.ask("Vale.")) == TAKEN


def test_the_transcript_alone_shows_it_afterwards():
    confirmed = "entendido no le volveremos a llamar"
    assert read_again(SAID, confirmed, "Vale.", confirmed) == [0]
    assert read_again(SAID, "Entendido.") is None
    assert read_again(SURE_BY_WORDS) == [0]
    assert read_again(SURE_BY_WORDS, we_rang=False) is None


async def test_words_alone_take_effect_with_search_hung_too(rung, responder):
    assert not opts_out(text_of(SURE_BY_WORDS), we_rang=True)
    responder.retrieve = lambda query, ahead: asyncio.Event().wait()
    assert tools(await rung.ask(SURE_BY_WORDS)) == TAKEN


async def test_a_doubt_from_words_is_asked_about_with_search_hung(rung, responder):
    responder.retrieve = lambda query, ahead: asyncio.Event().wait()
    assert (await rung.ask(DOUBTFUL_BY_WORDS)).reply.endswith(LINE.offer_opt_out)


async def test_a_doubt_is_asked_about_before_hanging_up_on_a_refusal(rung):
    trace = await rung.ask(f"No me interesa. {DOUBTFUL_BY_WORDS}")
    assert (trace.reply.endswith(LINE.offer_opt_out), trace.actions) == (True, [])


@pytest.mark.parametrize(("answer", "taken"), [("Sí.", True), ("No, no me quite.", False)])
async def test_in_doubt_the_answer_decides(rung, means, responder, answer, taken):
    means[SAID], means[answer] = SUSPECTED, SURE
    trace = await rung.ask(SAID)
    assert (trace.reply, trace.actions) == (f"{LINE.sorry} {LINE.offer_opt_out}", [])
    responder.deadlines = Deadlines(0.01, 0.5)
    assert (Tool.OPT_OUT in tools(await rung.ask(answer))) is taken


@pytest.mark.parametrize(
    "words",
    [
        "¿Y eso cómo queda?",
        "Eso mismo, pero solo hoy.",
        "Que no se os pase.",
        "Bórreme del taller.",
    ],
)
async def test_a_question_a_time_a_welcome_or_a_look_alike_is_never_sure(
    rung, means, responder, words
):
    means[words], responder.deadlines = SURE, Deadlines(0.01, 0.5)
    assert Tool.OPT_OUT not in tools(await rung.ask(words))


async def test_possible_danger_comes_first(rung, means):
    means[SAID] = Hunch(Matter.DANGER, False, Danger.SELF_HARM, Objection.SURE)
    trace = await rung.ask(SAID)
    assert ("024" in trace.reply, trace.actions) == (True, [])


async def test_the_school_s_own_line_does_not_use_this_ear(phone, means):
    means[SAID] = SURE
    trace = await phone.ask(SAID)
    assert (trace.reply, trace.actions) == (Script.DEFAULT, [])


@pytest.mark.parametrize("text", ["No me llamen.", "[fresh fr we_rang yes]\nNon."])
def test_a_line_needs_a_heading(tmp_path, text):
    (path := tmp_path / "lines.txt").write_text(text)
    with pytest.raises(ValueError, match="Expected"):
        list(read_opt_out_lines(path))
