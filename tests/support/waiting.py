import asyncio
import time

PATIENCE_S = 60


async def eventually(condition, timeout_s=PATIENCE_S):
    """The first true value of `condition()`. The timeout only ends a test that has failed."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true"
        await asyncio.sleep(0.01)
    return value
