"""The operator's switches for every clinic at once."""

from django.db.models import Exists, QuerySet
from django.utils import timezone

from tenants.models import Install
from tenants.scope import active_clinic

IS_HALTED = Exists(QuerySet(Install).filter(sending_suspended=True))


def is_all_sending_suspended(*, urgent: bool = False) -> bool:
    """Whether the install, or the clinic in scope, is suspended. `urgent` messages ignore a clinic's suspension."""
    clinic = active_clinic()
    if clinic and clinic.suspended and not urgent:
        return True
    if clinic and clinic.is_halted is not None:
        return clinic.is_halted
    return Install.objects.filter(sending_suspended=True).exists()


def suspend_all_sending(suspended: bool) -> Install:
    """Suspend or resume sending. Resuming needs no wake-up: the sweep finds the messages that waited."""
    return Install.objects.update_or_create(pk=1, defaults={"sending_suspended": suspended})[0]


def note_heartbeat() -> None:
    Install.objects.update_or_create(pk=1, defaults={"heartbeat_at": timezone.now()})
