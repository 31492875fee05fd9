"""What becomes of a visit once it is booked. A repeat of any change does nothing."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Conflict
from common.round_trips import with_round_trips
from scheduling.availability.rules import is_late_change
from scheduling.backends import agenda_for
from scheduling.booking.effects import ABOUT_AN_APPOINTMENT, record_change
from scheduling.booking.queries import lock_appointment
from scheduling.models import Appointment, Notice, Policy, Source, TimeOff
from scheduling.models.appointment import ACTIVE, CHANGEABLE, EXPECTED
from scheduling.notices.plan import drop_notices, plan_notice, plan_notices, replan_reminders
from scheduling.notices.ratings import plan_rating
from scheduling.payments.deposits import deposit_deadline
from scheduling.waitlist.freed import note_cancelled, note_freed_time
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.clinics.hours import after_working_time
from tenants.models import AttentionKind
from tenants.scope import current_clinic

Status = Appointment.Status
# Arrived, completed and no-show may replace each other, to undo a wrong click.
MAY_FOLLOW = {
    Status.BOOKED: [Status.AWAITING_DEPOSIT],
    Status.CONFIRMED: [Status.BOOKED],
    Status.ARRIVED: [*ACTIVE, Status.NO_SHOW],
    Status.COMPLETED: [*ACTIVE, Status.NO_SHOW],
    Status.NO_SHOW: [*ACTIVE, Status.COMPLETED],
    Status.DISPLACED: ACTIVE,
    Status.CANCELLED: CHANGEABLE,
}
ON_THE_DAY = [Status.ARRIVED, Status.COMPLETED, Status.NO_SHOW]
MARKS = [Status.CONFIRMED, *ON_THE_DAY]
STAMPED = {Status.CONFIRMED: "confirmed_at", Status.ARRIVED: "arrived_at"}
# Time to undo a wrong click before the patient hears of it.
REBOOKING_AFTER = timedelta(hours=1)
CALL_AFTER = timedelta(hours=1)
MONTH = timedelta(days=30.4)


def may_become(appointment: Appointment, status: Appointment.Status) -> bool:
    return appointment.status in MAY_FOLLOW[status] and not _is_too_early(appointment, status)


def _is_too_early(appointment: Appointment, status: Appointment.Status) -> bool:
    return status in ON_THE_DAY and timezone.localdate(appointment.starts_at) > timezone.localdate()


def check_status_may_follow(old: Appointment.Status, new: Appointment.Status) -> None:
    if old not in MAY_FOLLOW[new]:
        raise Conflict(_("The status cannot go from “%(old)s” to “%(new)s”.") % {"old": old.label, "new": new.label})


def _is_a_change(appointment: Appointment, status: Appointment.Status) -> bool:
    """Lock the visit, and refuse a status that it cannot take."""
    lock_appointment(appointment)
    if appointment.status == status:
        return False
    check_status_may_follow(Status(appointment.status), status)
    if _is_too_early(appointment, status):
        raise Conflict(_("The day of this visit has not come yet."))
    return True


def _change(
    appointment: Appointment, status: Appointment.Status, by: Source, *, event: str = "", **values: Any
) -> None:
    appointment.update(**{"status": status, "due_at": None, **values})
    if status != Status.CONFIRMED:
        drop_notices(appointment)
    record_change(event or status, appointment, by)


@transaction.atomic
def set_status(appointment: Appointment, status: Appointment.Status, *, by: Source, corrects: bool = True) -> None:
    """Mark it confirmed, arrived, completed or a no-show. Unless it `corrects`, it contradicts no earlier mark."""
    if not _is_a_change(appointment, status):
        return
    is_next_step = (appointment.status, status) == (Status.ARRIVED, Status.COMPLETED)
    if appointment.status in ON_THE_DAY and not (corrects or is_next_step):
        text = _(
            "This visit is already marked “%(status)s”, so nothing was changed. If that is wrong, correct it here."
        )
        raise Conflict(text % {"status": appointment.get_status_display()})
    stamps: dict[str, Any] = {STAMPED[status]: timezone.now()} if status in STAMPED else {}
    _change(appointment, status, by, **stamps)
    plan_rating(appointment)
    if status == Status.CONFIRMED:
        agenda_for(appointment).confirm(appointment)
    if status == Status.NO_SHOW and Policy.current().rebooks_no_shows:
        plan_notice(appointment, Notice.REBOOKING, at=max(timezone.now(), appointment.starts_at) + REBOOKING_AFTER)
    if status == Status.COMPLETED and appointment.service.recall_months:
        plan_notice(appointment, Notice.RECALL, at=appointment.starts_at + MONTH * appointment.service.recall_months)


@transaction.atomic
def reopen_appointment(appointment: Appointment, *, by: Source) -> None:
    """Undo a mark. The visit gets back the reminders that are still ahead, and none that went goes again."""
    lock_appointment(appointment)
    if appointment.status in (Status.BOOKED, Status.AWAITING_DEPOSIT):
        return
    if appointment.status not in MARKS:
        raise Conflict(_("This visit no longer has its time, so it cannot go back to booked."))
    if appointment.status in ON_THE_DAY:
        drop_notices(appointment)  # the invitation to rebook or to come back
    is_owed = appointment.deposit and not appointment.deposit_paid_at
    appointment.update(status=Status.AWAITING_DEPOSIT if is_owed else Status.BOOKED, confirmed_at=None, arrived_at=None)
    replan_reminders(pk=appointment.pk)
    record_change("reopened", appointment, by)


@with_round_trips
@transaction.atomic
def cancel_appointment(
    appointment: Appointment, *, by: Source, by_clinic: bool = False, notice: Notice | None = None
) -> None:
    """`by_clinic` says that the patient did not ask for it, so it never counts against them."""
    if not _is_a_change(appointment, Status.CANCELLED):
        return
    agenda_for(appointment).cancel(appointment, by_clinic=by_clinic or appointment.status == Status.DISPLACED)
    note_freed_time(appointment)
    note_cancelled(appointment)
    if appointment.status == Status.AWAITING_DEPOSIT and appointment.series_id:
        _pass_deposit_on(appointment)
    who = Source.CLINIC if by_clinic or appointment.status == Status.DISPLACED else by
    _change(
        appointment, Status.CANCELLED, by, cancelled_by=who, cancelled_late=who == by and is_late_change(appointment)
    )
    if notice:
        plan_notice(appointment, notice)


def _pass_deposit_on(appointment: Appointment) -> None:
    """Move an unpaid deposit to the series' next appointment, with the same deadline: it secures the whole series."""
    later = Appointment.objects.filter(
        series=appointment.series_id, starts_at__gt=appointment.starts_at, status__in=EXPECTED
    )
    if heir := later.select_for_update(no_key=True).order_by("starts_at").first():
        heir.update(status=Status.AWAITING_DEPOSIT, deposit=appointment.deposit, due_at=appointment.due_at)
        drop_notices(heir)
        plan_notices(heir, Notice.DEPOSIT)
        if heir.due_at is None:  # staff have the deposit in hand
            ask_for_attention(AttentionKind.CHECK_DEPOSIT, heir)


@transaction.atomic
def mark_deposit_paid(appointment: Appointment, *, by: Source) -> None:
    lock_appointment(appointment)
    if appointment.deposit is None:
        raise Conflict(_("This visit has no deposit."))
    if appointment.deposit_paid_at:
        return
    if appointment.status == Status.CANCELLED:
        raise Conflict(_("This visit was cancelled and its time released. Book it again, with the deposit paid."))
    if appointment.status == Status.AWAITING_DEPOSIT:
        _change(appointment, Status.BOOKED, by, event="deposit_paid", deposit_paid_at=timezone.now())
        plan_notices(appointment, Notice.BOOKED)
    else:
        appointment.update(deposit_paid_at=timezone.now())
        record_change("deposit_paid", appointment, by)


@transaction.atomic
def ask_for_deposit_again(appointment: Appointment) -> None:
    """Restart the clock of a deposit that was handed to staff, and send its request."""
    lock_appointment(appointment)
    if appointment.status == Status.AWAITING_DEPOSIT and appointment.due_at is None:
        if appointment.starts_at <= timezone.now():
            raise Conflict(_("The time of this visit has passed."))
        appointment.update(due_at=deposit_deadline(appointment.starts_at))
        resolve(open_items(appointment).filter(kind__in=ABOUT_AN_APPOINTMENT))
        drop_notices(appointment, Notice.DEPOSIT)
        plan_notice(appointment, Notice.DEPOSIT)


def displace(appointment: Appointment, *, by: Source, absence: TimeOff | None = None) -> None:
    """The clinic cannot keep this time. The patient is told and offered others, and is called if they do not answer."""
    if _is_a_change(appointment, Status.DISPLACED):
        appointment.reservations.all().delete()
        call_at = min(
            after_working_time(current_clinic(), timezone.now(), CALL_AFTER), appointment.starts_at - CALL_AFTER
        )
        _change(appointment, Status.DISPLACED, by, displaced_by=absence, due_at=call_at)
        plan_notice(appointment, Notice.DISPLACED)
