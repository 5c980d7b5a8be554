"""Asyncio tasks that have an owner."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

T = TypeVar("T")


def cancel_once(task: asyncio.Task[Any] | None) -> None:
    """A second cancellation would interrupt the task's clean-up, such as an engine's abort."""
    if task is not None and not task.cancelling():
        task.cancel()


class OwnedTasks:
    """Keeps its tasks alive, logs their failures, and winds them down together."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work, name=work.__qualname__)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def cancel_soon(self) -> None:
        for task in self._tasks:
            cancel_once(task)

    async def cancel(self, timeout_s: float = 5) -> None:
        self.cancel_soon()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=timeout_s)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("%s failed", task.get_name(), exc_info=error)
