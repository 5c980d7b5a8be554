"""Slow, blocking work that must hold up neither the event loop nor the process's exit."""

import asyncio
import concurrent.futures.thread
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

_THREAD_NAME = "engine-loading"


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

    threading.Thread(target=run, name=_THREAD_NAME, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _abandon_pools_of_unfinished_work() -> None:
    """At exit Python waits for every thread pool, even a daemon's, and the hub downloads in one."""
    if any(thread.name == _THREAD_NAME for thread in threading.enumerate()):
        awaited: Any = getattr(concurrent.futures.thread, "_threads_queues", {})
        for thread in [thread for thread in awaited if thread.daemon]:
            del awaited[thread]


# No public hook runs early enough. Without these private ones, exit only waits for the download.
if register := getattr(threading, "_register_atexit", None):
    register(_abandon_pools_of_unfinished_work)
