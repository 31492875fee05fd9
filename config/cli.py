"""The `balcao` command: Django's management commands, ours included."""

import gc
import os

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # By default the collector keeps walking Django's long-lived objects, to no gain.
    gc.set_threshold(50_000)
    execute_from_command_line()
