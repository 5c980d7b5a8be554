from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from agents.engines.interface import EngineCannotStart, EngineError
from base.commands import DatabaseCommand, positive
from base.hub import ModelUnavailable
from centralita.engine_settings import configured_engines
from tickets.evaluation import report
from tickets.evaluation.run import PARTS, evaluate, missing_files
from tickets.evaluation.school import SPLITS


class Command(DatabaseCommand):
    help = "Measure quality against its targets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        subjects = parser.add_subparsers(dest="subject", required=True)
        add = subjects.add_parser(
            "tickets", help="Making, checking and typing tickets."
        ).add_argument
        add("--parts", nargs="+", choices=PARTS, default=PARTS)
        add("--split", choices=SPLITS, default=SPLITS[0], help="Which of the invented calls.")
        add("--data", type=Path, help="A folder of public sets: also measure on those.")
        add("--limit", type=positive, help="At most this many rows of each set.")
        add("--json", action="store_true", help="Print JSON instead of the tables.")

    def handle(self, *args: Any, parts: list[str], data: Path | None, **options: Any) -> None:
        if data is not None and (missing := missing_files(data, parts)):
            raise CommandError(f"{data} has no {', '.join(missing)}.")
        try:
            results = evaluate(
                parts, options["split"], data, options["limit"], configured_engines()
            )
        except (EngineCannotStart, EngineError, ModelUnavailable) as error:
            raise CommandError(error) from None
        if options["json"]:
            self.write_json(results)
        else:
            self.stdout.write(report.render(results))
