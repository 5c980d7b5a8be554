"""The Qdrant index. It is derived from the database, and filled again at every start."""

from django.conf import settings
from django.utils.crypto import salted_hmac

from knowledge.index.edge import EdgeIndex
from knowledge.index.interface import Index


def open_index(embedder_name: str, dimensions: int) -> Index:
    if not settings.QDRANT_URL:
        return EdgeIndex(settings.DATA_DIR / "index", dimensions)

    from knowledge.index.server import ServerIndex  # Importing the client takes a second.

    # Neither two embedders nor two installations may meet in one Qdrant collection.
    suffix = salted_hmac("knowledge.index", f"{embedder_name}:{dimensions}").hexdigest()[:16]
    return ServerIndex.connect(
        settings.QDRANT_URL, settings.QDRANT_API_KEY, f"centralita-{suffix}", dimensions
    )
