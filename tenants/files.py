"""Deleting the files of deleted rows. Django leaves them behind when a message or a clinic cascades."""

from functools import partial
from typing import Any

from django.db import models, transaction


def remove_files(instance: models.Model, **signal: Any) -> None:
    """A `post_delete` receiver that deletes the row's files once the transaction commits."""
    fields = (field for field in instance._meta.concrete_fields if isinstance(field, models.FileField))
    for file in filter(None, (getattr(instance, field.name) for field in fields)):
        transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
