import sys
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from base.commands import DatabaseCommand
from base.hub import ModelUnavailable
from base.language.text import storable
from tickets.verification.rows import BadRow, Row, numbered_lines, parse_row
from tickets.verification.verifier import Verifier


class Command(DatabaseCommand):
    help = (
        "Check summaries against their calls, as tickets are checked. Reads JSON Lines of "
        '{"transcript": [{"role", "content"}], "summary"} on standard input.'
    )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            verifier = Verifier.open()
        except ModelUnavailable as error:
            raise CommandError(str(error)) from error
        failed = 0
        for number, line in numbered_lines(sys.stdin.buffer):
            try:
                answer = _checked(parse_row(line), verifier)
            except BadRow as error:
                problem = _("Line %(number)d: %(problem)s") % {"number": number, "problem": error}
                self.stderr.write(problem)
                # An answer all the same, so that the output lines up with the input.
                flag = {"code": "bad_input", "detail": problem}
                answer = {"support": None, "flags": [flag], "error": problem}
            failed += answer["support"] is None
            self.write_json(answer)
        if failed:
            raise CommandError(
                ngettext(
                    "%(count)d line could not be checked.",
                    "%(count)d lines could not be checked.",
                    failed,
                )
                % {"count": failed}
            )


def _checked(row: Row, verifier: Verifier) -> dict[str, Any]:
    verdict = verifier.verify(row.transcript, row.summary, language=row.language, known=row.known)
    flags = [{"code": flag.code, "detail": storable(flag.detail)} for flag in verdict.flags]
    return {"support": verdict.support, "flags": flags}
