"""Secrets that are stored in the database and have to be read back.

The key comes from the secret key in the data folder, so a copy of the database gives none away.
"""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


class CannotDecrypt(Exception):
    """The secret key is not the one that the value was stored with."""


def encrypt(secret: str) -> str:
    """An empty secret stays empty, so that "is one stored?" needs no key."""
    return _cipher().encrypt(secret.encode()).decode() if secret else ""


def decrypt(stored: str) -> str:
    try:
        return _cipher().decrypt(stored.encode()).decode() if stored else ""
    except InvalidToken:
        raise CannotDecrypt from None


def _cipher() -> Fernet:
    # Changing either label would make every stored secret unreadable.
    key = salted_hmac("centralita.encryption", "fernet", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))
