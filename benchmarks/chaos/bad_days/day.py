"""A Wednesday that goes wrong at 09:40, and the Thursday of the visits. Patients act on what reaches their phones."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from itertools import count
from typing import Any

import time_machine

from benchmarks.chaos.bad_days import troubles
from benchmarks.chaos.bad_days.troubles import Step, wednesday
from operations.evaluation.stage.clock import SteppedClock
from scheduling.booking.statuses import cancel_appointment
from scheduling.catalog.records import save_service
from scheduling.models import Appointment, Notice, Patient, Service, Source, WaitlistEntry
from scheduling.patients.records import save_patient
from scheduling.waitlist.entries import join_waitlist
from tenants.scope import clinic_scope
from tests.channels_app.providers.lines import LINES
from tests.clock import march
from tests.world import make_clinic, set_policy

REMINDER, REQUEST, OFFER = "Lembrete", "pague o sinal", "Abriu um horário"
STEP = timedelta(minutes=30)
# Time passes more finely after something happens, since that is when waits of a few minutes run out.
FINE_STEPS = [timedelta(minutes=minutes) for minutes in (2, 6)]


class Day:
    def __init__(self, example: Any, line: Any, clock: SteppedClock) -> None:
        self.example, self.line, self.clock, self._serials = example, line, clock, count(200)
        # When each text reached each phone, and what each patient wrote when.
        self.heard: dict[str, list[tuple[datetime, str]]] = defaultdict(list)
        self.wrote: dict[Patient, datetime] = {}
        self.undelivered: list[dict[str, Any]] = []
        self.is_cut_off = False
        self.owing: list[Appointment] = []
        self._set_up()

    def _set_up(self) -> None:
        example = self.example
        set_policy(payment_link="https://pay.example/aurora")
        self.exam = save_service(Service(name="Exame", duration_minutes=30, deposit=Decimal(50)))
        self.exam.professionals.set([example.doctor])
        if self.line.key == "meta":
            for kind in Notice.values:
                self.line.approve(kind, "{{1}}", "text")
        times = [(9, 0), (10, 0), (10, 30), (11, 0), (11, 30), (14, 0), (15, 0)]
        self.visits = [example.book(march(12, *at), self._patient(), notify=False) for at in times]
        self.leaving = example.book(march(12, 14, 30), self._patient(), notify=False)
        self.given_up = [example.book(march(17, hour), self._patient(), notify=False) for hour in (9, 10)]
        self.waiting = [self._patient() for _place in range(3)]
        for patient in self.waiting:
            join_waitlist(WaitlistEntry(patient=patient, service=example.service))

    def _patient(self) -> Patient:
        serial = next(self._serials)
        return save_patient(Patient(name=f"Paciente {serial}"), phone=f"+5511955550{serial}")

    def script(self) -> list[Step]:
        """One deposit is paid in time, and the first on the waitlist says yes. The others never answer."""
        return [
            (wednesday(9, 30), partial(self._ask_for_a_deposit, 9)),
            (wednesday(9, 30), partial(self._ask_for_a_deposit, 10)),
            (wednesday(9, 30), partial(self._free, self.given_up[0])),
            (wednesday(9, 45), self._take_the_offer),
            (wednesday(10, 10), partial(self._ask_for_a_deposit, 11)),
            (wednesday(10, 10), partial(self._free, self.given_up[1])),
            (wednesday(10, 30), self._pay),
            (wednesday(11), lambda: self._write(self.leaving.patient, "SAIR")),
        ]

    def _ask_for_a_deposit(self, hour: int) -> None:
        at = march(19, hour).replace(tzinfo=self.example.clinic.zone)
        self.owing.append(self.example.book(at, self._patient(), service=self.exam))

    def _free(self, appointment: Appointment) -> None:
        cancel_appointment(appointment, by=Source.STAFF)

    def _take_the_offer(self) -> None:
        if self.first_heard(self.waiting[0], OFFER):
            self._write(self.waiting[0], "sim")

    def _pay(self) -> None:
        if self.first_heard(self.owing[0].patient, REQUEST):
            self._write(self.owing[0].patient, "já paguei o pix")

    def _write(self, patient: Patient, text: str) -> None:
        self.wrote[patient] = self.clock.now
        self.undelivered.append(self.line.text(text, by=patient.phone[1:]))
        if not self.is_cut_off:
            self.deliver()

    def deliver(self) -> None:
        for body in self.undelivered:
            self.line.deliver(body)
        self.undelivered.clear()

    def miss_webhooks(self) -> None:
        """The install is coming back. The gateways have given up on their webhooks, and only Meta tries again."""
        if self.line.key != "meta":
            history = self.line.fake.history if self.line.key == "codechat" else self.line.fake.stored
            history += [body["data"] for body in self.undelivered]
            self.undelivered.clear()

    def first_heard(self, patient: Patient, words: str) -> datetime | None:
        return next((at for at, text in self.heard[patient.phone] if words in text), None)

    def play(self, trouble: troubles.Trouble) -> None:
        steps = [*self.script(), *trouble.steps]
        ticks = [wednesday(8) + STEP * at for at in range(21)] + [march(12, 8) + STEP * 2 * at for at in range(7)]
        fine = [at + wait for at, _act in trouble.steps for wait in FINE_STEPS]
        for moment in sorted({*ticks, *fine, *(at for at, _act in steps)}):
            self.clock.traveller.move_to(max(moment.astimezone(UTC), self.clock.now))
            for act in (act for at, act in steps if at == moment):
                act()
            if not trouble.stops_the_install(moment):
                self.clock.beat()
                self.clock.run(seconds=40)
                self._note_what_arrived()

    def _note_what_arrived(self) -> None:
        for sent in self.line.sent:
            self.heard["+" + sent.to.partition("@")[0].lstrip("+")].append((self.clock.now, sent.text))
        self.line.sent.clear()


@contextmanager
def live_through(provider: str, trouble: str) -> Iterator[Day]:
    """Play the day, and yield it in its clinic's scope."""
    with time_machine.travel(march(10, 17).astimezone(UTC), tick=False) as traveller, LINES[provider].Fake() as fake:
        clock, example = SteppedClock(traveller), make_clinic("Clínica Aurora")
        with clinic_scope(example.clinic):
            day = Day(example, LINES[provider](fake, example.api, clock), clock)
            day.play(getattr(troubles, trouble)(day))
            yield day
        clock.connection.release()
