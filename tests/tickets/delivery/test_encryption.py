import pytest

from base.encryption import CannotDecrypt, decrypt, encrypt


def test_a_secret_is_read_back_only_with_the_same_key(settings):
    stored = encrypt("contraseña")
    assert decrypt(stored) == "contraseña"
    assert stored != encrypt("contraseña")
    settings.SECRET_KEY = "another"
    with pytest.raises(CannotDecrypt):
        decrypt(stored)


def test_no_secret_is_stored_as_nothing():
    assert encrypt("") == decrypt("") == ""
