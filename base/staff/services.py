from django.db import transaction
from django.utils.crypto import get_random_string

from base.staff.models import User

FIRST_USERNAME = "admin"
# Without the characters that are confused when copied by hand.
_PASSWORD_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def reset_password(user: User) -> str:
    """Also ends the user's sessions, which Django ties to the password."""
    password = "-".join(get_random_string(5, _PASSWORD_ALPHABET) for _ in range(4))
    user.set_password(password)
    user.save(update_fields=["password"])
    return password


@transaction.atomic
def create_first_user() -> str | None:
    """Returns the generated password, or None if there are users already."""
    if User.objects.exists():
        return None
    return reset_password(User.objects.create_superuser(FIRST_USERNAME))
