"""What every engine checks before a request and after a constrained answer."""

import json
from collections.abc import Mapping
from typing import Any

from jsonschema import Draft202012Validator

from agents.engines.interface import BadAnswer, RequestRefused


def ensure_fits(*, prompt_tokens: int, max_tokens: int, context_tokens: int) -> None:
    if max_tokens < 1:
        raise RequestRefused("A request must allow an answer of at least one token.")
    if prompt_tokens + max_tokens > context_tokens:
        raise RequestRefused(
            f"A prompt of {prompt_tokens} tokens and an answer of up to {max_tokens} "
            f"do not fit the context of {context_tokens}."
        )


def parse_object(text: str, schema: Mapping[str, Any], *, truncated: bool) -> dict[str, Any]:
    """Causes are left off the errors, because they quote the answer."""
    try:
        value = json.loads(text, strict=False)
        # Python reads NaN and lone surrogates, which no database will then store.
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        problem = "reached max_tokens before its end" if truncated else "is not JSON"
        raise BadAnswer(f"The model's structured answer {problem}.") from None
    if not isinstance(value, dict) or not Draft202012Validator(schema).is_valid(value):
        raise BadAnswer("The model's structured answer does not follow the schema.")
    return value
