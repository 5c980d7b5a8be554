from django.apps import AppConfig


class CentralitaConfig(AppConfig):
    name = "centralita"

    def ready(self) -> None:
        import centralita.celery  # noqa: F401
