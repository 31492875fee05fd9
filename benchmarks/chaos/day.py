"""Who writes when, who is reminded, and how often the providers fail."""

import asyncio
import random
import time
from contextlib import suppress
from datetime import date, timedelta
from datetime import time as clock
from itertools import cycle
from typing import Any

from django.db import OperationalError, connection
from django.utils import timezone

from benchmarks.chaos import Plan
from benchmarks.chaos.faults import Faults
from benchmarks.chaos.people import Person, think
from benchmarks.live.clinics import SmallClinic, open_for_business, phone, small_clinics
from benchmarks.live.deployment import Deployment
from benchmarks.live.providers import ThreeProviders
from channels_app.models import Chat, Message
from scheduling.booking.appointments import book_appointment
from scheduling.models import Notice, Reminder, Source
from scheduling.notices.queue import RETRY
from tenants.clinics.hours import instant
from tenants.scope import all_clinics, clinic_scope

# About how many messages one patient writes.
MESSAGES_EACH = 3.5
MODEL_FAULT_SHARE = 0.002
INSTANCE_SETTINGS = {"debounce_ms": 300, "min_interval_ms": 100, "jitter_ms": 0, "max_per_minute": 600}


class Day:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.chance, self.outside = plan, random.Random(1), ThreeProviders(model_seconds=0.5)
        self.outside.think = think
        self.outside.send_fault = lambda: self._fault(plan.fault_share, [0, 429, 500])
        self.outside.model_fault = lambda: self._fault(MODEL_FAULT_SHARE, [429, 500])
        self.seconds, self.patience = plan.messages / plan.rate, 40 if plan.is_hurried else 400
        self.people: list[Person] = []
        self.reminded: list[tuple[str, str]] = []
        self.clinics = []
        providers = cycle(plan.providers)
        for each in small_clinics(plan.clinics, self.outside.url, **INSTANCE_SETTINGS):
            self.outside.move_to(next(providers), each.instance)
            self.clinics.append(each)
            self._fill(each)

    def _fault(self, share: float, statuses: list[int]) -> int | None:
        return self.chance.choice(statuses) if self.chance.random() < share else None

    def _fill(self, small: SmallClinic) -> None:
        """Add the clinic's patients who will write, and an appointment for each of those who are only reminded."""
        writers, reminded = self.plan.messages // self.plan.clinics, self.plan.messages // self.plan.clinics // 5
        small.add_patients([phone(serial) for serial in range(writers)])
        phones = [phone(writers + serial) for serial in range(reminded)]
        self.reminded += [(small.number.name, each) for each in phones]
        for serial, patient in enumerate(small.add_patients(phones)):
            day, hour = timezone.localdate() + timedelta(days=3 + serial // 10), 8 + serial % 10
            appointment: dict[str, Any] = {"patient": patient, "professional": small.doctor, "service": small.service}
            book_appointment(
                **appointment, starts_at=instant(day, clock(hour), small.clinic.zone), by=Source.API, notify=False
            )

    async def live_through(self, deployment: Deployment) -> None:
        await asyncio.to_thread(self._open)
        self.faults = Faults(deployment, self.outside, is_hurried=self.plan.is_hurried)
        async with self.outside.serving(deployment.url):
            async with asyncio.TaskGroup() as everything:
                everything.create_task(self.faults.spread_over(self.seconds))
                while self._acknowledged() < self.plan.messages:
                    await asyncio.sleep(self.chance.expovariate(self.plan.rate / MESSAGES_EACH))
                    everything.create_task(self._one_more_patient())
            give_up_at = time.time() + self.patience
            while time.time() < give_up_at and await asyncio.to_thread(_has_work_left):
                await asyncio.sleep(1)
        deployment.check_all_running()

    def _acknowledged(self) -> int:
        return sum(len(person.wrote) for person in self.people)

    def _open(self) -> None:
        """Each first reminder falls due at some moment of the run."""
        open_for_business(self.clinics)
        for small in self.clinics:
            with clinic_scope(small.clinic):
                for reminder in Reminder.objects.filter(kind=Notice.FIRST_REMINDER):
                    reminder.update(due_at=timezone.now() + timedelta(seconds=self.chance.uniform(0, self.seconds)))
        connection.close()

    async def _one_more_patient(self) -> None:
        serial, at = divmod(len(self.people), len(self.clinics))
        person = Person(
            self.outside, self.clinics[at].number, phone(serial), random.Random(len(self.people)), self.patience
        )
        self.people.append(person)
        if len(self.people) % (11 if self.plan.is_hurried else 32) == 0:
            await person.be_taken_over()
        elif len(self.people) % 21 == 0:
            await person.tempt()
        elif serial % 10 < 2 or (self.plan.is_hurried and serial % 10 < 5):
            await person.book(date.today() + timedelta(days=10 + serial // 10))  # noqa: DTZ011
        else:
            await person.chat()


def _has_work_left() -> bool:
    try:
        with suppress(OperationalError), all_clinics():
            reminders = Reminder.objects.filter(due_at__lte=timezone.now() + RETRY)
            return any(rows.exclude(due_at=None).exists() for rows in (Chat.objects, Message.objects, reminders))
        return True
    finally:
        connection.close()
