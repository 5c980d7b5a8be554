"""What whoever imports a file should know about it."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from agents.outbound.leads.importing.columns import Role, is_answer
from agents.outbound.leads.importing.merging import Change, Result
from agents.outbound.leads.importing.tables import Table
from agents.outbound.leads.importing.values import is_month_first
from base.spreadsheets import csv_file


def has_phones(tables: Sequence[Table]) -> bool:
    return any(Role.PHONE in table.roles for table in tables)


def warnings(tables: Sequence[Table]) -> list[str]:
    if not has_phones(tables):
        return [_("No column was recognised as the phone. Give it the heading “Phone”.")]
    return list(dict.fromkeys(warning for table in tables for warning in _warnings(table)))


def _warnings(table: Table) -> Iterator[str]:
    if Role.PHONE not in table.roles:
        yield _("The sheet “%(sheet)s” is left out: it has no phone column.") % {
            "sheet": table.sheet
        }
        return
    if not {Role.CONSENT_DATE, Role.CONSENT_SOURCE} <= set(table.roles):
        yield _("The date or the source of consent has no column. Nobody is called without both.")
    for heading, role, cells in zip(table.headings, table.roles, table.samples, strict=True):
        if heading and not role and cells and all(map(is_answer, cells)):
            yield _(
                "The column “%(heading)s” says yes or no, and is not imported. Check that it is "
                "not about consent."
            ) % {"heading": heading}
    columns = [at for at, role in enumerate(table.roles) if role == Role.CONSENT_DATE]
    dates = ((row.line, row.cells[column]) for row in table.rows for column in columns)
    if odd := next(((line, text) for line, text in dates if is_month_first(text)), None):
        yield _(
            "Line %(line)d has the month first (%(text)s). Dates are read day first, so check "
            "the others too."
        ) % {"line": odd[0], "text": odd[1]}


def rejected_csv(tables: Sequence[Table], results: Sequence[Result]) -> bytes:
    """The rejected rows under their own headings, to be mended in Excel and imported."""
    reasons = {
        (each.entry.row.sheet, each.entry.row.line): each.entry.notes[0]
        for each in results
        if each.change == Change.REJECTED
    }
    lines = []
    for table in tables:
        if rejected := [row for row in table.rows if (row.sheet, row.line) in reasons]:
            lines.append([_("Line"), _("Reason"), *table.headings])
        for row in rejected:
            place = f"{row.sheet} {row.line}".strip()
            lines.append([place, reasons[row.sheet, row.line], *row.cells])
    return csv_file(lines)
