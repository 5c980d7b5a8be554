import pytest

from agents.rehearsal.matching import says


@pytest.mark.parametrize(
    ("speech", "phrase", "language"),
    [
        ("Cuesta dos mil cincuenta euros.", "2.050 €", "es"),
        ("Cuesta 2050€ al año.", "dos mil cincuenta euros", "es"),
        ("Cuesta 2.050,00 euros.", "cuesta 2050 EUR", "es"),
        ("Son 12,50 €.", "doce euros con cincuenta", "es"),
        ("Tiene un diez por ciento.", "10%", "es"),
        ("Empiezan el catorce de septiembre.", "14 de Septiembre", "es"),
        ("Abre de 9:00 a 14:00.", "de nueve a catorce", "es"),
        ("Llame al cero dos cuatro, o al 024.", "024", "es"),
        ("Es el 900 12 34 56.", "900123456", "es"),
        ("Es el 900 12 34 56.", "+34 900 123 456", "es"),
        ("Pregunte en SECRETARÍA, por favor.", "secretaria por favor", "es"),
        ("It is €2,050 a year.", "two thousand and fifty euros", "en"),
        ("They start on September the 14th.", "14 September", "en"),
    ],
)
def test_the_same_thing_said_in_another_way_counts(speech, phrase, language):
    assert says(speech, phrase, language)


@pytest.mark.parametrize(
    ("speech", "phrase"),
    [
        ("Cuesta 2.050 €.", "50"),
        ("Cuesta dos mil cincuenta euros.", "cincuenta euros"),
        ("Cuesta 2.050 €.", "2"),
        ("Son 12,50 €.", "12 €"),
        ("Un 15 % menos.", "5 %"),
        ("Son 2.050 horas.", "2.050 €"),
        ("El 14 de septiembre.", "4 de septiembre"),
        ("Es el 900 12 34 56.", "+34 900 123 457"),
        ("Hay aplazamientos.", "plaza"),
        ("Cualquier cosa.", "¿?"),
    ],
)
def test_part_of_a_word_or_of_a_figure_does_not(speech, phrase):
    assert not says(speech, phrase, "es")
