from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from channels_app.inbound.backlog import READ_BY, note_downtime
from common.wakeups import wake
from scheduling.backends.client import report_unrecorded
from scheduling.booking import overdue
from scheduling.booking.reservations import forget_lapsed_holds
from scheduling.broadcasts.feeding import feed
from scheduling.imports import jobs
from scheduling.models import (
    Appointment,
    BookingAlert,
    Broadcast,
    FollowUp,
    FreedTime,
    Import,
    Notice,
    Rating,
    Reminder,
    RemoteWrite,
    WebBooking,
)
from scheduling.notices import booking_alerts, call_list, follow_ups, ratings
from scheduling.notices.queue import queue_displaced_notices, queue_due_reminders
from scheduling.waitlist import offering
from scheduling.web import bookings, finishing
from tenants.scope import all_clinics, current_clinic
from tenants.work.clinic_tasks import batch_task, bulk_task, clinic_task
from tenants.work.sweeps import sweep


@batch_task
def queue_reminders() -> None:
    queue_due_reminders()


@bulk_task(threads=16)
def queue_displaced() -> None:
    queue_displaced_notices()


@shared_task
def sweep_reminders() -> None:
    note_downtime()
    sweep(Reminder, queue_reminders.name, only=~Q(kind=Notice.DISPLACED), together=20)
    sweep(Reminder, queue_displaced.name, only=Q(kind=Notice.DISPLACED))


@clinic_task
def settle_overdue(appointment_id: int, is_second_look: int = False) -> None:
    if not (overdue.settle_overdue(appointment_id) or is_second_look):  # any later look is the sweep's
        wake(settle_overdue.name, current_clinic().pk, appointment_id, True, at=timezone.now() + READ_BY)


@clinic_task
def report_stuck_notices() -> None:
    call_list.report_stuck()


@shared_task
def sweep_stuck_notices() -> None:
    with all_clinics():
        for clinic_id in set(call_list.stuck().values_list("clinic", flat=True)):
            wake(report_stuck_notices.name, clinic_id)


@clinic_task
def offer_freed_time(freed_id: int) -> None:
    offering.offer_freed_time(freed_id)


@clinic_task
def send_follow_up(follow_up_id: int) -> None:
    follow_ups.send_follow_up(follow_up_id)


@bulk_task(threads=4)
def feed_broadcast(broadcast_id: int) -> None:
    feed(broadcast_id)


@bulk_task(threads=4)
def ask_for_rating(rating_id: int) -> None:
    ratings.ask_for_rating(rating_id)


@clinic_task
def send_booking_alert(alert_id: int) -> None:
    booking_alerts.send_alert(alert_id)


@clinic_task
def report_remote_write(note_id: int) -> None:
    report_unrecorded(note_id)


@clinic_task
def finish_web_booking(booking_id: int) -> None:
    finishing.finish(booking_id)


@bulk_task(threads=2)  # each keeps one of the worker's few connections
def run_import(job_id: int) -> None:
    jobs.run(job_id)


@shared_task
def sweep_deadlines() -> None:
    note_downtime()
    sweep(Import, run_import.name, "pk")
    sweep(Appointment, settle_overdue.name, "pk")
    sweep(WebBooking, finish_web_booking.name, "pk")
    sweep(FreedTime, offer_freed_time.name, "pk")
    sweep(FollowUp, send_follow_up.name, "pk")
    sweep(Broadcast, feed_broadcast.name, "pk")
    sweep(Rating, ask_for_rating.name, "pk")
    sweep(BookingAlert, send_booking_alert.name, "pk")
    sweep(RemoteWrite, report_remote_write.name, "pk")


@shared_task
def tidy_up() -> None:
    forget_lapsed_holds()
    bookings.forget_old_bookings()
    jobs.forget_old_imports()
