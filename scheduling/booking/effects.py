"""What follows every change to a visit, in the change's own transaction."""

from scheduling.booking.payloads import announce
from scheduling.calendars.mirror import note_change
from scheduling.models import Appointment, Source
from tenants.attention import open_items, resolve
from tenants.models import AttentionKind

# Needs-attention items that any change to the appointment resolves, as it shows that someone dealt with them.
ABOUT_AN_APPOINTMENT = [
    AttentionKind.CALL_PATIENT,
    AttentionKind.NEEDS_NEW_TIME,
    AttentionKind.CHECK_DEPOSIT,
    AttentionKind.RUNNING_LATE,
]
# The changes that give up a time, and so end a clash with Google. A confirmation does not.
FREES_ITS_TIME = ("rescheduled", "cancelled", "displaced")


def record_change(change: str, appointment: Appointment, by: Source, **facts: object) -> None:
    is_still_displaced = appointment.status == Appointment.Status.DISPLACED and change != "displaced"
    if change != "created" and not is_still_displaced:
        is_owed = appointment.status == Appointment.Status.AWAITING_DEPOSIT
        clash = [AttentionKind.GOOGLE_CLASH] if change in FREES_ITS_TIME else []
        items = open_items(appointment).filter(kind__in=[*ABOUT_AN_APPOINTMENT, *clash])
        resolve(items.exclude(kind=AttentionKind.CHECK_DEPOSIT) if is_owed else items)
    note_change(appointment)
    announce(change, appointment, by, **facts)
