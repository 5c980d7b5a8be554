"""Every person and number here is invented."""

from pathlib import Path

import pytest

from knowledge.models import Document, Passage
from knowledge.personal_data import find_personal_data
from knowledge.readers import read_blocks
from knowledge.services import confirm_document, ingest_now, retry_document
from tests.knowledge.samples import CLASS_LIST, ingested

DEMO = Path(__file__).parents[2] / "centralita" / "demo" / "documents"
NAMES = ["Ana Ríos", "Luis Paz", "Eva Sol", "Iván Mar", "Noa Gil"]


def iban(number: int, gap: str = " ") -> str:
    account = f"9999000100{number:010}"
    code = f"ES{98 - int(account + '142800') % 97:02}{account}"
    return gap.join(code[start : start + 4] for start in range(0, 24, 4))


def table(header: str, values: list[str]) -> str:
    return "\n".join([header, *(f"{n};{v}" for n, v in zip(NAMES, values, strict=False))])


def found(text: str, name: str = "a.csv") -> dict[str, int]:
    return find_personal_data(read_blocks(name, text.encode()))


@pytest.mark.parametrize(
    "numbers",
    [
        "12345678Z, 00000002W y X0000003A",
        "12.345.678-Z, 0000002-w y x-0000003-a",
        "12 345 678 Z; 00000002 W; Y0000000Z.",
        "***4567**, ***0002** y ****0003*",
        "28/12345678/40, 28 12345679 41 y 12345678Z",
    ],
)
def test_id_numbers_are_found_however_they_are_typed(numbers: str) -> None:
    assert found(f"Admitidos: {numbers}", "a.txt") == {"id_numbers": 3}


@pytest.mark.parametrize("gap", ["", " ", "-", "\xa0"])
def test_bank_accounts_are_found_however_they_are_typed(gap: str) -> None:
    text = "\n".join(f"{name} {iban(n, gap)} recibo" for n, name in enumerate(NAMES))

    assert found(text, "a.txt") == found(text.lower(), "a.txt") == {"accounts": 5}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table("A;B;C", ["12345678;Z", "00000002;W", "00000001;R"]), {"id_numbers": 3}),
        (table("Socio;D.N.I.", ["12345678", "2345678", "PAB123456"]), {"id_numbers": 3}),
        (table("Apellidos y nombre;Cuenta", [iban(1), iban(2)]), {"accounts": 2}),
        (table("Alumno;Pago", ["2100 0418 45 0200051332", "4111 1111 1111 1111"]), {"accounts": 2}),
        (table("Alumno;Pago", ["GB82 WEST 1234 5698 7654 32", iban(1)]), {"accounts": 2}),
        (table("Alumnos;Móvil", ["600.000.001", "600.00.00.02", "600000003"]), {"mobiles": 3}),
        (table("Nombre;Tel.", ["600 000 001", "+34600000002", "600-00-00-03"]), {"mobiles": 3}),
        (table("A;B", [f"inventado{n}@gmail.com" for n in range(5)]), {"emails": 5}),
        (table("Alumna;Fecha de nacimiento", ["01/02/2008"] * 3), {"birth_dates": 3}),
        (table("Grupo A\n\nAlumno;Nota final", ["7,5", "4", "10"]), {"marks": 3}),
    ],
)
def test_a_list_of_people_is_noticed(text: str, expected: dict[str, int]) -> None:
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"Escuela del Río, NIF 12345678Z. Pague en {iban(1)}. Tel. 600 000 001.\n" * 20,
        f"CIF B12345674. Cuentas: {iban(1)}, {iban(2)} o {iban(3)}. Firman 12345678Z y 00000002W.",
        "Referencias 12345678A, 00000002B, 00000003C y 00000004D.",
        "\n".join(f"Cuenta ES00 9999 0001 0000 0000 000{n}" for n in range(9)),
        "\n".join(f"Sede {n}: 910 000 00{n}, sede{n}@escuela.example" for n in range(10)),
        "Nombre\tAlumnos\tCuenta\n" + "".join(f"{c}\t20\t{iban(1)}\n" for c in ("Arte", "Cine")),
        "Papel\tPlazo\nDNI\t15/07/2026\nTítulo\t16/07/2026\nFoto\t17/07/2026\nPago\t18/07/2026",
        "Ciclo\tNota media\nCocina\t6,5\nDiseño\t7\nSonido\t8",
        "Exportaciones: " + " ".join(f"612.345.6{n}" for n in range(10, 40)),
    ],
    ids=range(9),
)
def test_a_schools_own_details_are_not_personal_records(text: str) -> None:
    assert found(text, "a.txt") == {}


def test_the_demo_holds_no_personal_records() -> None:
    assert not any(found(path.read_text(encoding="utf-8"), path.name) for path in DEMO.iterdir())


@pytest.mark.django_db
def test_a_held_document_has_no_passages_until_someone_confirms_it() -> None:
    document = ingested(CLASS_LIST, "grupo.csv")
    retry_document(document)
    assert ingested(CLASS_LIST, "copia.csv").status == document.status == Document.Status.HELD
    assert "(3 ID numbers)" in document.error_message
    assert not Passage.objects.exists()

    confirm_document(document, by="marta")
    confirm_document(document, by="pedro")

    assert ingest_now(document).status == Document.Status.READY
    assert (document.confirmed_by, document.error_message) == ("marta", "")
    assert "Ana Ríos" in document.passages.get().text
