from django.apps import AppConfig

from config.allocator import give_back_large_blocks


class BalcaoConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from config import celery  # noqa: F401  (makes ours the app that wake-ups are sent through)

        give_back_large_blocks()
