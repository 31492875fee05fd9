"""The operator's switches for every clinic at once."""

from django.utils import timezone

from tenants.models import Install
from tenants.scope import active_clinic


def is_all_sending_suspended(*, urgent: bool = False) -> bool:
    """For the whole install, or for the clinic in scope. A clinic's suspension does not hold what is `urgent`."""
    clinic = None if urgent else active_clinic()
    return bool(clinic and clinic.suspended) or Install.objects.filter(sending_suspended=True).exists()


def suspend_all_sending(suspended: bool) -> Install:
    """Once it is lifted, the sweep finds the messages that waited."""
    return Install.objects.update_or_create(pk=1, defaults={"sending_suspended": suspended})[0]


def note_heartbeat() -> None:
    Install.objects.update_or_create(pk=1, defaults={"heartbeat_at": timezone.now()})
