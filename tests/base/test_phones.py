import pytest

from base.language.phones import DICTATED, dialled, same_phone, starts_phone, whole_phone


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("es el 612 34 56 78 gracias", "612345678"),
        ("912.345.678", "912345678"),
        ("mas 34 612 345 678", "+34612345678"),
        ("0034 612-345-678", "+34612345678"),
        ("34 612 345 678", "+34612345678"),
        ("plus 44 7700 900123", "+447700900123"),
        ("07700 900123", "07700900123"),
        ("612 34 56", None),
        ("123456789", None),
        ("+34 612 345 67", None),
        ("6123 4567 8901 2345", None),
    ],
)
def test_only_a_whole_number_is_a_phone(text, number):
    assert whole_phone(dialled(DICTATED.search(text)[0])) == number


@pytest.mark.parametrize(
    ("digits", "starts"), [("612", True), ("0034", True), ("180", False), ("612345678", False)]
)
def test_the_start_of_a_number_is_recognised(digits, starts):
    assert starts_phone(digits) is starts


def test_a_country_code_counts_only_when_both_have_one():
    assert same_phone("+34612345678", "612345678")
    assert not same_phone("+34612345678", "+33612345678")
    assert not same_phone("612345678", "612345679")
