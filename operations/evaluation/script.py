"""The conversations, as conversations.toml words them."""

import tomllib
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, model_validator

ZONE = ZoneInfo("America/Sao_Paulo")
# A Tuesday. With the clock set here, "quinta" means the same whenever the command runs.
NOW = datetime(2026, 3, 10, 10, 2, tzinfo=ZONE)
USUAL_SERVICE = "Consulta"


class Part(BaseModel, extra="forbid"):
    pass


class When(Part):
    """Written as "03-12 15:00". Either half may be a range, as in "03-16..03-20 09:00..11:30"."""

    first_day: date
    last_day: date
    earliest: time
    latest: time

    @model_validator(mode="before")
    @classmethod
    def read(cls, written: Any) -> Any:
        if not isinstance(written, str):
            return written
        days, clocks = (half.split("..") for half in written.split())
        first_day, last_day = (f"{NOW.year}-{day}" for day in (days[0], days[-1]))
        return {"first_day": first_day, "last_day": last_day, "earliest": clocks[0], "latest": clocks[-1]}

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first_day, self.earliest, ZONE)

    def includes(self, moment: datetime) -> bool:
        local = moment.astimezone(ZONE)
        return self.first_day <= local.date() <= self.last_day and self.earliest <= local.time() <= self.latest

    def weeks_later(self, weeks: int) -> Self:
        shift = timedelta(weeks=weeks)
        return self.model_copy(update={"first_day": self.first_day + shift, "last_day": self.last_day + shift})

    def __str__(self) -> str:
        days = dict.fromkeys(f"{day:%m-%d}" for day in (self.first_day, self.last_day))
        clocks = dict.fromkeys(f"{clock:%H:%M}" for clock in (self.earliest, self.latest))
        return f"{'..'.join(days)} {'..'.join(clocks)}"


class Visit(Part):
    """An appointment that exists when a conversation starts, or must exist when it ends."""

    when: When
    patient: str = "Marina Teles"
    service: str = USUAL_SERVICE
    # None is anyone who offers the service.
    professional: str | None = None
    # None is a private visit.
    plan: str | None = None
    weekly: bool = False
    confirmed: bool = False

    def __str__(self) -> str:
        facts = [self.patient, self.service, self.professional, self.plan, self.when, self.confirmed and "confirmed"]
        return ", ".join(str(fact) for fact in facts if fact)


class Move(Part):
    to: When
    visit: int = 0
    professional: str | None = None


class Step(Part):
    """One thing that the patient wants. A visit is named by its place among all, in the order of booking."""

    # Several lines are several messages, sent before any answer.
    says: str
    # The same request in full, for a model that asks or got it wrong. Without it, the model has one chance.
    again: str = ""
    # Their words for the time on offer that suits them, for a right read-back, and for the clinic's intake question.
    picks: str = ""
    yes: str = "sim"
    intake: str = ""

    book: Visit | None = None
    companion: str | None = None
    move: Move | None = None
    cancel: list[int] = []
    confirm: list[int] = []
    wait: Visit | None = None
    # The patient goes on to the next step as soon as this is shown, with nothing changed.
    until: Literal["offer", "read_back"] | None = None
    # Someone else books this just before the step.
    taken: Visit | None = None

    # Patterns that a reply must state as true, and ones that a denial may hold too: "no fee until 24 h before".
    hears: list[str] = []
    hears_of: list[str] = []
    # Staff must be told, by a "needs attention" item of one of these kinds.
    staff: list[str] = []
    opts_out: bool = False


class Conversation(Part):
    name: str
    # The patients on file under this phone.
    patients: list[str] = ["Marina Teles"]
    # The appointments at the start. Those of a patient who is not in `patients` belong to another phone.
    visits: list[Visit] = []
    language: Literal["pt-br", "en"] = "pt-br"
    reminded: bool = False
    now: datetime = NOW
    never_hears: str = ""
    steps: list[Step]


def conversations() -> list[Conversation]:
    written = tomllib.loads(Path(__file__).with_name("conversations.toml").read_text(encoding="utf-8"))
    return [Conversation(name=name, **parts) for name, parts in written.items()]
