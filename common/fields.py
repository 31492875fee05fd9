from typing import Any

from cryptography.fernet import Fernet, MultiFernet
from django.conf import settings
from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator
from django.db import models


def _cipher() -> MultiFernet:
    return MultiFernet([Fernet(key) for key in settings.ENCRYPTION_KEYS])


class EncryptedField(models.TextField):
    """Text that is encrypted at rest with the first of ENCRYPTION_KEYS. It cannot be searched."""

    def get_prep_value(self, value: Any) -> Any:
        return _cipher().encrypt(value.encode()).decode() if value else value

    def from_db_value(self, value: str | None, *_: object) -> str | None:
        return _cipher().decrypt(value).decode() if value else value


def within(lowest: Any, highest: Any) -> list[BaseValidator]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]
