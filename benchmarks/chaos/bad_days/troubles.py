"""What goes wrong on each bad day. An outage lasts from 09:40 to 14:35."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time
from typing import TYPE_CHECKING
from unittest.mock import patch

from scheduling.patients.records import save_patient
from tenants.clinics.records import save_clinic
from tenants.models import OpeningHours
from tests.clock import march

if TYPE_CHECKING:
    from benchmarks.chaos.bad_days.day import Day

Step = tuple[datetime, Callable[[], object]]


def wednesday(hour: int, minute: int = 0) -> datetime:
    return march(11, hour, minute)


STARTS, ENDS = wednesday(9, 40), wednesday(14, 35)
TIMEOUT_SECONDS = 0.03


@dataclass
class Trouble:
    steps: list[Step]
    is_ours: bool = False

    def stops_the_install(self, moment: datetime) -> bool:
        return self.is_ours and STARTS <= moment < ENDS


def downtime(day: "Day") -> Trouble:
    """Balcão itself is off, and patients go on writing."""

    def stop() -> None:
        day.clock.beat()
        day.is_cut_off = True

    def start() -> None:
        day.miss_webhooks()
        day.is_cut_off = False
        day.clock.come_back()

    return Trouble([(STARTS, stop), (ENDS, start), (wednesday(14, 38), day.deliver)], is_ours=True)


def _outage(day: "Day", go_down: Callable[[], object], come_back: Callable[[], object]) -> Trouble:
    """What patients write meanwhile waits at WhatsApp."""

    def stop() -> None:
        go_down()
        day.is_cut_off = True

    def start() -> None:
        come_back()
        day.is_cut_off = False
        day.deliver()

    return Trouble([(STARTS, stop), (ENDS, start)])


def link_down(day: "Day") -> Trouble:
    return _outage(day, day.line.go_down, day.line.come_back)


def down_for_good(day: "Day") -> Trouble:
    return Trouble(link_down(day).steps[:1])


def _answering(day: "Day", outage: object) -> Trouble:
    def mend() -> None:
        day.line.fake.outage = None
        day.line.api.post(f"{day.line.path}/connect")

    return _outage(day, lambda: setattr(day.line.fake, "outage", outage), mend)


def hangs(day: "Day") -> Trouble:
    """The provider takes each request and never answers. Our timeouts are cut short, since they run in real time."""
    impatience = patch("common.http._time_left", lambda: TIMEOUT_SECONDS)
    (_, stop), (_, start) = _answering(day, "hang").steps
    return Trouble([(STARTS, impatience.start), (STARTS, stop), (ENDS, impatience.stop), (ENDS, start)])


def resets(day: "Day") -> Trouble:
    return _answering(day, "reset")


def errors(day: "Day") -> Trouble:
    return _answering(day, (500, {}))


def key_refused(day: "Day") -> Trouble:
    return _answering(day, (401, {"error": {"code": 190}}))


def settings(day: "Day") -> Trouble:
    """Quiet hours now start at 10:45 and end after Thursday's first visits, and a phone is corrected."""

    def change_quiet_hours() -> None:
        clinic = day.example.clinic
        clinic.quiet_from, clinic.quiet_until = time(10, 45), time(10, 15)
        save_clinic(clinic, hours=list(OpeningHours.objects.all()))

    def back_to_the_usual() -> None:
        clinic = day.example.clinic
        clinic.quiet_from, clinic.quiet_until = time(21), time(8)
        save_clinic(clinic, hours=list(OpeningHours.objects.all()))

    def correct_a_phone() -> None:
        save_patient(day.visits[1].patient, phone="+5511955550999")

    return Trouble([(STARTS, change_quiet_hours), (wednesday(10, 10), correct_a_phone), (ENDS, back_to_the_usual)])


def time_zone(day: "Day") -> Trouble:
    """The clinic corrects its time zone to one an hour ahead, so every visit comes an hour sooner."""

    def change() -> None:
        clinic = day.example.clinic
        clinic.timezone = "America/Noronha"
        save_clinic(clinic, hours=list(OpeningHours.objects.all()))
        for visit in day.visits:
            visit.refresh_from_db()

    return Trouble([(STARTS, change)])


def new_number(day: "Day") -> Trouble:
    """The warm-up allows fewer messages than the day needs."""
    day.line.api.put(f"{day.line.path}/settings", {"ramp": {"start_per_day": 5, "end_per_day": 5}})
    return Trouble([])
