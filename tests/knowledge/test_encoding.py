import pytest
from hypothesis import given
from hypothesis import strategies as st

from base.language.encoding import decode_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252", "cp850", "mac_roman"])
@pytest.mark.parametrize(
    "text", ["Muñoz", "María;Ávila;1.º\r\n", "¿Cuándo empieza Administración?", "JOSÉ NÚÑEZ"]
)
def test_spanish_is_read_in_any_encoding_that_an_office_saves(text: str, encoding: str) -> None:
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1252", "iso8859-15", "mac_roman"])
def test_the_euro_sign_survives(encoding: str) -> None:
    assert decode_text("Matrícula: 120 €".encode(encoding)) == "Matrícula: 120 €"


@pytest.mark.parametrize("text", ["“Hola” \u2013 d\u2019Anna…", "Façade à Genève", "Müller"])
def test_windows_text_that_is_not_spanish_stays_windows_text(text: str) -> None:
    assert decode_text(text.encode("cp1252")) == text


def test_a_windows_line_pasted_into_utf8_spoils_neither() -> None:
    data = "Administración y diseño\n".encode() + "Muñoz".encode("cp1252")

    assert decode_text(data) == "Administración y diseño\nMuñoz"


@given(st.binary())
def test_any_bytes_give_text_that_a_database_accepts(data: bytes) -> None:
    assert b"\0" not in decode_text(data).encode()
