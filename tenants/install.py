"""The operator's switches for every clinic at once."""

from django.conf import settings
from django.db.models import Exists, QuerySet
from django.utils import timezone

from common.wakeups import wake
from tenants.models import Clinic, Install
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
    was_suspended = Install.objects.filter(sending_suspended=True).exists()
    install = Install.objects.update_or_create(pk=1, defaults={"sending_suspended": suspended})[0]
    if was_suspended and not suspended:
        for clinic_id in Clinic.objects.filter(suspended=False).values_list("pk", flat=True):
            note_resumed(clinic_id)
    return install


def note_resumed(clinic_id: int) -> None:
    """Have what patients wrote meanwhile answered. The queue needs no wake-up: its sweep finds what waited."""
    wake(settings.RESUME_TASK, clinic_id)


def note_heartbeat() -> None:
    Install.objects.update_or_create(pk=1, defaults={"heartbeat_at": timezone.now()})
