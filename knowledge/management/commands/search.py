import sys
import textwrap
from argparse import ArgumentParser
from contextlib import closing
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from base.commands import DatabaseCommand
from base.hub import ModelUnavailable
from base.language.encoding import decode_text
from knowledge.models import Collection
from knowledge.search import IndexUnavailable, KnowledgeSearch, SearchResult


class Command(DatabaseCommand):
    help = "Search as a call does, for each question on standard input (one a line)."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--collection", help="Search only this one. The default is all.")
        parser.add_argument("--limit", type=int, default=3, help="Passages for each question.")
        parser.add_argument("--json", action="store_true", help="Print a JSON line for each.")

    def handle(self, *args: Any, **options: Any) -> None:
        collection, limit = options["collection"], options["limit"]
        if limit < 1:
            raise CommandError(_("The limit must be at least 1."))
        if collection is not None and not Collection.objects.filter(name=collection).exists():
            raise CommandError(
                _("There is no collection named “%(name)s”. The collections are: %(names)s.")
                % {
                    "name": collection,
                    "names": ", ".join(map(str, Collection.objects.all())) or "-",
                }
            )
        within = [] if collection is None else [collection]
        try:
            with closing(KnowledgeSearch.open()) as knowledge:
                for line in sys.stdin.buffer:
                    query = decode_text(line).strip()
                    knowledge.refresh(reembed=False)
                    result = knowledge.search(query, limit=limit, collections=within)
                    if options["json"]:
                        self.write_json(
                            {
                                "query": query,
                                "answerable": result.answerable,
                                "passages": [
                                    {"text": hit.text, "document": hit.document, "score": hit.score}
                                    for hit in result.passages
                                ],
                            }
                        )
                    else:
                        self._write_readably(query, result)
        except (IndexUnavailable, ModelUnavailable) as error:
            raise CommandError(str(error)) from error

    def _write_readably(self, query: str, result: SearchResult) -> None:
        self.stdout.write(f"> {query}")
        if not result.answerable:
            self.stdout.write(_("The documents do not seem to answer this."))
        for rank, hit in enumerate(result.passages, start=1):
            self.stdout.write(f"{rank}. {hit.document} ({hit.score:.2f})")
            self.stdout.write(textwrap.indent(hit.text, "   "))
        self.stdout.write("\n")
        self.stdout.flush()
