"""Read and check the environment variables that the settings are made from."""

import json
import math
import os
import re
import secrets
from collections.abc import Mapping, Sequence
from datetime import time
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

Option = TypeVar("Option", bound=str)

_OURS = ("CENTRALITA_", "RETELL_", "QDRANT_", "OTEL_", "DATABASE_URL", "REDIS_URL")


def without_settings(variables: Mapping[str, str]) -> dict[str, str]:
    """For a scratch installation, which must not reach the real one's data or services."""
    return {name: value for name, value in variables.items() if not name.startswith(_OURS)}


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def choice(name: str, options: Sequence[Option]) -> Option:
    """The first option is the default."""
    value = text(name, options[0])
    if value not in options:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(options)}, not {value!r}.")
    return options[options.index(value)]


def seconds(name: str) -> float | None:
    if not (raw := text(name)):
        return None
    try:
        value = float(raw.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise ImproperlyConfigured(f"{name} must be a number of seconds above 0, not {raw!r}.")
    return value


def integer(name: str, default: int, *, minimum: int) -> int:
    raw = text(name, str(default))
    if not raw.isdecimal() or int(raw) < minimum:
        raise ImproperlyConfigured(f"{name} must be a whole number from {minimum}, not {raw!r}.")
    return int(raw)


def networks(name: str, default: str = "") -> list[IPv4Network | IPv6Network]:
    raw = text(name, default)
    try:
        if (found := [ip_network(each) for each in raw.replace(",", " ").split()]) or not raw:
            return found
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"{name} must be addresses or networks, such as 192.0.2.7, 10.0.0.0/8, not {raw!r}."
    )


def token(name: str) -> str:
    value = text(name)
    if not re.fullmatch(r"[!-~]*", value):
        raise ImproperlyConfigured(f"{name} must be ASCII, with no spaces.")
    return value


def otel_export() -> bool:
    """Whether OpenTelemetry's standard variables ask for traces over OTLP."""
    if text("OTEL_SDK_DISABLED").lower() == "true":
        return False
    if exporters := text("OTEL_TRACES_EXPORTER"):
        return "otlp" in map(str.strip, exporters.lower().split(","))
    return bool(text("OTEL_EXPORTER_OTLP_ENDPOINT") or text("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"))


def json_object(name: str) -> dict[str, Any]:
    try:
        value = json.loads(text(name, "{}"))
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise ImproperlyConfigured(f'{name} must be a JSON object, such as {{"key": "value"}}.')
    return value


def time_zone(name: str, default: str) -> str:
    value = text(name, default)
    try:
        return ZoneInfo(value).key
    except (KeyError, OSError, ValueError):
        raise ImproperlyConfigured(
            f"{name} must be a time zone such as Atlantic/Canary, not {value!r}."
        ) from None


def time_of_day(name: str, default: str) -> time:
    value = text(name, default)
    if not (found := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])", value)):
        raise ImproperlyConfigured(f"{name} must be a time such as 03:00, not {value!r}.")
    return time(int(found[1]), int(found[2]))


def secret_url(name: str) -> str:
    value = token(name)
    try:
        parts = urlsplit(value)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if value and not valid:
        raise ImproperlyConfigured(f"{name} must be a whole address that starts with https://.")
    return value


def https_origin(name: str) -> str:
    if not (value := text(name).rstrip("/")):
        return ""
    try:
        parts = urlsplit(value)
        valid = bool(parts.hostname) and value == f"https://{parts.netloc}" and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise ImproperlyConfigured(
            f"{name} must be an https:// address with no path, such as "
            f"https://centralita.example.org, not {value!r}."
        )
    return value.lower()


def database(name: str, sqlite_file: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": sqlite_file}
    if url := text(name):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:  # The library's message may quote the password.
            config = {"ENGINE": ""}
        if not config["ENGINE"].endswith(("postgresql", "sqlite3")):
            raise ImproperlyConfigured(
                f"{name} must look like postgresql://user:password@host/database."
            )
    if config["ENGINE"].endswith("sqlite3"):
        config["OPTIONS"] = {
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON"
            ),
            # A reader that later writes would fail at once instead of waiting its turn.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        }
    else:  # Otherwise a host that has gone silent is waited for over two minutes.
        config["OPTIONS"] = {"connect_timeout": 10} | config.get("OPTIONS", {})
    return config


def private_folder(name: str, default: Path) -> Path:
    folder = Path(text(name) or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"{name}: cannot use {folder}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK):
        raise ImproperlyConfigured(f"{name}: this user cannot write to {folder}.")
    return folder


def generated_secret(file: Path) -> str:
    """The secret kept in `file`, which the first process to ask creates."""
    with FileLock(file.with_suffix(".lock")):
        file.touch(mode=0o600)
        if not file.read_text().strip():
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text().strip()
