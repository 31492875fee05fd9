"""Ending the hold that a restore puts on a clinic's notices."""

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.logs import note
from scheduling.models import Appointment, Notice, Reminder
from scheduling.notices import rules
from scheduling.notices.plan import wake_queue
from scheduling.payments.deposits import deposit_deadline
from tenants.attention import report_after_restore
from tenants.models import Clinic, User
from tenants.scope import current_clinic


@transaction.atomic
def release_notices(*, by: User) -> bool:
    """Return whether they were held. Each that waited then meets the usual rules, which skip what is out of date."""
    clinic = current_clinic()
    if not Clinic.objects.filter(pk=clinic.pk, notices_held_since__isnull=False).update(notices_held_since=None):
        return False
    clinic.notices_held_since = None
    waited = Reminder.objects.filter(due_at__lte=timezone.now(), kind__in=rules.MUST_BE_TOLD)
    for reminder in waited.select_related("appointment__patient"):
        appointment = reminder.appointment
        if not rules.still_holds(reminder, appointment):
            continue
        if reminder.kind == Notice.DEPOSIT:
            _give_full_time_to_pay(appointment)
        if timezone.now() >= rules.deadline_of(reminder, appointment):
            with translation.override(clinic.language):
                line = _("Held until it was too late to send: %(what)s") % {"what": reminder}
            report_after_restore(appointment, line)
    wake_queue()
    note("notices.released", clinic=clinic.pk, user=by.pk)
    return True


def _give_full_time_to_pay(appointment: Appointment) -> None:
    """The patient hears of the deposit only now."""
    appointment.due_at = deposit_deadline(appointment.starts_at)
    Appointment.objects.filter(pk=appointment.pk, status=Appointment.Status.AWAITING_DEPOSIT).update(
        due_at=appointment.due_at
    )
