from django.db import models
from django.utils.translation import gettext_lazy as _

from knowledge.problems import Problem

DEFAULT_COLLECTION = "general"
MAX_COLLECTION_NAME_CHARS = 100
MAX_DOCUMENT_NAME_CHARS = 255


class Collection(models.Model):
    name = models.CharField(max_length=MAX_COLLECTION_NAME_CHARS, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Document(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued", _("Queued")
        PROCESSING = "processing", _("Processing")
        READY = "ready", _("Ready")
        FAILED = "failed", _("Failed")

    collection = models.ForeignKey(Collection, models.PROTECT, related_name="documents")
    name = models.CharField(max_length=MAX_DOCUMENT_NAME_CHARS)
    file = models.FileField(upload_to="documents")
    size_bytes = models.PositiveBigIntegerField()
    checksum = models.CharField(max_length=64)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    error_code = models.CharField(max_length=30, blank=True)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    # Set together with the passages. A search reloads the documents whose value has changed.
    published_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at", "-pk"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "checksum"], name="one_copy_of_a_file")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def error_message(self) -> str:
        return Problem(self.error_code).message if self.error_code else ""


class Passage(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    position = models.PositiveIntegerField()
    text = models.TextField()
    vector = models.BinaryField()  # Little-endian float32, of unit length.
    embedder = models.CharField(max_length=500, db_index=True)

    class Meta:
        ordering = ["document_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["document", "position"], name="one_passage_per_place")
        ]

    def __str__(self) -> str:
        return f"{self.document_id}:{self.position}"
