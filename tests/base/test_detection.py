import pytest

from base.language.detection import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("hola me han cobrado dos veces el recibo", "es"),
        ("Lucía Muñoz wants a refund of the fee.", "en"),
        ("", "es"),
    ],
)
def test_the_language_is_told_from_its_commonest_words(text, language):
    assert language_of(text) == language


def test_text_with_no_common_word_takes_the_default():
    assert language_of("Refund 180 €", default="en") == "en"
