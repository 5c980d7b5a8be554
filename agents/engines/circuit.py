"""A circuit breaker: stop making callers wait for an engine that keeps failing."""

from agents.engines.clock import Clock

FAILURES_TO_OPEN = 3
TRIAL_EVERY_S = 15


class Circuit:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._failures_in_a_row = 0
        self._next_trial_s = 0.0

    @property
    def open(self) -> bool:
        return self._failures_in_a_row >= FAILURES_TO_OPEN

    def admit(self) -> bool:
        """A trial is used up on admission, so one that hangs or is cancelled blocks nothing."""
        if not self.open:
            return True
        if self._clock.now_s() < self._next_trial_s:
            return False
        self._next_trial_s = self._clock.now_s() + TRIAL_EVERY_S
        return True

    def record_failure(self) -> None:
        self._failures_in_a_row += 1
        self._next_trial_s = self._clock.now_s() + TRIAL_EVERY_S

    def reset(self) -> None:
        self._failures_in_a_row = 0
