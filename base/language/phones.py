"""Tell a dictated phone number from other digits."""

import re

# In text whose numbers are already in digits, in lower case and without accents.
DICTATED = re.compile(r"(?:\+ ?|\b(?:mas|plus) (?=[1-9]))?\b[0-9]+(?:[ .,-]+[0-9]+)*\b")

_SPANISH = r"(?:\+34)?[6-9][0-9]{8}"
_ABROAD = r"\+(?!34)[1-9][0-9]{9,14}"
_BRITISH = r"0[1-9][0-9]{9}"
_WHOLE = re.compile(f"{_SPANISH}|{_ABROAD}|{_BRITISH}")
_START = re.compile(r"[6-9][0-9]{0,7}|\+[1-9][0-9]{0,9}|0[1-9][0-9]{0,8}")
_NATIONAL_DIGITS = 9


def dialled(dictated: str) -> str:
    """The digits of a match of `DICTATED`, after a + if one was said."""
    return ("" if dictated[:1].isdigit() else "+") + re.sub(r"[^0-9]", "", dictated)


def whole_phone(digits: str) -> str | None:
    number = re.sub(r"^(?:00|(?=34[6-9][0-9]{8}$))", "+", digits)
    return number if _WHOLE.fullmatch(number) else None


def starts_phone(digits: str) -> bool:
    return not whole_phone(digits) and bool(_START.fullmatch(re.sub(r"^00", "+", digits)))


def same_phone(one: str, other: str) -> bool:
    """People leave the country code out when they repeat a number."""
    if one.startswith("+") and other.startswith("+"):
        return one == other
    return one[-_NATIONAL_DIGITS:] == other[-_NATIONAL_DIGITS:]
