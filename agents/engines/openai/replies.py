"""Parse what an OpenAI-compatible server sends. Nothing here touches a socket."""

import json
from dataclasses import dataclass
from typing import Any

from agents.engines.control_tokens import encodable
from agents.engines.interface import EngineError, Usage

END_OF_STREAM = b"[DONE]"


@dataclass(frozen=True)
class Completion:
    """A whole answer, or one piece of a streamed one."""

    text: str
    finish_reason: str | None
    usage: Usage | None


@dataclass(frozen=True)
class ServedModel:
    context_tokens: int | None
    on_vllm: bool


class EventSplitter:
    """Server-sent events. Splits bytes, since a text may hold other line breaks, such as U+2028."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, received: bytes) -> list[bytes]:
        *lines, self._unfinished = (self._unfinished + received).split(b"\n")
        events = (line.removeprefix(b"data:").strip() for line in lines if line[:5] == b"data:")
        return [event for event in events if event]


def parse_completion(payload: bytes) -> Completion:
    try:
        body = json.loads(payload)
        choice = (body.get("choices") or [{}])[0]
        finish_reason = choice.get("finish_reason") or None
        if body.get("error") or body.get("object") == "error" or finish_reason in _FAILURES:
            raise EngineError("The model server gave up on the answer. Its log says why.")
        text = (choice.get("delta") or choice.get("message") or {}).get("content") or ""
        return Completion(encodable(text), finish_reason, _parse_usage(body.get("usage")))
    except (ValueError, AttributeError, LookupError, TypeError):
        raise EngineError("The model server sent something that is no chat completion.") from None


def parse_models(payload: bytes) -> dict[str, ServedModel]:
    try:
        return {
            str(model["id"]): ServedModel(
                _count(model.get("max_model_len")), model.get("owned_by") == "vllm"
            )
            for model in json.loads(payload)["data"] or []
        }
    except (ValueError, AttributeError, LookupError, TypeError):
        raise EngineError("The model server sent something that is no list of models.") from None


_FAILURES = ("abort", "error")


def _parse_usage(usage: Any) -> Usage | None:
    if not usage:
        return None
    return Usage(
        prompt_tokens=_count(usage.get("prompt_tokens")),
        cached_tokens=_count((usage.get("prompt_tokens_details") or {}).get("cached_tokens")),
        generated_tokens=_count(usage.get("completion_tokens")),
    )


def _count(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None
