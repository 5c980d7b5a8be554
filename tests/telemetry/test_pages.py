import pytest

from telemetry.models import Call, Turn
from telemetry.waterfall import Waterfall

pytestmark = pytest.mark.django_db


def make_call(call_id, words, agent="aitana"):
    call = Call.objects.create(call_id=call_id, agent=agent, agent_name=agent.title())
    call.utterances.create(position=0, role="user", content=words)
    return call


@pytest.mark.parametrize(
    ("query", "found"),
    [("", ["b", "a"]), ("?q=BECAS", ["a"]), ("?agent=alex", ["b"]), ("?q=%00x&page=zz", [])],
)
def test_calls_are_searched_and_filtered_from_the_address(staff_client, query, found):
    make_call("a", "¿Hay becas?")
    make_call("b", "Fees?", agent="alex")
    assert [call.pk for call in staff_client.get(f"/calls/{query}").context["page"]] == found


def test_paging_keeps_the_search(staff_client):
    for number in range(30):
        make_call(f"call-{number}", "becas")
    assert "?q=becas&amp;page=2" in staff_client.get("/calls/?q=becas").text


def test_a_callers_words_and_an_odd_id_stay_text(staff_client):
    call = make_call("odd id?#ñ", "<script>alert(1)</script>")
    call.turns.create(response_id=1, started_at=call.started_at, outcome="superseded")
    page = staff_client.get(call.get_absolute_url()).text
    assert "&lt;script&gt;alert(1)" in page
    assert "The caller spoke again" in page
    assert "prompt tokens" not in page


def test_bars_share_one_scale_and_stop_at_the_first_sentence():
    def turn(first_sentence_ms, **tokens):
        spans = [{"name": "decode", "start_ms": 100, "duration_ms": 5000}]
        return Turn(first_sentence_ms=first_sentence_ms, spans=spans, **tokens)

    waterfall = Waterfall(
        [turn(200, prompt_tokens=400, cached_tokens=300), turn(400, prompt_tokens=900)]
    )
    assert [(row.bars[0].left, row.bars[0].width) for row in waterfall.rows] == [(25, 25), (25, 75)]
    assert (waterfall.median_first_sentence_ms, waterfall.cached_percent) == (300, 75)
