"""Rows go by cascade, with their message or their clinic, and Django would leave their files behind."""

from functools import partial
from typing import Any

from django.db import models, transaction


def remove_files(instance: models.Model, **signal: Any) -> None:
    """Connect it to a model's `post_delete`."""
    fields = (field for field in instance._meta.concrete_fields if isinstance(field, models.FileField))
    for file in filter(None, (getattr(instance, field.name) for field in fields)):
        transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
