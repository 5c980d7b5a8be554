from hypothesis import example, given, settings
from hypothesis import strategies as st

from knowledge.blocks import Block, Heading, Paragraph, Table
from knowledge.chunking import MAX_PASSAGE_CHARS, cut_passages


def cut(*blocks: Block, max_chars: int = 10_000) -> list[str]:
    return list(cut_passages(blocks, lambda text: len(text) <= max_chars))


def test_a_long_section_is_cut_between_sentences_and_each_piece_has_its_headings() -> None:
    sentence = "La Sra. Ruiz cobra 1.200 € por el curso."

    pieces = cut(Heading("Guía", 1), Heading("Pagos", 2), Paragraph(f"{sentence} " * 40))

    assert len(pieces) == 3
    assert all(piece.startswith(f"Guía > Pagos\n{sentence}") for piece in pieces)
    assert sum(piece.count(sentence) for piece in pieces) == 40


def test_a_heading_ends_at_the_next_one_of_its_level() -> None:
    pieces = cut(Heading("Cocina", 2), Paragraph("Uno."), Heading("Diseño", 2), Paragraph("Dos."))

    assert pieces == ["Cocina\nUno.", "Diseño\nDos."]


def test_every_piece_of_a_two_column_table_starts_with_its_caption_and_header() -> None:
    rows = [[f"Certificado número {n}", f"{n} €"] for n in range(40)]

    pieces = cut(Paragraph("Tasas:"), Table([["Concepto", "Importe"], *rows]))

    assert len(pieces) > 1
    assert all(piece.startswith("Tasas:\nConcepto | Importe\nCertificado") for piece in pieces)


def test_a_row_that_has_to_be_cut_is_named_in_every_piece() -> None:
    table = Table([["Curso", "Temario", "Precio"], ["Cocina", "Salsas y caldos. " * 60, "900 €"]])

    pieces = cut(table)

    assert len(pieces) > 1
    assert all(piece.startswith("Curso: Cocina\n") for piece in pieces)
    assert pieces[-1].endswith("Precio: 900 €")


def test_a_table_with_no_header_labels_nothing() -> None:
    table = Table([["Cocina", "Mañana", "Abierto"], ["Diseño", "Tarde", "Abierto"]])

    assert cut(table) == ["Cocina | Mañana | Abierto\nDiseño | Tarde | Abierto"]


def test_two_header_rows_are_joined() -> None:
    table = Table([["Curso", "Precio", "Precio"], ["Curso", "Día", "Noche"], ["Cocina", "9", "8"]])

    assert cut(table) == ["Curso: Cocina; Precio Día: 9; Precio Noche: 8"]


def test_a_second_table_on_a_sheet_has_its_own_header() -> None:
    fees = [["Curso", "Turno", "Precio"], ["Cocina", "Tarde", "900"]]
    grants = [["Becas"], ["Tipo", "Plazo", "Cuantía"], ["General", "Mayo", "300"]]

    assert cut(Table([*fees, [], *grants])) == [
        "Curso: Cocina; Turno: Tarde; Precio: 900",
        "Becas\nTipo: General; Plazo: Mayo; Cuantía: 300",
    ]


words = st.lists(st.text("abcñ1", min_size=1, max_size=8), max_size=40).map(" ".join)
blocks = st.one_of(
    st.builds(Heading, words, st.integers(1, 3)),
    st.builds(Paragraph, words),
    st.builds(Table, st.lists(st.lists(words, max_size=4), max_size=5)),
)


@settings(deadline=None)
@example([Heading("11", 1), Paragraph("1 1 1 1 1 1 1 1 1 1 1 111"), Table([["1"]])], 60)
@given(st.lists(blocks, max_size=6), st.integers(60, 800))
def test_every_piece_fits_and_no_word_of_the_prose_is_lost(
    document: list[Block], max_chars: int
) -> None:
    pieces = cut(*document, max_chars=max_chars)

    assert all(0 < len(piece) <= min(max_chars, MAX_PASSAGE_CHARS) for piece in pieces)
    prose = " ".join(block.text for block in document if not isinstance(block, Table))
    assert set(prose.split()) <= set(" ".join(pieces).split())


def test_the_embedder_is_not_asked_about_every_character() -> None:
    asked = []

    pieces = list(cut_passages([Paragraph("x" * 60_000)], lambda text: not asked.append(text)))

    assert len(pieces) == 100
    assert len(asked) < 30 * len(pieces)


def test_text_with_no_spaces_is_still_cut() -> None:
    assert cut(Paragraph("x" * 1500)) == ["x" * 600, "x" * 600, "x" * 300]
