"""How long a caller may be left waiting."""

from dataclasses import dataclass

HOLDING_AFTER_S = 1.5
APOLOGY_AFTER_S = 8.0
# However slow the machine, a longer pause sounds like a dead line.
_LATEST_HOLDING_LINE_S = 4.0
_LATEST_APOLOGY_S = 30.0


@dataclass(frozen=True)
class Deadlines:
    holding_after_s: float = HOLDING_AFTER_S  # From the request.
    apology_after_s: float = APOLOGY_AFTER_S  # From whatever was last said.


def choose_deadlines(
    *, holding_after_s: float | None, apology_after_s: float | None, usual_turn_s: float | None
) -> Deadlines:
    """The settings where given. Else the defaults, stretched if the engine was measured as slow."""
    usual_s = usual_turn_s or 0.0
    return Deadlines(
        holding_after_s or min(max(HOLDING_AFTER_S, usual_s), _LATEST_HOLDING_LINE_S),
        # The turn after a cut computes the whole history again, and others may share the engine.
        apology_after_s or min(max(APOLOGY_AFTER_S, 4 * usual_s), _LATEST_APOLOGY_S),
    )
