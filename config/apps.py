from django.apps import AppConfig


class BalcaoConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from config import celery  # noqa: F401  (makes ours the app that wake-ups are sent through)
