"""Slow, blocking work that must hold up neither the event loop nor the process's exit."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def in_daemon_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, whose threads Python would wait for after Ctrl+C."""
    outcome: Future[T] = Future()

    def run() -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001 - Raised again in the waiting task.
            outcome.set_exception(error)

    threading.Thread(target=run, name="engine-loading", daemon=True).start()
    return await asyncio.wrap_future(outcome)
