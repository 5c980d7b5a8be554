"""A caller's part, one step to a line."""

from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _


class Action(StrEnum):
    SAY = "/say"
    INTERRUPT = "/interrupt"
    SILENCE = "/silence"
    DROP = "/drop"


@dataclass(frozen=True)
class Step:
    action: Action
    words: str = ""


class BadStep(ValueError):
    pass


def parse_step(line: str) -> Step | None:
    """None for a blank line or a comment."""
    line = line.strip()
    if not line or line.startswith("#"):
        return None
    if not line.startswith("/"):
        return Step(Action.SAY, line)
    name, *words = line.split(maxsplit=1)
    if name not in list(Action) or bool(words) != (name in (Action.SAY, Action.INTERRUPT)):
        raise BadStep(_("Write the caller's words, /interrupt and some words, /silence or /drop."))
    return Step(Action(name), *words)


def parse_script(text: str) -> list[Step]:
    steps = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            step = parse_step(line)
        except BadStep as error:
            raise BadStep(
                _("Line %(number)d: %(reason)s") % {"number": number, "reason": error}
            ) from None
        if step is not None:
            steps.append(step)
    return steps
