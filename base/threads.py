"""Run database work from async code without Django's one shared thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import database_sync_to_async

P = ParamSpec("P")
T = TypeVar("T")


class DatabaseThreads:
    """A pool of its own for each purpose, so that a slow query delays only its own kind."""

    def __init__(self, name: str, size: int = 1) -> None:
        self._executor = ThreadPoolExecutor(size, thread_name_prefix=name)

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        call = database_sync_to_async(function, thread_sensitive=False, executor=self._executor)
        result: T = await call(*args, **kwargs)
        return result
