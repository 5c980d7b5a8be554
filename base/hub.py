"""Find a model on disk or download it from the Hugging Face hub."""

import logging
from dataclasses import dataclass
from pathlib import Path

logger = logging.getLogger(__name__)

_SUPPORT_FILES = ["*.json", "*.jinja", "*.model", "*.txt", "*.tiktoken"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "original/*", "runs/*", "consolidated*"]


class ModelUnavailable(Exception):
    """The message says which model, why, and what to do."""


@dataclass(frozen=True)
class LocalModel:
    name: str
    path: Path
    instead_of: str | None = None  # The default that the hub refused.


def choose_model(*, named: str, default: str, fallback: str) -> LocalModel:
    """The model that the user named; else the default; else, with a warning, the fallback."""
    if named:
        return fetch_model(named)
    try:
        return fetch_model(default)
    except ModelUnavailable as error:
        logger.warning("%s Falling back to the smaller %s.", error, fallback)
    return LocalModel(fallback, fetch_model(fallback).path, instead_of=default)


def fetch_model(name: str, *, weights: bool = True) -> LocalModel:
    """`name` is a folder or a hub name. Without `weights`, fetch only the tokenizer's files."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return LocalModel(name, folder)
    if name.startswith((".", "/", "~")):
        raise ModelUnavailable(f"There is no model folder at {name}.")

    from huggingface_hub import snapshot_download

    try:
        path = Path(
            snapshot_download(
                name,
                allow_patterns=[*_SUPPORT_FILES, *(["*.safetensors"] if weights else [])],
                ignore_patterns=_OTHER_RUNTIMES,
            )
        )
    except Exception as error:  # The hub's errors share no base: HTTP, disk and name errors.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelUnavailable(
            f"Could not get the model {name} from the hub ({reason}). "
            "Check the name and the connection, or name a local folder."
        ) from error
    if weights and not any(path.rglob("*.safetensors")):
        raise ModelUnavailable(
            f"The model {name} has no safetensors weights that could be fetched."
        )
    return LocalModel(name, path)
