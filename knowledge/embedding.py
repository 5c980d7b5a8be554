"""Turn text into vectors on the CPU, with the embedder that made the stored ones."""

import logging
import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import Count
from numpy.typing import ArrayLike, NDArray

from base.hub import LocalModel, ModelUnavailable, choose_model
from base.precision import fastest_cpu_dtype
from knowledge.models import Passage

logger = logging.getLogger(__name__)

Vector = NDArray[np.float32]

_STORED_TYPE = "<f4"
_BATCH = 8
_REEMBED_BATCH = 128
# No two are on one subject, so their similarity is what this embedder calls "unrelated".
_UNRELATED = (
    "¿A qué hora sale el último tren?",
    "El guiso se deja reposar veinte minutos antes de servirlo.",
    "¿Quién ganó la final de baloncesto?",
    "Las ballenas migran cada invierno hacia aguas más cálidas.",
    "¿Cómo se cambia una rueda pinchada?",
    "El contrato de alquiler se renueva cada tres años.",
)

_loading = threading.Lock()
_loaded: dict[str, "Embedder"] = {}


class Embedder:
    """Safe to share between threads. Every vector has unit length."""

    def __init__(self, name: str, folder: Path) -> None:
        from sentence_transformers import SentenceTransformer

        self.name = name
        # The tokenizer changes its own settings on each use.
        self._lock = threading.Lock()
        try:
            self._model = SentenceTransformer(
                str(folder), device="cpu", model_kwargs={"dtype": fastest_cpu_dtype()}
            )
        except Exception as error:  # Loaders raise whatever their file formats raise.
            raise ModelUnavailable(
                f"Could not load {name} as an embedding model ({error}). "
                "Name a sentence-transformers model in CENTRALITA_EMBEDDING_MODEL."
            ) from error
        self.dimensions = len(self.embed_query("hola"))

    def embed_query(self, text: str) -> Vector:
        return self.embed_queries([text])[0]

    def embed_queries(self, texts: Sequence[str]) -> list[Vector]:
        with self._lock:
            return _unit_length(self._model.encode_query(list(texts), show_progress_bar=False))

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        vectors: dict[int, Vector] = {}
        # Texts of like length waste less on padding, and a query can get in between batches.
        by_length = iter(sorted(range(len(texts)), key=lambda index: len(texts[index])))
        while batch := list(islice(by_length, _BATCH)):
            with self._lock:
                encoded = self._model.encode_document(
                    [texts[index] for index in batch],
                    show_progress_bar=False,
                )
            vectors.update(zip(batch, _unit_length(encoded), strict=True))
        return [vectors[index] for index in range(len(texts))]

    def reads_whole(self, passage: str) -> bool:
        prompt = max(self._model.prompts.values(), key=lambda text: len(text or ""), default="")
        with self._lock:
            tokens = self._model.tokenizer((prompt or "") + passage, verbose=False)["input_ids"]
        return self._model.max_seq_length is None or len(tokens) <= self._model.max_seq_length

    @cached_property
    def unrelated_similarity(self) -> float:
        """Some embedders give unrelated texts a cosine near 0, and others one near 0.7."""
        questions = np.stack([self.embed_query(text) for text in _UNRELATED[0::2]])
        statements = np.stack(self.embed_passages(_UNRELATED[1::2]))
        return float((questions @ statements.T).mean())


def current_embedder() -> Embedder:
    """The named embedder; else that of the stored vectors; else the default or its fallback."""
    name = settings.EMBEDDING_MODEL or _stored_embedder_name()
    with _loading:
        if name in _loaded:
            return _loaded[name]
        model = _find_model(name)
        lasting_name = _lasting_name(model)
        if lasting_name not in _loaded:
            _loaded[lasting_name] = Embedder(lasting_name, model.path)
        return _loaded[lasting_name]


def refused_default(embedder: Embedder) -> str | None:
    """The default embedder, if its fallback is in use without the user having named it."""
    default: str = settings.DEFAULT_EMBEDDING_MODEL
    if settings.EMBEDDING_MODEL or embedder.name == default:
        return None
    fallback = settings.FALLBACK_EMBEDDING_MODEL
    return default if embedder.name in (fallback, _absolute(fallback)) else None


def reembed_stored_passages(embedder: Embedder) -> None:
    """Replace the vectors that another embedder made. A run that is cut short resumes later."""
    stale = Passage.objects.exclude(embedder=embedder.name)
    if count := stale.count():
        logger.warning("Embedding %d stored passages again with %s.", count, embedder.name)
    while batch := list(stale.values_list("pk", "text")[:_REEMBED_BATCH]):
        vectors = embedder.embed_passages([text for _, text in batch])
        with transaction.atomic():
            for (pk, _), vector in zip(batch, vectors, strict=True):
                stale.filter(pk=pk).update(vector=pack(vector), embedder=embedder.name)


def use_one_thread() -> None:
    """On a busy machine, threads that wait for each other are slower than one alone."""
    import torch

    torch.set_num_threads(1)


def pack(vector: Vector) -> bytes:
    return vector.astype(_STORED_TYPE).tobytes()


def unpack(stored: bytes | memoryview) -> Vector:
    return np.frombuffer(stored, dtype=_STORED_TYPE)


def _unit_length(rows: ArrayLike) -> list[Vector]:
    """In full precision, whichever the model ran in."""
    vectors = np.asarray(rows, dtype=np.float32)
    return list(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))


def _find_model(name: str) -> LocalModel:
    try:
        return choose_model(
            named=name,
            default=settings.DEFAULT_EMBEDDING_MODEL,
            fallback=settings.FALLBACK_EMBEDDING_MODEL,
        )
    except ModelUnavailable as error:
        if settings.EMBEDDING_MODEL or not name:
            raise
        raise ModelUnavailable(
            f"{error} The stored passages were embedded with it. To embed them again with "
            "another model, name that one in CENTRALITA_EMBEDDING_MODEL."
        ) from error


def _stored_embedder_name() -> str:
    by_use = Passage.objects.values("embedder").annotate(uses=Count("pk")).order_by("-uses")
    return next((row["embedder"] for row in by_use[:1]), "")


def _lasting_name(model: LocalModel) -> str:
    """A folder's name has to mean the same to a process that starts somewhere else."""
    return _absolute(model.name) if Path(model.name).expanduser().is_dir() else model.name


def _absolute(folder: str) -> str:
    return str(Path(folder).expanduser().resolve())
