import pytest

from knowledge.figures.comparing import changes_between
from knowledge.figures.holding import OldFigures
from knowledge.figures.lines import lines_of
from knowledge.figures.statements import words_of

ROWS = "Curso: Cocina; Turno: Mañana; Precio: {}\nCurso: Enfermería; Turno: Tarde; Precio: {}"


def changes(old, new):
    found = changes_between(lines_of([old]), lines_of([new]))
    return [(change.old.shown, change.new and change.new.shown) for change in found]


def is_outdated(text, old, new, questions=""):
    figures = OldFigures(changes_between(lines_of([old]), lines_of([new])), lines_of([new]))
    return bool(figures.found_in(lines_of([text]), words_of(questions)))


@pytest.mark.parametrize(
    ("text", "old", "new", "holder"),
    [
        ("La matrícula cuesta {}.", "1.200 €", "1.300 €", "Son mil doscientos euros."),
        ("La matrícula cuesta {}.", "1.200 €", "1.300 €", "The fee is €1,200 for the year."),
        ("La matrícula cuesta {}.", "1.200 €", "1.300 €", "Son 1200 al año."),
        ("Hay un descuento del {}.", "10 %", "15 %", "Le rebajamos un diez por ciento."),
        ("El plazo acaba el {}.", "15 de julio", "20 de julio", "Hasta el 15/07/2026."),
        ("Del {} al 15 de julio.", "1", "3", "Desde el uno de julio."),
        ("Cerramos a las {}.", "14:00", "15:00", "Abrimos de nueve a dos."),
        ("Abrimos de {} a 14 h.", "9", "8", "Venga a las 9:00."),
        ("Llame al {}.", "910 000 001", "910 000 002", "El teléfono es el 91 000 00 01."),
        ("Escriba a {}.", "a@centro.example", "b@centro.example", "Es A@centro.example."),
        ("Vea {}.", "https://www.centro.es/becas", "centro.es/ayudas", "En centro.es/becas."),
        ("Respondemos en {}.", "quince días", "diez días", "Respondemos en 15 días."),
        ("Curso: Cocina; Plazas: {}", "30", "25", "Hay treinta plazas."),
        ("Curso: Cocina; Cuota: {}", "85,50", "90", "Son 85,50 € al mes."),
        ("Caso: Hermanos; Descuento: {}", "10", "12", "Un 10 %."),
        ("Precios\nCurso: Cocina; Tarde: {}", "90", "95", "Son noventa euros."),
        ("Uniforme | Azul\nFianza | {}", "90", "95", "Son noventa euros."),
        ("Precios\nCurso: Cocina; Tarde: {}", "1950", "2000", "Son 1.950 €."),
        ("Cocina dura {} horas.", "2000", "1400", "Cocina dura 2.000 horas."),
        ("Abrimos de {} a 14.30 h.", "8.30", "9.00", "Abrimos a las 8:30."),
        ("Curso: Cocina; Inicio: {}", "14-sep", "21-sep", "Empieza el 14 de septiembre."),
        ("Curso: Cocina; Inicio: {}", "14-Sep-26", "14-Sep-27", "Empieza el 14/09/2026."),
        ("Acaba el {} de diciembre.", "18", "22", "Acaba el 18 dic. por la tarde."),
        ("Abrimos de {} a 14:30.", "8:30", "9:00", "Abrimos de ocho y media a dos y media."),
        ("Abrimos de nueve a {}.", "dos y media", "tres menos cuarto", "Cerramos a las 14:30."),
        ("Se paga en {} cuotas.", "10", "9", "Puede pagar en diez plazos."),
        ("Curso | Cuota\nCocina | {}", "90", "95", "Son noventa euros."),
    ],
)
def test_a_figure_is_paired_and_found_however_it_is_written(text, old, new, holder):
    ((was, now),) = changes(text.format(old), text.format(new))

    assert now not in (None, was)
    assert is_outdated(holder, text.format(old), text.format(new))
    assert not is_outdated(text.format(new), text.format(old), text.format(new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Abrimos de 8:30 a 14:00.", "Abrimos de ocho y media a dos."),
        ("Curso: Cocina; Inicio: 14-sep", "Curso: Cocina; Inicio: 14 de septiembre"),
        ("Cuesta 1.200 €.", "Cuesta mil doscientos euros."),
        ("La matrícula cuesta 200 €.", "El precio de la matrícula es de 200 euros."),
        ("Curso: Cocina; Precio: 1200", "El ciclo de Cocina cuesta 1.200 € al año."),
        ("Curso: Cocina; Nota: Nuevo; Precio: 900", "Curso: Cocina; Nota: Lleno; Precio: 900"),
        ("Precios 2026\n" + ROWS.format(900, 950), "Tarifas 2027\n" + ROWS.format(900, 950)),
        (ROWS.format(900, 950), "\n".join(ROWS.format(900, 950).splitlines()[::-1])),
    ],
)
def test_rewording_and_reordering_change_no_figure(old, new):
    assert changes(old, new) == []


@pytest.mark.parametrize(
    "text",
    [ROWS, "Curso: Cocina; Matrícula: {}; Tasas: {}", "Cocina son {} € y Arte, {} €."],
)
def test_two_prices_that_change_places_have_both_changed(text):
    swapped = changes(text.format(900, 950), text.format(950, 900))

    assert swapped == [("900 €", "950 €"), ("950 €", "900 €")]


def test_a_removed_row_is_not_paired_with_an_added_one():
    old, new = (f"Curso: {name}; Turno: Tarde; Precio: 900" for name in ("Arte", "Cine"))

    assert changes(old, new) == [("900 €", None)]
    assert is_outdated("Arte cuesta 900 €.", old, new)
    assert not is_outdated("Cine cuesta 900 €.", old, new)


@pytest.mark.parametrize(
    ("text", "questions", "outdated"),
    [
        ("Cocina cuesta 1.200 €.", "", True),
        ("Enfermería cuesta 1.200 €.", "", False),
        ("Nursing is 1,200 euros a year.", "", False),
        ("Cocina y Enfermería por la tarde cuestan 1.200 €.", "", True),
        ("Cocina cuesta 1.300 €. Enfermería cuesta 1.200 €.", "", False),
        ("Son 1.200 €.", "¿Cuánto cuesta Cocina?", True),
        ("Son 1.200 €, y hay tutorías por la tarde.", "¿Cuánto cuesta Cocina?", True),
        ("Son 1.200 €.", "¿Cuánto cuesta Enfermería?", False),
        ("Son 1.200 €.", "¿Cuánto cuesta?", True),
        ("Cocina tiene 1.200 horas y 1.200 alumnos.", "", False),
    ],
)
def test_another_row_may_keep_the_amount(text, questions, outdated):
    assert (
        is_outdated(text, ROWS.format(1200, 1200), ROWS.format(1300, 1200), questions) is outdated
    )


def test_a_date_that_only_changes_its_year_outdates_only_that_year():
    old, new = (f"El plazo acaba el 15/07/{year}." for year in (2026, 2027))

    assert is_outdated("Hasta el 15 de julio de 2026.", old, new)
    assert not is_outdated("Hasta el 15 de julio.", old, new)


def test_a_phone_that_is_still_given_elsewhere_has_not_gone():
    kept = "Secretaría: 910 000 001."

    assert not is_outdated("Para becas, 910 000 001.", f"{kept}\nBecas: 910 000 001.", kept)
