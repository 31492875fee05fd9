"""100,000 reminders that fall due at once in 1,000 clinics, while patients go on writing."""

import asyncio
import time
from datetime import timedelta
from itertools import count
from typing import Any

from benchmarks.product import milliseconds, throwaway_install

CLINICS, EACH, EARLIER_MESSAGES = 1000, 100, 3
LIVE_RATE, LIVE_SECONDS = 5, 60


def _book(small: Any) -> None:
    """A visit tomorrow for each patient, with both reminders, neither due yet."""
    from django.utils import timezone

    from benchmarks.live.clinics import phone
    from channels_app.conversations.chats import add_message
    from channels_app.models import Chat, Origin, Status
    from scheduling.models import Appointment, Notice, Reminder, Source

    first, length = timezone.now().replace(minute=0, second=0) + timedelta(hours=20), timedelta(minutes=5)
    shared = {"professional": small.doctor, "service": small.service, "source": Source.API}
    appointments = Appointment.objects.bulk_create(
        Appointment(patient=patient, starts_at=first + length * at, ends_at=first + length * (at + 1), **shared)
        for at, patient in enumerate(small.add_patients([phone(1000 + serial) for serial in range(EACH)]))
    )
    # With no message at all, PostgreSQL would keep a plan that reads the whole table for each new one.
    chat, past = Chat.objects.earliest("pk"), {"status": Status.RECEIVED, "written_at": first - timedelta(days=7)}
    for serial in range(EARLIER_MESSAGES):
        add_message(chat, provider_id=f"earlier{serial}", origin=Origin.CONTACT, text="Obrigada", **past)
    later = {"planned_for": first - timedelta(hours=1), "due_at": first - timedelta(hours=1)}
    Reminder.objects.bulk_create(
        Reminder(appointment=appointment, kind=kind, visit_starts_at=appointment.starts_at, **later)
        for appointment in appointments
        for kind in (Notice.FIRST_REMINDER, Notice.LAST_REMINDER)
    )


def _idle_sweep_ms() -> float:
    from benchmarks.clinics import analyze
    from scheduling.tasks import sweep_reminders

    analyze()
    return milliseconds(sweep_reminders)


def _seconds_to_queue(deployment: Any, memory: list[int]) -> float:
    """Seconds from the commit that makes the reminders due, so that the wait for the next sweep counts."""
    from django.db import connection
    from django.utils import timezone

    from channels_app.models import Message
    from scheduling.models import Notice, Reminder
    from tenants.scope import all_clinics

    with all_clinics():
        Reminder.objects.filter(kind=Notice.FIRST_REMINDER).update(due_at=timezone.now())
        started = time.time()
        while Reminder.objects.filter(due_at__lte=timezone.now()).exists():
            memory.append(deployment.megabytes_of("worker"))
            time.sleep(1)
        seconds = time.time() - started
        assert Message.objects.filter(details__notice=Notice.FIRST_REMINDER).count() == CLINICS * EACH
    connection.close()
    return round(seconds, 1)


async def _the_morning(deployment: Any, outside: Any, numbers: list[Any]) -> dict[str, Any]:
    from benchmarks.live.traffic import Traffic

    memory: list[int] = []
    async with outside.serving(deployment.url):
        traffic = Traffic(outside)
        await traffic.waits(await traffic.write(numbers, rate=LIVE_RATE, seconds=10))  # to warm up
        before = deployment.cpu_seconds()
        queueing = asyncio.create_task(asyncio.to_thread(_seconds_to_queue, deployment, memory))
        asked = await traffic.write(numbers, rate=LIVE_RATE, seconds=LIVE_SECONDS)
        seconds = await queueing
        cpu = {part: round(spent - before[part]) for part, spent in deployment.cpu_seconds().items()}
        sent = sum("Lembrete" in each.text for heard in outside.delivered.values() for each in heard)
        live = await traffic.waits(asked)
    quarters = [memory[(len(memory) - 1) * quarter // 4] for quarter in range(5)]
    figures = {"seconds_to_queue_all": seconds, "sent_meanwhile": sent, "cpu_seconds": cpu}
    return {**figures, "workers_megabytes_by_quarter": quarters, "live_replies": live}


def run() -> dict[str, Any]:
    idle: dict[int, float] = {}
    filled = count(1)

    def fill(small: Any) -> None:
        _book(small)
        if (clinics := next(filled)) in (CLINICS // 10, CLINICS):
            idle[clinics * EACH * 2] = _idle_sweep_ms()

    with throwaway_install():
        from benchmarks.live.harness import PARTS, small_install

        with small_install(PARTS, CLINICS, fill=fill) as (deployment, outside, numbers):
            figures = asyncio.run(_the_morning(deployment, outside, numbers))
    return {**figures, "idle_sweep_ms_by_rows": idle}
