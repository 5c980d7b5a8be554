from hypothesis import given, settings
from hypothesis import strategies as st

from agents.dialogue.facts import Fact, Kind, read_facts
from telemetry.trace import Utterance

PHRASES = (
    "no|sí|perdón|me llamo|soy|Lucía|de|la|no es|es|sino|el|0|00|31|180|612 345 678|más|doble|oh|"
    "mil|millones|coma|con|euros|€|de febrero|May|0/0/1000|acaba en|cocina|¿|?|,|su nombre|"
    "arroba|punto|@|a@b.es|at|dot|com|su correo|su DNI|qué fecha|letra|zeta|equis|1234567|8|"
    "su teléfono|sus apellidos|correcto|İ|ß|²|٣|\ud800|\x00|\u0345"
)
texts = st.lists(st.sampled_from(PHRASES.split("|")) | st.text(max_size=4), max_size=10)
utterances = st.builds(
    Utterance, st.sampled_from(["user", "user", "agent", "system"]), texts.map(" ".join)
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(utterances, max_size=8), st.sampled_from(["es", "en"]))
def test_any_transcript_gives_facts_that_come_from_the_caller(transcript, language):
    facts = read_facts(transcript, language)

    positions = [*facts.corrections, *(fact.position for fact in facts.items)]
    assert all(transcript[position].role == "user" for position in positions)
    assert all(fact.value and fact.revision >= 1 for fact in facts.items)
    assert read_facts(transcript, language) == facts


def test_both_ends_of_a_huge_utterance_are_read():
    said = f"Me llamo Ana Gil y {'bla ' * 1_000_000}mi móvil es 612345678"
    facts = read_facts([Utterance("user", said)], "es")
    assert [fact.value for fact in facts.items] == ["Ana Gil", "612345678", said]


def test_both_ends_of_a_huge_transcript_are_read():
    lines = ["Soy Ana.", *["Ya."] * 100_000, "Cocina."]
    facts = read_facts([Utterance("user", line) for line in lines], "es")
    assert facts.items == (
        Fact(Kind.NAME, "Ana", 0, 1, False),
        Fact(Kind.COURSE, "Cocina", 100_001, 1, False),
    )


def test_revised_words_leave_no_trace():
    read_facts([Utterance("user", "soy Luisa")], "es")
    facts = read_facts([Utterance("user", "Soy Lucía.")], "es")
    assert facts.items == (Fact(Kind.NAME, "Lucía", 0, 1, False),)
