import json
import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from cryptography.fernet import Fernet, MultiFernet
from django.conf import settings
from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.lookups import Contains
from django.db.models.sql.where import OR, WhereNode
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from common.phones import is_landline
from common.text import fold

APOSTROPHES = "'’`"
# The beginnings of a surname that an apostrophe may follow.
ELIDED = re.compile(r"(sant|d[ae]ll|[dlo])(\w{2,})")


def _cipher() -> MultiFernet:
    return _cipher_of(*settings.ENCRYPTION_KEYS)


@cache
def _cipher_of(*keys: str) -> MultiFernet:
    return MultiFernet([Fernet(key) for key in keys])


@lru_cache(8192)
def _decrypted(cipher: MultiFernet, value: str) -> str:
    """A message loads its number four times, each time with several secrets."""
    return cipher.decrypt(value).decode()


class _Encrypted(models.TextField):
    def value_to_string(self, obj: models.Model) -> str:
        """Serialise the encrypted value, so that a dump holds no secret in the clear."""
        return self.get_prep_value(self.value_from_object(obj))


def encrypted_fields(model: type[models.Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if isinstance(field, _Encrypted)]


class EncryptedField(_Encrypted):
    """Text that is encrypted at rest with the first of ENCRYPTION_KEYS. It cannot be searched."""

    def get_prep_value(self, value: Any) -> Any:
        return _cipher().encrypt(value.encode()).decode() if value else value

    def from_db_value(self, value: str | None, *_: object) -> str | None:
        return _decrypted(_cipher(), value) if value else value


class EncryptedJSONField(_Encrypted):
    """A small JSON object, encrypted at rest like an EncryptedField."""

    def get_prep_value(self, value: Any) -> Any:
        return _cipher().encrypt(json.dumps(value).encode()).decode()

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return value and json.loads(_decrypted(_cipher(), value))


class FoldedNameField(models.TextField):
    """The row's `name` without case or accents, to search by. A queryset's `update` does not keep it in step."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.verbose_name = gettext_lazy("name for searching")  # the audit trail lists it among changed fields

    def pre_save(self, row: Any, add: bool) -> str:
        setattr(row, self.attname, fold(row.name))
        return getattr(row, self.attname)


class LandlineField(models.BooleanField):
    """Whether the row's `phone` is a landline, so that a query can tell."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.verbose_name = gettext_lazy("landline")

    def pre_save(self, row: Any, add: bool) -> bool:
        setattr(row, self.attname, is_landline(row.phone))
        return getattr(row, self.attname)


class FoldedContains(Contains):
    """An `icontains` that ignores accents and apostrophes, for the admin's search. Neither database does that."""

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        # Each spelling is its own LIKE, since a REPLACE on the column would leave PostgreSQL's index unused.
        likes: list[Any] = [Contains(self.lhs, each) for each in _spellings(self.rhs)]
        return compiler.compile(WhereNode(likes, OR))


def _spellings(typed: str) -> list[str]:
    """ "davila" may be stored as "d'avila", and the other way round."""
    folded = fold(typed)
    parts = re.split(f"[{APOSTROPHES}]", folded)
    if len(parts) == 1 and (elided := ELIDED.fullmatch(folded)):
        parts = list(elided.groups())
    return [each for each in dict.fromkeys(mark.join(parts) for mark in ["", *APOSTROPHES]) if each] or [folded]


FoldedNameField.register_lookup(FoldedContains, "icontains")


def within(lowest: Any, highest: Any) -> list[BaseValidator]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]


def money_field(label: StrOrPromise, **options: Any) -> "models.DecimalField[Any, Decimal | None]":
    return models.DecimalField(
        label, max_digits=9, decimal_places=2, null=True, blank=True, validators=[MinValueValidator(0)], **options
    )


def index_where_set(field: str, name: str) -> models.Index:
    """A partial index for a column that is nearly always null. SQLite would ignore a full index, and read the table."""
    return models.Index(fields=[field], condition=models.Q(**{f"{field}__isnull": False}), name=name)
