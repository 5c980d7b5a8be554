"""Read the file of named engines; docs/engines.md describes it."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings

from agents.engines.interface import DEFAULT_ENGINE, EngineCannotStart
from agents.engines.loading import EngineConfig

_NAME = re.compile(r"[A-Za-z0-9_-]{1,40}")
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")

# What a value must be, in words and as a check.
_Rule = tuple[str, Callable[[object], bool]]


def _one_of(*options: str) -> _Rule:
    return f"one of {', '.join(map(json.dumps, options))}", lambda value: value in options


def _number_from(minimum: int) -> _Rule:
    return f"a whole number from {minimum}", lambda value: type(value) is int and value >= minimum


_TEXT: _Rule = "text in quotes", lambda value: isinstance(value, str)
_RULES: dict[str, _Rule] = {
    "kind": _one_of("auto", "vllm", "transformers", "openai"),
    "model": _TEXT,
    "url": _TEXT,
    "api_key_variable": (
        "the name, in capitals, of the environment variable that holds the key",
        lambda value: isinstance(value, str) and _VARIABLE.fullmatch(value) is not None,
    ),
    "tokenizer": _TEXT,
    "context_tokens": _number_from(2048),
    "parallel_requests": _number_from(1),
    "speculative": _one_of("off", "ngram"),
    "fallback": _TEXT,
    "vllm_args": ("a table", lambda value: isinstance(value, dict)),
}
_KINDS_THAT_USE = {
    "url": ("openai",),
    "api_key_variable": ("openai",),
    "tokenizer": ("openai",),
    "vllm_args": ("vllm", "auto"),
}


class _Mistake(Exception):
    """Never quotes a value that could be a key pasted in the wrong place."""

    def __init__(self, engine: str, key: str, problem: str) -> None:
        super().__init__(f"in [{engine}], {key} {problem}.")


def configured_engines() -> dict[str, EngineConfig]:
    default = EngineConfig(
        kind=settings.ENGINE,
        model=settings.MODEL,
        default_gpu_model=settings.DEFAULT_GPU_MODEL,
        default_cpu_model=settings.DEFAULT_CPU_MODEL,
        fallback_model=settings.FALLBACK_MODEL,
        url=settings.ENGINE_URL,
        api_key=settings.ENGINE_API_KEY,
        tokenizer=settings.TOKENIZER,
        context_tokens=settings.CONTEXT_TOKENS,
        vllm_args=settings.VLLM_ARGS,
        speculative=settings.SPECULATIVE,
    )
    usual = settings.DATA_DIR / "engines.toml"
    file = Path(settings.ENGINES_FILE) if settings.ENGINES_FILE else None
    return read_engines(default, file or (usual if usual.exists() else None))


def read_engines(default: EngineConfig, file: Path | None) -> dict[str, EngineConfig]:
    """Every engine by name, the default first. Raises EngineCannotStart."""
    engines = {DEFAULT_ENGINE: default}
    if file is None:
        return engines
    # The default's address and key must never reach another engine's server.
    blank = EngineConfig(
        default_gpu_model=default.default_gpu_model,
        default_cpu_model=default.default_cpu_model,
        fallback_model=default.fallback_model,
        context_tokens=default.context_tokens,
    )
    try:
        for name, table in _read_tables(file).items():
            engines[name] = _apply(name, table, engines.get(name, blank))
        _check_fallbacks(engines)
    except _Mistake as mistake:
        raise EngineCannotStart(f"{file}: {mistake}") from None
    return engines


def _read_tables(file: Path) -> dict[str, dict[str, Any]]:
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise EngineCannotStart(f"{file}: cannot read it: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise EngineCannotStart(f"{file}: save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise EngineCannotStart(f"{file}: not valid TOML: {error}.") from None
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise EngineCannotStart(
                f"{file}: {name} must be an engine's table, or a key in one such as [default]."
            )
        if not _NAME.fullmatch(name):
            raise EngineCannotStart(
                f"{file}: [{name}] needs a name of 1 to 40 ASCII letters, digits, - or _."
            )
    return tables


def _apply(name: str, table: Mapping[str, Any], base: EngineConfig) -> EngineConfig:
    for key, value in table.items():
        if key not in _RULES:
            raise _Mistake(name, key, f"is not a known key. The keys are {', '.join(_RULES)}")
        wanted, is_valid = _RULES[key]
        if not is_valid(value):
            raise _Mistake(name, key, f"must be {wanted}")
    changes = dict(table)
    kind = changes.get("kind", base.kind)
    for key, kinds in _KINDS_THAT_USE.items():
        if key in changes and kind not in kinds:
            raise _Mistake(name, key, f'needs kind = "{kinds[0]}"')
    if variable := changes.pop("api_key_variable", None):
        changes["api_key"] = os.environ.get(variable, "").strip()
        if not changes["api_key"]:
            raise _Mistake(name, "api_key_variable", "names a variable that is not set")
    changes["vllm_args"] = {**base.vllm_args, **changes.get("vllm_args", {})}
    config = replace(base, **changes)
    if kind == "openai" and not config.url:
        raise _Mistake(name, "url", "is missing: give the server's base URL, ending in /v1")
    return config


def _check_fallbacks(engines: Mapping[str, EngineConfig]) -> None:
    for name, config in engines.items():
        if config.fallback and config.fallback not in engines:
            known = ", ".join(engines)
            raise _Mistake(name, "fallback", f"is {config.fallback!r}, but the engines are {known}")
    for name in engines:
        chain = [name]
        while following := engines[chain[-1]].fallback:
            if following in chain:
                circle = " -> ".join([*chain, following])
                raise _Mistake(chain[-1], "fallback", f"goes round in a circle: {circle}")
            chain.append(following)
