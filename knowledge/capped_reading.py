"""Read a file in a child process, under caps on time and memory.

Starting that process costs more than reading most files, so an idle one is kept for the next.
"""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from knowledge.blocks import Block, Heading, Paragraph, Table
from knowledge.limits import MAX_READING_MB, MAX_READING_S, MAX_READING_STEP_S
from knowledge.problems import Problem, UnreadableFile
from knowledge.scan_notes import ScanNotes
from knowledge.stages import Report, Stage

_BLOCK_TYPES = {kind.__name__: kind for kind in (Heading, Paragraph, Table)}
# Every further thread would reserve memory that counts against the cap, and compete with calls.
_ONE_THREAD = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_PROBLEM_BY_STATUS = {
    -signal.SIGALRM: Problem.TOO_SLOW,
    -signal.SIGKILL: Problem.TOO_HEAVY,  # The kernel's answer to a lack of memory.
    -signal.SIGABRT: Problem.TOO_HEAVY,  # A C library's.
}


@dataclass(frozen=True)
class Caps:
    megabytes: int = MAX_READING_MB
    step_s: float = MAX_READING_STEP_S
    total_s: float = MAX_READING_S


_USUAL_CAPS = Caps()


def read_file(path: str, report: Report, caps: Caps = _USUAL_CAPS) -> tuple[list[Block], ScanNotes]:
    """Blocks that hold some text, or `UnreadableFile`. If `report` raises, the reading stops."""
    child, reply = _take_child(), {}
    request = {"path": path, "tesseract": shutil.which("tesseract"), "caps": asdict(caps)}
    try:
        reply = child.ask(request, report)
    finally:
        if reply.get("reusable") and reply.get("problem") != Problem.TOO_HEAVY:
            _idle.append(child)
        else:
            child.stop()
    if "problem" in reply:
        raise UnreadableFile(Problem(reply["problem"])) from RuntimeError(reply["cause"])
    blocks = [_BLOCK_TYPES[kind](**fields) for kind, fields in reply["blocks"]]
    return blocks, ScanNotes(**reply["notes"])


class _Child:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            # -P: a folder called `base` where the user stands must not hide our package.
            [sys.executable, "-P", "-m", "knowledge.readers.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,
        )

    def ask(self, request: dict[str, Any], report: Report) -> dict[str, Any]:
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        while (line := self.process.stdout.readline()).endswith(b"\n"):
            reply: dict[str, Any] = json.loads(line)
            if "progress" not in reply:
                return reply
            stage, done, total = reply["progress"]
            report(Stage(stage), done, total)
        status = self.process.wait()
        return {
            "problem": _PROBLEM_BY_STATUS.get(status, Problem.UNEXPECTED),
            "cause": f"The reading process ended with status {status}",
        }

    def stop(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)  # With any Tesseract that it started.
        self.process.communicate()


_idle: list[_Child] = []


def _take_child() -> _Child:
    with suppress(IndexError):  # `pop` settles a race between threads.
        while (child := _idle.pop()).process.poll() is not None:
            child.process.communicate()
        return child
    return _Child()


@atexit.register
def _stop_idle_children() -> None:
    while _idle:
        _idle.pop().stop()
