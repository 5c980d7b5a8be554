from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """Our own model from the start, since Django cannot swap it in a live database."""
