"""A log line for a call's start and end, and for each turn that went badly."""

import logging
from dataclasses import asdict

from telemetry.models import SLOW_MS, Turn
from telemetry.outside.feed import CallEnded, CallStarted, Event, LineClosed, TurnEnded
from telemetry.spans import shares_of_wait_ms
from telemetry.trace import Outcome, TurnTrace
from telemetry.vitals import Ending

logger = logging.getLogger("telemetry.calls")


def log_event(event: Event) -> None:
    call = event.call
    about: dict[str, object] = {"agent": call.agent}
    if call.simulated:
        about["simulated"] = True
    match event:
        case CallStarted(resumed=resumed):
            about["prompt_version"] = call.prompt_version
            _log(logging.INFO, "call_resumed" if resumed else "call_started", about)
        case LineClosed(ending=ending):
            _log(logging.INFO, "line_closed", about | {"ending": ending})
        case CallEnded(ending=ending, duration_s=duration_s, turns=turns):
            about |= {"ending": ending, "duration_s": round(duration_s, 1), "turns": turns}
            _log(logging.WARNING if ending is Ending.DROPPED else logging.INFO, "call_ended", about)
        case TurnEnded(trace=trace) if trace.failure or trace.outcome is Outcome.APOLOGY:
            _log(logging.ERROR, "turn_failed", about | _figures(trace))
        case TurnEnded(trace=trace) if _is_slow(trace):
            _log(logging.WARNING, "turn_slow", about | _figures(trace))


def _is_slow(trace: TurnTrace) -> bool:
    return (trace.first_sentence_ms or 0) >= SLOW_MS or trace.holding_line_ms is not None


def _log(level: int, event: str, fields: dict[str, object]) -> None:
    message = event.replace("_", " ").capitalize()
    logger.log(level, message, extra={"event": event, "fields": fields})


def _figures(trace: TurnTrace) -> dict[str, object]:
    spans = [asdict(span) for span in trace.all_spans()]
    shares = shares_of_wait_ms(Turn(first_sentence_ms=trace.first_sentence_ms, spans=spans))
    figures = {
        "response_id": trace.response_id,
        "outcome": trace.outcome,
        "failure": trace.failure,
        "first_token_ms": trace.first_token_ms,
        "first_sentence_ms": trace.first_sentence_ms,
        "loop_lag_ms": trace.loop_lag_ms,
        "prompt_tokens": trace.prompt_tokens,
        "cached_tokens": trace.cached_tokens,
        "waited_ms": {name: round(ms) for name, ms in shares.items() if round(ms)} or None,
    }
    return {name: value for name, value in figures.items() if value is not None}
