"""Notice a document that looks like records of people, which an agent could read out.

Only different values count, and it takes several: a school prints its own tax number, bank
accounts and phones on every page.
"""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from django.utils.translation import ngettext

from base.language.identity import control_letter
from knowledge.blocks import Block, Table
from knowledge.text import clean_line


class Kind(StrEnum):
    ID_NUMBERS = "id_numbers"
    ACCOUNTS = "accounts"
    EMAILS = "emails"
    MOBILES = "mobiles"
    BIRTH_DATES = "birth_dates"
    MARKS = "marks"


Values = dict[Kind, set[str]]

_SEVERAL = {Kind.ID_NUMBERS: 3, Kind.ACCOUNTS: 5, Kind.EMAILS: 5, Kind.MOBILES: 10}
_SEVERAL_BESIDE_NAMES = {Kind.ID_NUMBERS: 2, Kind.ACCOUNTS: 2, Kind.EMAILS: 3, Kind.MOBILES: 3}
_SEVERAL_IN_A_COLUMN = 3
_HEADER_ROWS = 12
_MAX_VALUE_CHARS = 30

# After a space only a capital counts: a small "y" or "a" is a word.
_DNI_OR_NIE = re.compile(
    r"(?<![\w.])([XYZxyz][-. ]?\d|\d\d?)[. ]?(\d{3})[. ]?(\d{3})"
    r"(?:[-.]?([A-Za-z])|[- ]{1,3}([A-Z]))\b"
)
# As official lists print them.
_MASKED_ID = re.compile(r"(?<![\w*])(?:\*{3}\d{4}\*{2}|\*{4}\d{4}\*)(?![\w*])")
_SOCIAL_SECURITY = re.compile(r"(?<![\w/-])(\d\d)[/ -](\d{8})[/ -](\d\d)\b")
_IBAN_START = re.compile(r"(?i)\b(?:IBAN)?(?=([A-Z]{2}\d\d(?:[-. ]?[A-Z\d]){11,30}))")
_OLD_ACCOUNT = re.compile(r"(?<!\d)\d(?:[-. ]?\d){19}(?!\d)")
_CARD = re.compile(r"(?<!\d)(?<!\d[- ])[45]\d{3}(?:[- ]?\d{4}){3}(?!\d)")
_PRIVATE_EMAIL = re.compile(
    r"(?i)(?<![\w.+-])[\w.+-]{1,64}@"
    r"(?:gmail|hotmail|outlook|yahoo|icloud|live|msn|protonmail|proton|telefonica)\.[a-z]+"
)
_MOBILE = re.compile(r"(?<![\w.,])(?:(?:00)?34 ?)?((?:6\d|7[1-4])(?:[- ]?\d){7})(?!\w|[.,]\d)")
_DOTTED_PHONE = re.compile(r"\d{3}(?:(?:\.\d{3}){2}|(?:\.\d\d){3})")  # Away from names, an amount.

_NAME_COLUMN = re.compile(
    r"(?i).*\b(?:apellidos?|surname|last name|full name|nombre completo)\b.*|nombre|name"
    r"|(?:nombre del? (?:la )?)?"
    r"(?:alumn[oa]s?(?:/as?)?|alumnado|estudiantes?|tutor(?:/a)?|student(?:s| name)?)"
)
_COLUMNS = {
    Kind.ID_NUMBERS: re.compile(r"(?i)\b(?:d\.?n\.?i|n\.?i\.?e|nuss|pasaporte|passport)\b"),
    Kind.BIRTH_DATES: re.compile(r"(?i)\b(?:nacimiento|f\.? ?nac|birth)\b"),
    Kind.MARKS: re.compile(r"(?i)^(?:nota(?: final| media)?|calificaci[oó]n|mark|grade)$"),
}
_COLUMN_VALUES = {
    Kind.ID_NUMBERS: re.compile(r"[A-Za-z]{0,3}[- ]?\d[\d. /-]{5,}[A-Za-z]?"),
    Kind.BIRTH_DATES: re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"),
    Kind.MARKS: re.compile(r"(?:10|\d)(?:[.,]\d+)?"),
}


def find_personal_data(blocks: Sequence[Block]) -> dict[str, int]:
    """How many values there are of each kind that there are too many of. Empty if none."""
    tables = [
        [[clean_line(cell) for cell in row] for row in block.rows if any(row)]
        for block in blocks
        if isinstance(block, Table)
    ]
    prose = [clean_line(block.text) for block in blocks if not isinstance(block, Table)]
    counts = _too_many(_values("\n".join([*prose, *map(_table_text, tables)])), _SEVERAL)
    for rows in tables:
        for kind, count in _in_table(rows):
            counts[kind] = max(count, counts.get(kind, 0))
    return {kind.value: count for kind, count in counts.items()}


def describe(counts: dict[str, int]) -> str:
    return ", ".join(_phrase(kind, counts[kind]) for kind in Kind if kind in counts)


def _phrase(kind: Kind, count: int) -> str:
    return {
        Kind.ID_NUMBERS: ngettext("%(count)s ID number", "%(count)s ID numbers", count),
        Kind.ACCOUNTS: ngettext(
            "%(count)s bank account or card", "%(count)s bank accounts or cards", count
        ),
        Kind.EMAILS: ngettext(
            "%(count)s private email address", "%(count)s private email addresses", count
        ),
        Kind.MOBILES: ngettext("%(count)s mobile number", "%(count)s mobile numbers", count),
        Kind.BIRTH_DATES: ngettext("%(count)s date of birth", "%(count)s dates of birth", count),
        Kind.MARKS: ngettext("%(count)s student's mark", "%(count)s students' marks", count),
    }[kind] % {"count": count}


def _too_many(values: Values, several: dict[Kind, int]) -> dict[Kind, int]:
    return {kind: len(found) for kind, found in values.items() if len(found) >= several[kind]}


def _table_text(rows: list[list[str]]) -> str:
    # Two spaces keep the digits of two cells apart, but not a number from its letter.
    return "\n".join("  ".join(row) for row in rows)


def _in_table(rows: list[list[str]]) -> Iterator[tuple[Kind, int]]:
    """A header says what a column holds, even where its values have no check digit."""
    labels = [
        (top, column, cell)
        for top, row in enumerate(rows[:_HEADER_ROWS])
        for column, cell in enumerate(row)
        if 0 < len(cell) <= _MAX_VALUE_CHARS
    ]
    has_names = any(
        _NAME_COLUMN.fullmatch(cell) and _look_like_names(_below(rows, top, column))
        for top, column, cell in labels
    )
    if has_names:
        text = _DOTTED_PHONE.sub(lambda phone: _compact(phone[0]), _table_text(rows))
        yield from _too_many(_values(text), _SEVERAL_BESIDE_NAMES).items()
    for top, column, label in labels:
        for kind, pattern in _COLUMNS.items():
            if pattern.search(label) and (has_names or kind == Kind.ID_NUMBERS):
                cells = _below(rows, top, column)
                count = sum(bool(_COLUMN_VALUES[kind].fullmatch(cell)) for cell in cells)
                if count >= _SEVERAL_IN_A_COLUMN:
                    yield kind, count


def _below(rows: list[list[str]], top: int, column: int) -> list[str]:
    return [row[column] for row in rows[top + 1 :] if column < len(row) and row[column]]


def _look_like_names(cells: list[str]) -> bool:
    return len({cell for cell in cells if not any(map(str.isdigit, cell))}) > max(1, len(cells) / 3)


def _values(text: str) -> Values:
    return {
        Kind.ID_NUMBERS: set(_id_numbers(text)),
        Kind.ACCOUNTS: set(_accounts(text)),
        Kind.EMAILS: {address.lower() for address in _PRIVATE_EMAIL.findall(text)},
        Kind.MOBILES: set(map(_compact, _MOBILE.findall(text))),
    }


def _compact(text: str) -> str:
    return re.sub(r"[-. ]", "", text).upper()


def _id_numbers(text: str) -> Iterator[str]:
    for *digits, joined_letter, spaced_letter in _DNI_OR_NIE.findall(text):
        number = int(_compact("".join(digits)).translate(str.maketrans("XYZ", "012")))
        if control_letter(str(number)) == (joined_letter or spaced_letter).upper():
            yield str(number)
    yield from _MASKED_ID.findall(text)
    for province, number, check in _SOCIAL_SECURITY.findall(text):
        if int(province + number.removeprefix("0")) % 97 == int(check):
            yield province + number


def _accounts(text: str) -> Iterator[str]:
    """An account is the same one with or without the four characters that make it an IBAN."""
    for start in map(_compact, _IBAN_START.findall(text)):
        # The match may run on into the next word, and each country has a length of its own.
        lengths = [24] if start.startswith("ES") else range(15, len(start) + 1)
        if iban := next(filter(_is_iban, (start[:length] for length in lengths)), None):
            yield iban[4:]
    yield from filter(_is_old_account, map(_compact, _OLD_ACCOUNT.findall(text)))
    yield from filter(_is_card, map(_compact, _CARD.findall(text)))


def _is_iban(code: str) -> bool:
    if sum(map(str.isdigit, code)) < len(code) * 0.7:
        return False
    return int("".join(str(int(character, 36)) for character in code[4:] + code[:4])) % 97 == 1


def _is_old_account(digits: str) -> bool:
    """Spain's 20 digits: the bank and branch, two check digits, and the account."""

    def check_digit(part: str) -> str:
        rest = -sum(int(digit) * 2**place for place, digit in enumerate(part.zfill(10))) % 11
        return str(1 if rest == 10 else rest)

    return digits[8:10] == check_digit(digits[:8]) + check_digit(digits[10:])


def _is_card(digits: str) -> bool:
    doubled = sum(sum(divmod(int(digit) * 2, 10)) for digit in digits[0::2])
    return (doubled + sum(map(int, digits[1::2]))) % 10 == 0
