"""What is measured of a call's line. No Django here: the call fills it in."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

NO_CLOSE_FRAME = 1006
# Retell gives up on a socket after 5 s without a pong, counted from one up to 2 s old.
FATAL_DELAY_MS = 3000

_PING_EVERY_MS = 2000
_PONGS_BEFORE_A_CLOSE = 3  # Retell gives up after 5 s.
_MOST_PONGS = 3600  # Two hours, which is Retell's longest call.
_MOST_CLOCK_DIFFERENCE_MS = 60_000


class Ending(StrEnum):
    CALLER = "caller_hung_up"
    AGENT = "agent_hung_up"
    TRANSFERRED = "transferred"
    DROPPED = "dropped"
    NOT_CONNECTED = "not_connected"  # Only Retell can tell these two.
    OTHER = "other"


@dataclass
class Vitals:
    """Of one socket."""

    opened_s: float = field(default_factory=time.perf_counter)
    close_code: int | None = None
    loop_lag_ms: float | None = None
    server_stopped: bool = False
    _pong_offsets_ms: list[float] = field(default_factory=list)

    def note_pong(self, pinged_at_ms: float | None) -> None:
        if pinged_at_ms is not None and len(self._pong_offsets_ms) < _MOST_PONGS:
            offset_ms = time.time() * 1000 - pinged_at_ms
            if abs(offset_ms) < _MOST_CLOCK_DIFFERENCE_MS:
                self._pong_offsets_ms.append(offset_ms)

    @property
    def pong_ms(self) -> list[int]:
        """How much later than the quickest each pong left, so Retell's clock may differ."""
        quickest_ms = min(self._pong_offsets_ms, default=0)
        return [round(offset_ms - quickest_ms) for offset_ms in self._pong_offsets_ms]


def fatal_pong_ms(pong_ms: Sequence[int]) -> int | None:
    """How late one of a socket's last pongs was, if that was enough to lose it."""
    latest_ms = max(pong_ms[-_PONGS_BEFORE_A_CLOSE:], default=0)
    return latest_ms if latest_ms > FATAL_DELAY_MS else None


def outlived_stall(pong_ms: Sequence[int], stall_ms: float) -> bool:
    """Whether a pong shows the stall, and the socket then went on answering in time."""
    earlier = pong_ms[:-_PONGS_BEFORE_A_CLOSE]
    return any(ms >= stall_ms - _PING_EVERY_MS for ms in earlier) and not fatal_pong_ms(pong_ms)
