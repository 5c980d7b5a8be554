"""The secret in an agent's socket path, which is Retell's only credential."""

import re
import secrets

# The prefix lets the logs hide a secret wherever it turns up, in a mistyped address too.
_SECRET = re.compile(r"cts_[0-9a-f]{8,}")


def new_secret() -> str:
    return f"cts_{secrets.token_hex(20)}"


def same_secret(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), expected.encode())


def hide_secrets(text: str) -> str:
    return _SECRET.sub("[secret]", text)
