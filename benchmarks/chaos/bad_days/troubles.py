"""What goes wrong on each bad day. An outage lasts from 09:40 to 14:35."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time
from typing import TYPE_CHECKING, Any

from scheduling.patients.records import save_patient
from tenants.clinics.records import save_clinic
from tenants.models import OpeningHours
from tests.clock import march
from tests.fakes.server import HangUp

if TYPE_CHECKING:
    from benchmarks.chaos.bad_days.day import Day

Step = tuple[datetime, Callable[[], object]]


def wednesday(hour: int, minute: int = 0) -> datetime:
    return march(11, hour, minute)


STARTS, ENDS = wednesday(9, 40), wednesday(14, 35)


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


def _answering(day: "Day", answer: Callable[[Any], Any]) -> Trouble:
    def mend() -> None:
        del day.line.fake.handle
        day.line.api.post(f"{day.line.path}/connect")

    return _outage(day, lambda: setattr(day.line.fake, "handle", answer), mend)


def resets(day: "Day") -> Trouble:
    def hang_up(_request: Any) -> None:
        raise HangUp

    return _answering(day, hang_up)


def errors(day: "Day") -> Trouble:
    return _answering(day, lambda _request: (500, {}))


def key_refused(day: "Day") -> Trouble:
    return _answering(day, lambda _request: (401, {"error": {"code": 190}}))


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


def new_number(day: "Day") -> Trouble:
    """The warm-up allows fewer messages than the day needs."""
    day.line.api.put(f"{day.line.path}/settings", {"ramp": {"start_per_day": 5, "end_per_day": 5}})
    return Trouble([])
