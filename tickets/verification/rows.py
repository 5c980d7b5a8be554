"""Read the JSON Lines that `centralita verify` is given."""

import codecs
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from django.utils.translation import gettext as _

from base.language.encoding import decode_text
from telemetry.trace import Utterance
from tickets.verification.lines import is_speech

_LANGUAGES = ("es", "en")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_DOS_END_OF_FILE = "\x1a"


class BadRow(ValueError):
    """The message says what is wrong with the line."""


@dataclass(frozen=True)
class Row:
    transcript: list[Utterance]
    summary: str
    language: str | None
    known: list[str]


def numbered_lines(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, as soon as it has arrived."""
    number = 0
    for data in stream:
        # PowerShell redirects in UTF-16, whose line ends cannot be found byte by byte.
        if number == 0 and (data.startswith(_WIDE_MARKS) or b"\0" in data[:2]):
            data += stream.read()
        text = decode_text(data).replace("\r\n", "\n").replace("\r", "\n")
        for line in text.removesuffix("\n").split("\n"):
            number += 1
            if line := line.strip().strip(_DOS_END_OF_FILE):
                yield number, line


def parse_row(line: str) -> Row:
    try:
        row = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise BadRow(_("This is not JSON. Give one object on each line.")) from error
    if not isinstance(row, dict):
        raise BadRow(_("Give one object on each line, with a “transcript” and a “summary”."))
    if not isinstance(row.get("summary"), str):
        raise BadRow(_("The “summary” must be text."))
    transcript = row.get("transcript")
    if not isinstance(transcript, list) or not all(map(_is_utterance, transcript)):
        raise BadRow(
            _("The “transcript” must be a list of objects with a “role” and a “content” in text.")
        )
    known = row.get("known") or []
    if not isinstance(known, list) or not all(isinstance(each, str) for each in known):
        raise BadRow(_("“known” must be a list of texts."))
    spoken = (each for each in transcript if is_speech(each["role"]))
    utterances = [Utterance(each["role"], each["content"]) for each in spoken]
    return Row(utterances, row["summary"], _language(row.get("language")), known)


def _is_utterance(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("role"), str):
        return False
    # Retell lists tool calls and key presses among the utterances, and they may have no content.
    return isinstance(value.get("content"), str) or not is_speech(value["role"])


def _language(tag: object) -> str | None:
    if not tag:
        return None
    language = str(tag).lower().replace("_", "-").partition("-")[0]
    if language not in _LANGUAGES:
        raise BadRow(_("The “language” must be “es” or “en”, or be left out."))
    return language
