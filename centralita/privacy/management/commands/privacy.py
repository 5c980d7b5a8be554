from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from base.commands import DatabaseCommand
from centralita.privacy import compaction, retell_copies, retention, services
from centralita.privacy.belongings import gather
from centralita.privacy.export import export
from centralita.privacy.person import BadQuery, Person
from centralita.privacy.selection import Kind, Refused, Selection


class Command(DatabaseCommand):
    help = "Find, export, block or erase a person's data, or delete what has expired."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        finding = actions.add_parser("find", help="Print the records that may be theirs.")
        exporting = actions.add_parser("export", help="Write their copy as a ZIP file.")
        blocking = actions.add_parser("block", help="Keep records, hidden from the staff.")
        erasing = actions.add_parser("erase", help="Erase records, here and at Retell.")
        for each in (finding, exporting, blocking, erasing):
            each.add_argument("--phone", default="")
            each.add_argument("--name", default="")
        for each in (exporting, blocking, erasing):
            which = each.add_mutually_exclusive_group(required=True)
            which.add_argument("--record", nargs="+", metavar="KEY", help="Keys from `find`.")
            which.add_argument("--likely", action="store_true", help="Those found as likely.")
            which.add_argument("--all", action="store_true", help="Mere mentions too.")
        for each in (blocking, erasing):
            each.add_argument("--do-not-call", action="store_true", help="And never ring them.")
        exporting.add_argument("--output", required=True, type=Path, metavar="FILE.zip")
        blocking.add_argument("--note", default="", help="The reason, or the request's reference.")
        erasing.add_argument("--yes", action="store_true", help="It cannot be undone.")
        lifting = actions.add_parser("unblock", help="Put a block's records back.")
        lifting.add_argument("key", metavar="block:N")
        actions.add_parser("expire", help="Delete what is past its retention period, now.")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        try:
            getattr(self, f"_{action}")(options)
        except (BadQuery, Refused) as problem:
            raise CommandError(str(problem)) from None

    def _find(self, options: dict[str, Any]) -> None:
        findings = services.search(Person.read(options["phone"], options["name"]), by=None)
        for found in findings.records:
            self.write_json(
                {"key": found.key, "match": found.match, "likely": found.is_likely}
                | {"at": found.at and found.at.isoformat(), "title": found.title}
                | {"name": found.name, "phone": found.phone, "lines": list(found.lines)}
            )
        for place in findings.in_knowledge:
            self.stderr.write(_("Also named in the knowledge: %(place)s") % {"place": place})

    def _export(self, options: dict[str, Any]) -> None:
        file: Path = options["output"]
        content = export(*self._chosen(options), by=None)
        try:
            file.touch(mode=0o600, exist_ok=False)
            file.write_bytes(content)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from None
        self.write_json({"file": str(file)})

    def _block(self, options: dict[str, Any]) -> None:
        note, never_call = options["note"], options["do_not_call"]
        made = services.block(*self._chosen(options), by=None, note=note, never_call=never_call)
        self.write_json({"key": f"{Kind.BLOCK}:{made.pk}", "blocked": made.counts})

    def _unblock(self, options: dict[str, Any]) -> None:
        keys = Selection.read([options["key"]]).of(Kind.BLOCK)
        if not keys:
            raise CommandError(_("Give the key of a block, such as block:1."))
        self.write_json({"dropped": services.unblock(int(keys[0]), by=None)})

    def _erase(self, options: dict[str, Any]) -> None:
        person, selection = self._chosen(options)
        if not options["yes"]:
            message = _("This would erase %(keys)s for good. Add --yes to do it.")
            raise CommandError(message % {"keys": " ".join(selection.keys)})
        counts = services.erase(person, selection, by=None, never_call=options["do_not_call"])
        self.write_json({"erased": counts, **self._finish()})

    def _expire(self, options: dict[str, Any]) -> None:
        self.write_json({"expired": retention.expire(for_s=float("inf")), **self._finish()})

    def _chosen(self, options: dict[str, Any]) -> tuple[Person, Selection]:
        person, selection = _read_choice(options)
        if mixed := gather(selection).mixed_tickets:
            message = _(
                "May also hold another person's request, which would be included: %(tickets)s."
            )
            self.stderr.write(message % {"tickets": ", ".join(map(str, mixed))})
        return person, selection

    def _finish(self) -> dict[str, object]:
        """What the server would do in a moment, since there may be none."""
        while retell_copies.delete_due():
            pass
        backlog = retell_copies.backlog()
        if backlog.call_ids:
            no_key = _("There is no key for Retell. They will be deleted once there is one.")
            self.stderr.write(_("Retell still has copies of erased calls."))
            self.stderr.write(backlog.problem if backlog.has_key else no_key)
        return {"waiting_for_retell": backlog.call_ids, "compacted": compaction.compact_if_asked()}


def _read_choice(options: dict[str, Any]) -> tuple[Person, Selection]:
    phone, name = options["phone"], options["name"]
    if keys := options["record"]:
        return Person.read(phone, name) if phone or name else Person(), Selection.read(keys)
    person = Person.read(phone, name)
    records = services.search(person, by=None).records
    keys = [found.key for found in records if options["all"] or found.is_likely]
    if not keys:
        raise CommandError(_("Nothing was found."))
    return person, Selection.read(keys)
