from django.contrib.auth.models import AbstractUser
from django.http import HttpRequest


class User(AbstractUser):
    """Our own model from the start, since Django cannot swap it in a live database."""


def signed_in_user(request: HttpRequest) -> User:
    """The middleware lets no anonymous request reach a view."""
    assert isinstance(request.user, User)
    return request.user
