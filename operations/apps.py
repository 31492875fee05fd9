from django.apps import AppConfig

from operations.allocator import give_back_large_blocks


class OperationsConfig(AppConfig):
    name = "operations"

    def ready(self) -> None:
        give_back_large_blocks()
