"""Our events that someone moved or deleted in Google. The visit changes only when staff accept that."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.errors import Conflict
from common.round_trips import with_round_trips
from scheduling.booking.appointments import move_appointment
from scheduling.booking.statuses import cancel_appointment
from scheduling.calendars.mirror import request_check
from scheduling.models import Appointment, MirroredEvent, Notice, Source
from scheduling.wording import spoken_time
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.models import AttentionKind, User
from tenants.scope import current_clinic

Change = MirroredEvent.Change
KINDS = {Change.MOVED: AttentionKind.GOOGLE_MOVED, Change.DELETED: AttentionKind.GOOGLE_DELETED}


@transaction.atomic
def record(event: MirroredEvent, appointment: Appointment, *, starts_in_google: datetime | None) -> None:
    """Open, update or close the event's needs-attention item. Changes to a past appointment's event are ignored."""
    change = None
    if appointment.is_active and appointment.ends_at > timezone.now() and starts_in_google != appointment.starts_at:
        change = Change.MOVED if starts_in_google else Change.DELETED
    moved_to = starts_in_google if change else None
    if (event.change or None, event.moved_to) == (change, moved_to):
        return
    event.update(change=change or "", moved_to=moved_to)
    if change is None:
        resolve(open_items(event))
        return
    resolve(open_items(event).exclude(kind=KINDS[change]))
    with translation.override(current_clinic().language):
        ask_for_attention(KINDS[change], event, describe(event))


def describe(event: MirroredEvent) -> str:
    if event.moved_to:
        return _("Accepting moves the visit to %(time)s.") % {"time": spoken_time(event.moved_to)}
    return _("Accepting cancels the visit and tells the patient.")


@with_round_trips
@transaction.atomic
def accept(event: MirroredEvent, *, by: User) -> None:
    """Make the visit follow Google, under the same rules as any change by staff."""
    appointment = _appointment_in_question(event)
    if event.moved_to:
        move_appointment(appointment, starts_at=event.moved_to, by=Source.STAFF)
    else:
        cancel_appointment(appointment, by=Source.STAFF, by_clinic=True, notice=Notice.CANCELLED)
    _settle(event, by)


@transaction.atomic
def undo(event: MirroredEvent, *, by: User) -> None:
    """Make Google follow the visit again."""
    _appointment_in_question(event)
    _settle(event, by)


def _appointment_in_question(event: MirroredEvent) -> Appointment:
    appointment = event.appointment
    if not (event.change and appointment and appointment.starts_at == event.starts_at):
        raise Conflict(_("This was already settled, or the visit has changed since."))
    return appointment


def _settle(event: MirroredEvent, by: User) -> None:
    event.update(change="", moved_to=None, starts_at=None, ends_at=None)
    request_check(MirroredEvent.objects.filter(pk=event.pk))
    resolve(open_items(event), by=by)
