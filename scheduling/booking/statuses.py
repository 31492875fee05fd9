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
from scheduling.booking.effects import record_change
from scheduling.booking.queries import lock_visit
from scheduling.models import Appointment, Notice, Policy, Source, TimeOff
from scheduling.models.appointment import ACTIVE, CHANGEABLE, EXPECTED
from scheduling.notices.plan import drop_notices, plan_notice, plan_notices
from scheduling.waitlist.freed import note_freed_time
from tenants.clinics.hours import after_working_time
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
# Time to undo a wrong click before the patient hears of it.
REBOOKING_AFTER = timedelta(hours=1)
CALL_AFTER = timedelta(hours=1)
MONTH = timedelta(days=30.4)


def may_become(visit: Appointment, status: Appointment.Status) -> bool:
    return visit.status in MAY_FOLLOW[status] and not _is_too_early(visit, status)


def _is_too_early(visit: Appointment, status: Appointment.Status) -> bool:
    return status in ON_THE_DAY and timezone.localdate(visit.starts_at) > timezone.localdate()


def _is_a_change(visit: Appointment, status: Appointment.Status) -> bool:
    """Lock the visit, and refuse a status that it cannot take."""
    lock_visit(visit)
    if visit.status == status:
        return False
    if visit.status not in MAY_FOLLOW[status]:
        names = {"old": visit.get_status_display(), "new": status.label}
        raise Conflict(_("The status cannot go from “%(old)s” to “%(new)s”.") % names)
    if _is_too_early(visit, status):
        raise Conflict(_("The day of this visit has not come yet."))
    return True


def _change(visit: Appointment, status: Appointment.Status, by: Source, *, event: str = "", **values: Any) -> None:
    visit.update(**{"status": status, "due_at": None, **values})
    if status != Status.CONFIRMED:
        drop_notices(visit)
    record_change(event or status, visit, by)


@transaction.atomic
def set_status(visit: Appointment, status: Appointment.Status, *, by: Source) -> None:
    """Mark it confirmed, arrived, completed or a no-show."""
    if not _is_a_change(visit, status):
        return
    _change(visit, status, by, confirmed_at=timezone.now() if status == Status.CONFIRMED else visit.confirmed_at)
    if status == Status.NO_SHOW and Policy.current().rebooks_no_shows:
        plan_notice(visit, Notice.REBOOKING, at=max(timezone.now(), visit.starts_at) + REBOOKING_AFTER)
    if status == Status.COMPLETED and visit.service.recall_months:
        plan_notice(visit, Notice.RECALL, at=visit.starts_at + MONTH * visit.service.recall_months)


@with_round_trips
@transaction.atomic
def cancel_appointment(
    visit: Appointment, *, by: Source, by_clinic: bool = False, notice: Notice | None = None
) -> None:
    """`by_clinic` says that the patient did not ask for it, so it never counts against them."""
    if not _is_a_change(visit, Status.CANCELLED):
        return
    agenda_for(visit).cancel(visit)
    note_freed_time(visit)
    if visit.status == Status.AWAITING_DEPOSIT and visit.series_id:
        _pass_deposit_on(visit)
    who = Source.CLINIC if by_clinic or visit.status == Status.DISPLACED else by
    _change(visit, Status.CANCELLED, by, cancelled_by=who, cancelled_late=who == by and is_late_change(visit))
    if notice:
        plan_notice(visit, notice)


def _pass_deposit_on(visit: Appointment) -> None:
    """Move an unpaid deposit to the series' next appointment, with the same deadline: it secures the whole series."""
    later = Appointment.objects.filter(series=visit.series_id, starts_at__gt=visit.starts_at, status__in=EXPECTED)
    if heir := later.select_for_update(no_key=True).order_by("starts_at").first():
        heir.update(status=Status.AWAITING_DEPOSIT, deposit=visit.deposit, due_at=visit.due_at)
        drop_notices(heir)
        plan_notices(heir, Notice.DEPOSIT)


@transaction.atomic
def mark_deposit_paid(visit: Appointment, *, by: Source) -> None:
    lock_visit(visit)
    if visit.deposit is None:
        raise Conflict(_("This visit has no deposit."))
    if visit.deposit_paid_at:
        return
    if visit.status == Status.CANCELLED:
        raise Conflict(_("This visit was cancelled and its time released. Book it again, with the deposit paid."))
    if visit.status == Status.AWAITING_DEPOSIT:
        _change(visit, Status.BOOKED, by, event="deposit_paid", deposit_paid_at=timezone.now())
        plan_notices(visit, Notice.BOOKED)
    else:
        visit.update(deposit_paid_at=timezone.now())
        record_change("deposit_paid", visit, by)


def displace(visit: Appointment, *, by: Source, absence: TimeOff | None = None) -> None:
    """The clinic cannot keep this time. The patient is told and offered others, and is called if they do not answer."""
    if _is_a_change(visit, Status.DISPLACED):
        visit.reservations.all().delete()
        call_at = min(after_working_time(current_clinic(), timezone.now(), CALL_AFTER), visit.starts_at - CALL_AFTER)
        _change(visit, Status.DISPLACED, by, displaced_by=absence, due_at=call_at)
        plan_notice(visit, Notice.DISPLACED)
