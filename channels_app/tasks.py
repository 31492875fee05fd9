from celery import shared_task

from channels_app import sender
from channels_app.models import Message
from tenants.background import clinic_task, sweep


@clinic_task
def send_next(instance_id: int) -> None:
    sender.send_next(instance_id)


@shared_task
def sweep_outbox() -> None:
    sweep(Message, send_next.name, "instance_id")
