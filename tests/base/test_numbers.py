import pytest

from base.language.numbers import in_digits


@pytest.mark.parametrize(
    ("said", "language", "written"),
    [
        ("mil doscientos euros", "es", "1200 euros"),
        ("veintidos, Veintitres y veintiún euros", "es", "22, 23 y 21 euros"),
        ("2 mil quinientos", "es", "2500"),
        ("doble seis doce", "es", "66 12"),
        ("doble cero siete", "es", "007"),
        ("triple cinco", "es", "555"),
        ("pagué el doble cinco veces", "es", "pagué el doble 5 veces"),
        ("cuatro ceros, doce", "es", "0000, 12"),
        ("tengo dos ceros en inglés", "es", "tengo 2 0 en inglés"),
        ("oh seven double oh", "en", "0 7 00"),
        ("oh fifty euros", "en", "oh 50 euros"),
        ("dos\ud800", "es", "2"),
    ],
)
def test_spoken_numbers_become_digits(said, language, written):
    assert in_digits(said, language) == written


def test_a_small_number_can_stay_a_word():
    assert in_digits("una beca de treinta euros", "es", from_value=3) == "una beca de 30 euros"
