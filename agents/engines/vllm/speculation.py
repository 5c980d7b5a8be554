"""Speculative decoding: vLLM's arguments for it, and the library that it needs on a CPU."""

import importlib.metadata
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)

_OPENMP_RUNTIMES = ("libgomp", "libiomp", "libomp")


def arguments_for(method: str) -> dict[str, Any]:
    if method == "off":
        return {}
    # Answers repeat short runs from the passages, such as a course's name or a price.
    lookup = {"prompt_lookup_min": 2, "prompt_lookup_max": 4}
    return {"speculative_config": {"method": method, "num_speculative_tokens": 4, **lookup}}


def is_on(arguments: Mapping[str, Any]) -> bool:
    return any(arguments.get(name) for name in ("speculative_config", "spec_method", "spec_model"))


def find_intel_openmp() -> Path | None:
    try:
        files = importlib.metadata.files("intel-openmp") or []
    except importlib.metadata.PackageNotFoundError:
        return None
    return next(
        (Path(file.locate()).resolve() for file in files if file.name == "libiomp5.so"), None
    )


@contextmanager
def preloading_intel_openmp() -> Iterator[None]:
    """For the processes started meanwhile. vLLM's CPU build speculates slowly without it."""
    logger.warning("Speculative decoding has garbled answers on this CPU build. Check them.")
    before = os.environ.get("LD_PRELOAD", "")
    if "libiomp" in before:
        yield
        return
    if (library := find_intel_openmp()) is None:
        logger.warning("Speculative decoding is slow on an x86 CPU without intel-openmp.")
        yield
        return
    # An earlier boot leaves GNU's runtime in the variable, and vLLM refuses to have both.
    others = [
        path
        for path in before.replace(":", " ").split()
        if not Path(path).name.startswith(_OPENMP_RUNTIMES)
    ]
    os.environ["LD_PRELOAD"] = ":".join([*others, str(library)])
    try:
        yield
    finally:
        if before:
            os.environ["LD_PRELOAD"] = before
        else:
            del os.environ["LD_PRELOAD"]
