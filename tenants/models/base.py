from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from django.db import models
from django.db.models.base import ModelState
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _
from django_scopes import ScopedManager, ScopeError

from common.queries import RecipeManager, insert
from tenants.models.clinic import Clinic

Row = TypeVar("Row", bound="ClinicOwned")

if TYPE_CHECKING:
    _Scoped = models.Manager
else:
    _Scoped = type(ScopedManager(RecipeManager, clinic="clinic"))


class ClinicManager(_Scoped[Row]):
    def bulk_create(self, objs: Iterable[Row], *args: Any, **kwargs: Any) -> list[Row]:
        rows = list(objs)
        for row in rows:
            row.bind_to_scope()
        return super().bulk_create(rows, *args, **kwargs)

    def insert(self, rows: Sequence[Row]) -> None:
        """Insert a few rows that are not read again, without the transaction that `bulk_create` opens."""
        for row in rows:
            row.bind_to_scope()
        if rows:
            insert(rows, [field for field in self.model._meta.concrete_fields if not field.primary_key])


class ClinicOwned(models.Model):
    """A row of one clinic. django-scopes guards the reads; `bind_to_scope` guards the writes that it leaves open."""

    clinic = models.ForeignKey(Clinic, on_delete=models.CASCADE, related_name="+", editable=False)

    objects: ClassVar[ClinicManager[Self]] = ClinicManager()
    # The base manager, which Django uses to save a row and to follow a foreign key.
    _unscoped = RecipeManager()
    _unwritten: set[str] | None = None

    class Meta:
        abstract = True
        base_manager_name = "_unscoped"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.bind_to_scope(kwargs.get("update_fields"))
        super().save(*args, **kwargs)

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any], **_: Any) -> Self:
        """In a third of Django's time, by leaving out `__init__` and its signals, which none of our models uses."""
        row = cls.__new__(cls)
        row.__dict__.update(zip(field_names, values, strict=True), _state=ModelState())
        row._state.adding, row._state.db = False, db
        return row

    def bind_to_scope(self, written: Iterable[str] | None = None) -> None:
        """Give a new row to the clinic in scope, and refuse one that belongs to or points at another."""
        clinic = Clinic.in_scope()
        if self.clinic_id not in (None, clinic.pk):
            raise ScopeError(f"This {self._meta.model_name} belongs to another clinic.")
        self.clinic = clinic
        for field in _links_of(type(self)):
            if written is None or field.name in written or field.attname in written:
                target = getattr(self, field.name)
                if target is not None and target.clinic_id != clinic.pk:
                    raise ScopeError(f"{self._meta.model_name}.{field.name} points at another clinic's row.")

    def update(self, **values: Any) -> None:
        """Set these fields and save only them, so that concurrent writes to other fields survive."""
        for name, value in values.items():
            setattr(self, name, value)
        if self._unwritten is None:
            self._write(values)
        else:
            self._unwritten.update(values)

    @contextmanager
    def updating_once(self) -> Iterator[None]:
        """Make one statement, at the end, of the block's updates. The row must be locked and not read again."""
        self._unwritten = set()
        try:
            yield
            self.write_updates()
        finally:
            self._unwritten = None

    def write_updates(self) -> None:
        if self._unwritten:
            self._write(self._unwritten)
            self._unwritten.clear()

    def _write(self, names: Collection[str]) -> None:
        stamped = ["updated_at"] if hasattr(self, "updated_at") else []
        folded = ["folded_name"] if "name" in names and hasattr(self, "folded_name") else []
        self.save(update_fields=[*names, *stamped, *folded])


@cache
def _links_of(model: Any) -> list[Any]:
    links = (field for field in model._meta.concrete_fields if field.is_relation)
    return [field for field in links if issubclass(field.related_model, ClinicOwned)]


class WeeklyPeriod(ClinicOwned):
    """A stretch of local time that repeats every week. A break is the gap between two of them."""

    weekday = models.PositiveSmallIntegerField(_("weekday"), choices=WEEKDAYS)
    start = models.TimeField(_("from"))
    end = models.TimeField(_("until"))

    class Meta:
        abstract = True
        ordering = ["weekday", "start"]

    def __str__(self) -> str:
        return f"{self.get_weekday_display()} {self.start:%H:%M}–{self.end:%H:%M}"
