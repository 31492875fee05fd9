from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from django.db import models
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _
from django_scopes import ScopedManager, ScopeError

from tenants.models.clinic import Clinic
from tenants.models.compiled import insert_rows, update_row

Row = TypeVar("Row", bound="ClinicOwned")
# Fields that work out their own value as they are saved, and the field that each follows.
DERIVED_FROM = {"folded_name": "name", "is_landline": "phone"}

if TYPE_CHECKING:
    _Scoped = models.Manager
else:
    _Scoped = type(ScopedManager(clinic="clinic"))


class ClinicManager(_Scoped[Row]):
    def bulk_create(self, objs: Iterable[Row], *args: Any, **kwargs: Any) -> list[Row]:
        rows = list(objs)
        for row in rows:
            row.bind_to_scope()
        return super().bulk_create(rows, *args, **kwargs)


class ClinicOwned(models.Model):
    """A row of one clinic. django-scopes guards the reads; `bind_to_scope` guards the writes that it leaves open."""

    clinic = models.ForeignKey(Clinic, on_delete=models.CASCADE, related_name="+", editable=False)

    objects: ClassVar[ClinicManager[Self]] = ClinicManager()
    # The base manager, which Django uses to save a row and to follow a foreign key.
    _unscoped = models.Manager()
    _unwritten: set[str] | None = None

    class Meta:
        abstract = True
        base_manager_name = "_unscoped"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.bind_to_scope(kwargs.get("update_fields"))
        super().save(*args, **kwargs)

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
            self.save(update_fields=self._with_derived(values))
        else:
            self._unwritten.update(values)

    def insert_compiled(self, *others: Self) -> None:
        """`save` for a new row on a message's path, with any others of its model: see `tenants.models.compiled`."""
        for row in (self, *others):
            row.bind_to_scope()
        insert_rows([self, *others])

    def update_compiled(self, **values: Any) -> None:
        """`update` on a message's path: see `tenants.models.compiled`."""
        with self.updating_once():
            self.update(**values)

    @contextmanager
    def updating_once(self) -> Iterator[None]:
        """Make one compiled statement, at the end, of the block's updates. The row must not be read again meanwhile."""
        outer, self._unwritten = self._unwritten, self._unwritten or set()
        try:
            yield
            self.write_updates()
        finally:
            self._unwritten = outer

    def write_updates(self) -> None:
        if self._unwritten:
            self.bind_to_scope(self._unwritten)
            update_row(self, self._with_derived(self._unwritten))
            self._unwritten.clear()

    def _with_derived(self, names: Collection[str]) -> list[str]:
        stamped = ["updated_at"] if hasattr(self, "updated_at") else []
        derived = [field for field, source in DERIVED_FROM.items() if source in names and hasattr(self, field)]
        return [*names, *stamped, *derived]


@cache
def _links_of(model: Any) -> list[Any]:
    links = (field for field in model._meta.concrete_fields if field.is_relation)
    return [field for field in links if issubclass(field.related_model, ClinicOwned)]


class Held(models.Model):
    """Work that a patient waits for. If its process dies, it is taken up before its lease ends: `work/holders.py`."""

    # The process that last claimed it.
    held_by = models.BigIntegerField(null=True, editable=False)

    class Meta:
        abstract = True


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
