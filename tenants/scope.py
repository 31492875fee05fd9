"""Which clinic the running code may touch. Outside a scope, reading or writing a clinic's rows raises."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from django.utils import timezone
from django_scopes import ScopeError, get_scope, scope, scopes_disabled

from tenants.models import Clinic

Value = TypeVar("Value")


@contextmanager
def clinic_scope(clinic: Clinic) -> Iterator[None]:
    """Confine queries to `clinic`, and make its time zone the local one."""
    if clinic is None or clinic.pk is None:
        raise ScopeError("A scope needs a saved clinic: to django-scopes, None means every clinic.")
    with scope(clinic=clinic), timezone.override(clinic.zone):
        yield


def all_clinics() -> AbstractContextManager[None]:
    """Read across clinics: for sweeps, and for finding the clinic that a credential belongs to."""
    return scopes_disabled()


def active_clinic() -> Clinic | None:
    return get_scope().get("clinic")


current_clinic = Clinic.in_scope


def read_once(name: str, read: Callable[[], Value]) -> Value:
    """Cache `read()` for the current request or task. Code that changes the value must call `forget`."""
    kept = vars(current_clinic())
    if name not in kept:
        kept[name] = read()
    return kept[name]


def forget(name: str) -> None:
    vars(current_clinic()).pop(name, None)
