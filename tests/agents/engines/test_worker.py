"""The order in which the `transformers` engine's thread serves requests."""

import threading

from agents.engines.interface import Priority
from agents.engines.transformers.prefix_cache import PrefixCache
from agents.engines.transformers.worker import Job, Worker


def order_of_steps(*requests: tuple[Priority, int]) -> str:
    """Each request needs so many steps. The result has a priority's initial for each step."""
    steps, all_submitted, ended = [], threading.Event(), threading.Semaphore(0)

    class Counted:
        def __init__(self, priority: Priority, needed: int) -> None:
            self.priority, self.needed = priority, needed

        def step(self, cache: PrefixCache) -> None:
            all_submitted.wait()
            steps.append(self.priority.name[0])
            self.needed -= 1
            self.finished = not self.needed

        def save(self, cache: PrefixCache) -> None:
            pass

    worker = Worker(PrefixCache(0))
    for request in requests:
        worker.submit(Job(Counted(*request), lambda _: ended.release()))
    all_submitted.set()
    try:
        assert all(ended.acquire(timeout=60) for _ in requests)
    finally:
        worker.stop()
    return "".join(steps)


def test_drafts_wait_for_answers_and_prefills() -> None:
    order = order_of_steps(
        (Priority.LIVE, 2), (Priority.BACKGROUND, 1), (Priority.DRAFT, 2), (Priority.AHEAD, 2)
    )

    assert order == "LLAADDB"


def test_background_work_yields_but_is_never_starved() -> None:
    order = order_of_steps((Priority.LIVE, 30), (Priority.BACKGROUND, 3))

    first, *others, last = order.split("B")
    assert len(first) in (7, 8)  # The first step may have begun before the other request came.
    assert others == ["L" * 7] * 2
    assert last
