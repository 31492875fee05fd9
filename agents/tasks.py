from celery import shared_task

from agents import engine
from channels_app.models import Chat
from tenants.background import clinic_task, sweep


@clinic_task
def take_turn(chat_id: int) -> None:
    engine.take_turn(chat_id)


@shared_task
def sweep_turns() -> None:
    sweep(Chat, take_turn.name, "pk")
