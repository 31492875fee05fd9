from celery import shared_task

from scheduling.calendars import sync, writer
from scheduling.models import LinkedCalendar, MirroredEvent
from tenants.work.clinic_tasks import clinic_task
from tenants.work.sweeps import sweep


@clinic_task
def write_next_event() -> None:
    writer.write_next_event()


@clinic_task
def poll_calendar(calendar_id: int) -> None:
    sync.poll(calendar_id)


@shared_task
def sweep_calendars() -> None:
    sweep(MirroredEvent, write_next_event.name)
    sweep(LinkedCalendar, poll_calendar.name, "pk")
