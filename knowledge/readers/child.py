"""The process that parses files for `knowledge.capped_reading`.

A request is a JSON line on standard input. The replies are JSON lines too: any number that hold
`progress`, then one that holds `blocks` or `problem`.
"""

import json
import logging
import os
import queue
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from knowledge.problems import Problem, UnreadableFile
from knowledge.readers import read_blocks
from knowledge.readers.reading import Reading
from knowledge.stages import Stage

Message = dict[str, Any]

_MEGABYTE = 1024 * 1024
# Python gives little memory back, so a process that has grown past this is not used again.
_REUSABLE_BYTES = 400 * _MEGABYTE


def main() -> None:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)  # It ends even a parser that is stuck in C.
    # A stop that is sent to the whole service must not look like the file's fault.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    logging.disable()  # Parsers remark on every oddity, and may quote the document.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What a library prints is no reply.

    def send(message: Message) -> None:
        print(json.dumps(message), file=replies, flush=True)

    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    while True:
        reply = _answer(json.loads(requests.get()), send)
        send(reply | {"reusable": _address_space_bytes() < _REUSABLE_BYTES})


def _listen(requests: queue.SimpleQueue[str]) -> None:
    for line in sys.stdin:  # The pipe closes however the parent dies.
        requests.put(line)
    os.killpg(os.getpid(), signal.SIGKILL)  # The group that we lead, with any Tesseract.


def _answer(request: Message, send: Callable[[Message], None]) -> Message:
    caps, path = request["caps"], Path(request["path"])
    deadline = time.monotonic() + caps["total_s"]

    def report(stage: Stage, done: int, total: int) -> None:
        left_s = min(caps["step_s"], deadline - time.monotonic())
        signal.setitimer(signal.ITIMER_REAL, max(left_s, 0.001))
        send({"progress": [stage, done, total]})

    reading = Reading(request["tesseract"], report)
    usual, ceiling = resource.getrlimit(resource.RLIMIT_AS)
    cap = caps["megabytes"] * _MEGABYTE
    if usual == resource.RLIM_INFINITY or cap < usual:
        resource.setrlimit(resource.RLIMIT_AS, (cap, ceiling))
    try:
        report(Stage.READING, 0, 0)
        blocks = read_blocks(path.name, path.read_bytes(), reading)
    except FileNotFoundError:
        return {"problem": Problem.FILE_MISSING, "cause": str(path)}
    except MemoryError:
        return {"problem": Problem.TOO_HEAVY, "cause": "MemoryError"}
    except UnreadableFile as error:
        return {"problem": error.problem, "cause": repr(error.__cause__)[:300]}
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        resource.setrlimit(resource.RLIMIT_AS, (usual, ceiling))
    return {
        "blocks": [[type(block).__name__, vars(block)] for block in blocks],
        "notes": vars(reading.notes),
    }


def _address_space_bytes() -> int:
    try:
        return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    except OSError:
        return _REUSABLE_BYTES


if __name__ == "__main__":
    main()
