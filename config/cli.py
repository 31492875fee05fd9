"""The `balcao` command: Django's management commands, ours included."""

import gc
import os
import sys

from django.core.management import execute_from_command_line

from operations.version import VERSION


def main() -> None:
    if sys.argv[1:2] == ["version"] or "--version" in sys.argv:  # Django would print its own
        print(f"balcao {VERSION}")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # By default the collector keeps walking Django's long-lived objects, to no gain.
    gc.set_threshold(50_000)
    execute_from_command_line()
