from agents.engines.text_cache import TextCache


def test_it_keeps_the_texts_in_use_and_forgets_the_rest() -> None:
    computed = []

    def measure(text: str) -> int:
        computed.append(text)
        return len(text)

    cache, rules = TextCache(measure, capacity_characters=5000), "r" * 1000
    for turn in range(100):
        assert (cache(rules), cache(f"{turn:03}")) == (1000, 3)
    cache("000")
    cache("099")

    assert [computed.count(text) for text in (rules, "000", "099")] == [1, 2, 1]


def test_a_text_larger_than_the_cache_is_still_answered() -> None:
    assert TextCache(len, capacity_characters=10)("x" * 1000) == 1000
