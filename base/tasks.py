"""Asyncio tasks that have an owner."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

T = TypeVar("T")


class OwnedTasks:
    """Keeps its tasks alive, logs their failures, and winds them down together."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._tasks)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work, name=work.__qualname__)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def cancel_soon(self) -> None:
        for task in self._tasks:
            if not task.cancelling():  # A second time would interrupt its clean-up.
                task.cancel()

    async def cancel(self, timeout_s: float = 5) -> None:
        self.cancel_soon()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=timeout_s)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("%s failed", task.get_name(), exc_info=error)
