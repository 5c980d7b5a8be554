"""The geometry of the chart of waits by turn, in percent of its plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from telemetry.exchanges import Exchange
from telemetry.models import SLOW_MS

_HEADROOM = 1.2  # For the figure over the tallest column.
_FEWEST_SLOTS = 8
_MOST_LABELS = 12


@dataclass(frozen=True)
class Column:
    exchange: Exchange
    left: float
    middle: float
    top: float
    height: float
    labelled: bool


class WaitChart:
    slow_ms = SLOW_MS

    def __init__(self, exchanges: Sequence[Exchange]) -> None:
        asked = [each for each in exchanges if each.number is not None]
        top_ms = _HEADROOM * max([SLOW_MS, *(each.wait_ms or 0 for each in asked)])
        slot, every = 100 / max(len(asked), _FEWEST_SLOTS), ceil(len(asked) / _MOST_LABELS)
        self.slow_top = round(100 - 100 * SLOW_MS / top_ms, 2)
        self.width = round(0.6 * slot, 2)
        self.crowded = len(asked) > _MOST_LABELS
        self.columns = []
        for index, exchange in enumerate(asked):
            height = max(1.5, 100 * (exchange.wait_ms or 0) / top_ms)
            middle = (index + 0.5) * slot
            places = (middle - self.width / 2, middle, 100 - height, height)
            left, middle, top, height = (round(each, 2) for each in places)
            self.columns.append(Column(exchange, left, middle, top, height, index % every == 0))
