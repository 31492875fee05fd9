from celery import shared_task

from scheduling.models import Reminder
from scheduling.reminders import queue_due_reminders
from tenants.background import clinic_task, sweep


@clinic_task
def queue_reminders() -> None:
    queue_due_reminders()


@shared_task
def sweep_reminders() -> None:
    sweep(Reminder, queue_reminders.name)
