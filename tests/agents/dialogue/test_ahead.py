import asyncio

import pytest

from agents.dialogue.deadlines import Deadlines
from agents.dialogue.passages import Found, Moment, choose_passages
from agents.engines.interface import Priority
from telemetry.trace import Passage, Utterance
from tests.support.script import Crash, Hold
from tests.support.waiting import eventually


async def drafted(phone, script, words):
    phone.hear("user", words)
    (draft,) = await eventually(lambda: script.streams(words))
    return draft


async def test_the_whole_reply_is_prefilled_once_while_the_agent_says_it(phone, script):
    script.answers["¿Precio?"] = ["Cuesta 2.050 euros al año."]
    await phone.ask("¿Precio?")
    phone.hear("agent", "Cuesta")
    (prefill,) = await eventually(script.prefills)
    for played in ("Cuesta 2.050", "Cuesta 2.050 euros al año."):
        phone.hear("agent", played)
        await asyncio.sleep(0.01)
    assert script.prefills() == [prefill]
    await phone.ask("¿Y becas?")
    assert script.streams()[-1].messages[:-1] == prefill.messages[:-1]


async def test_a_draft_is_spoken_when_only_case_and_punctuation_differ(phone, script):
    script.answers["cuánto cuesta cocina"] = ["Son **2.050 €**."]
    draft = await drafted(phone, script, "cuánto cuesta cocina")
    await eventually(lambda: draft.over)
    trace = await phone.ask("¿Cuánto cuesta Cocina?")
    assert (trace.reply, trace.draft_used, script.streams()) == ("Son 2.050 €.", True, [draft])
    assert "Cocina cuesta" in script.prefills()[0].text
    assert {span.name for span in trace.spans if span.start_ms < 0} == {
        "early_retrieval", "prefill_passages", "prefill", "decode"
    }  # fmt: skip
    assert trace.first_token_ms >= 0
    assert {(a.priority, a.cache_salt) for a in script.asked} == {
        (Priority.AHEAD, "aitana"), (Priority.DRAFT, "aitana")
    }  # fmt: skip


@pytest.mark.parametrize(
    ("partial", "final"),
    [("quiero cocida", "Quiero cocina."), ("pagué 1,50", "Pagué 150"), ("si quiero", "Sí quiero")],
)
async def test_a_draft_for_other_words_is_aborted_and_its_cost_reported(
    phone, script, partial, final
):
    script.answers = {partial: ["Borrador. ", Hold()], final: ["Muy bien."]}
    draft = await drafted(phone, script, partial)
    await asyncio.sleep(0.01)
    trace = await phone.ask(final)
    assert (trace.reply, trace.draft_used, draft.aborted) == ("Muy bien.", False, True)
    assert (trace.drafts_aborted, trace.aborted_draft_tokens) == (1, 1)
    assert trace.aborted_draft_ms > 0


async def test_a_draft_is_not_spoken_after_earlier_words_were_revised(phone, script):
    await phone.ask("Son ciento ochenta euros.")
    script.answers["me lo devuelven"] = ["Borrador."]
    await drafted(phone, script, "me lo devuelven")
    phone.transcript[1] = Utterance("user", "Son ciento sesenta euros.")
    trace = await phone.ask("¿Me lo devuelven?")
    assert (trace.draft_used, trace.prefix_break) == (False, True)
    assert "160 €" in script.streams()[-1].text
    assert "180" not in script.streams()[-1].text


@pytest.mark.parametrize("draft", [[Crash], [Hold()]])
async def test_a_failed_or_silent_draft_gives_way_to_a_live_request(
    phone, script, responder, draft
):
    responder.deadlines, responder.has_fallback = Deadlines(0.05, 300), True
    script.answers = {"hay plazas": draft, "¿Hay plazas?": ["Quedan algunas."]}
    await drafted(phone, script, "hay plazas")
    trace = await phone.ask("¿Hay plazas?")
    assert trace.reply.endswith("Quedan algunas.")
    assert not trace.draft_used


async def test_with_no_fallback_a_slow_draft_is_waited_for(phone, script, responder):
    responder.deadlines = Deadlines(0.01, 300)
    script.answers["hay plazas"] = [hold := Hold(), "Quedan algunas."]
    await drafted(phone, script, "hay plazas")
    asyncio.get_running_loop().call_later(0.1, hold.set)
    assert (await phone.ask("¿Hay plazas?")).draft_used


async def test_a_live_answer_never_waits_for_its_own_prefill(phone, script):
    script.prefills_held = Hold()
    phone.hear("user", "cuánto cuesta")
    (prefill,) = await eventually(script.prefills)
    assert (await phone.ask("¿Cuánto cuesta?")).outcome == "spoken"
    assert prefill.aborted


@pytest.mark.parametrize("other_work", ["prefill", "answer"])
async def test_a_draft_is_shed_for_another_calls_work(dial, script, other_work):
    script.answers["cuánto cuesta"] = [Hold()]
    draft = await drafted(dial(), script, "cuánto cuesta")
    other = dial()
    if other_work == "answer":
        await other.ask("¿Hay becas?")
    else:
        other.hear("user", "hay becas")
    await eventually(lambda: draft.over)
    assert draft.aborted


async def test_nothing_is_done_ahead_on_a_full_engine_until_it_has_room(dial, script):
    script.answers["¿Precio?"] = [hold := Hold(), "Mil."]
    answering = asyncio.create_task(dial().ask("¿Precio?"))
    await eventually(script.streams)
    waiting = dial()
    waiting.hear("user", "hay becas")
    await asyncio.sleep(0.05)
    assert len(script.asked) == 1
    hold.set()
    await answering
    await eventually(lambda: [prefill for prefill in script.prefills() if prefill.over])
    assert await drafted(waiting, script, "hay becas para mí")


async def test_a_burst_of_updates_is_one_piece_of_work(phone, script):
    for words in ("hay", "hay becas", "hay becas para", "hay becas para mí"):
        phone.hear("user", words)
    await eventually(script.streams)
    assert [asked.kind for asked in script.asked] == ["prefill", "stream"]


async def test_a_phrase_that_is_plainly_not_over_gets_no_draft(phone, script):
    await drafted(phone, script, "cuánto cuesta")
    phone.hear("user", "cuánto cuesta el")
    await asyncio.sleep(0.05)
    assert len(script.streams()) == 1
    trace = await phone.ask("¿Cuánto cuesta el?")
    assert (trace.outcome, trace.draft_used, trace.drafts_aborted) == ("spoken", False, 1)


async def test_work_ahead_can_be_turned_off(phone, script, responder):
    responder.works_ahead = False
    phone.hear("user", "hay becas")
    await asyncio.sleep(0.05)
    await phone.ask("¿Hay becas?")
    assert [asked.priority for asked in script.asked] == [Priority.LIVE]


@pytest.mark.parametrize(
    ("kept", "scores", "moment", "chosen"),
    [
        ("", {"a": 1, "b": 0.9, "c": 0.8, "d": 0.7}, Moment.REQUEST, "abc"),
        ("", {"a": 1, "b": 0.9, "c": 0.5}, Moment.REQUEST, "ab"),
        ("a", {"a": 1, "b": 0.5}, Moment.MID_PHRASE, "a"),
        ("", {"a": 1, "b": 0.9, "c": 0.8}, Moment.MAY_BE_OVER, "a"),
        ("a", {"a": 1, "b": 0.9}, Moment.MAY_BE_OVER, "a"),
        ("a", {"a": 1, "b": 0.9, "c": 0.8}, Moment.MID_PHRASE, "ab"),
        ("ab", {"c": 1, "b": 0.95, "a": 0.5}, Moment.REQUEST, "ab"),
        ("ab", {"c": 1, "b": 0.7, "a": 0.5}, Moment.REQUEST, "abc"),
        ("a", {"b": 1, "c": 0.95, "d": 0.75, "a": 0.4}, Moment.MAY_BE_OVER, "abc"),
        ("abcde", {"f": 1, "g": 0.95, "a": 0.75}, Moment.REQUEST, "abcfg"),
        ("ab", {}, Moment.REQUEST, ""),
        ("abcde", {"f": 1, "e": 0.8, "a": 0.75}, Moment.REQUEST, "abcef"),
    ],
)
def test_prefilled_passages_stay_unless_one_is_clearly_better(kept, scores, moment, chosen):
    def passages(names):
        return [Passage(name, "file") for name in names]

    found = Found(dict(zip(passages(scores), scores.values(), strict=True)))
    assert choose_passages(passages(kept), found, moment=moment, fit=bool) == passages(chosen)
