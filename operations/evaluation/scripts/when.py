"""Days and hours, as a conversations file writes them."""

import re
from datetime import date, datetime, time
from typing import Any, Self

from pydantic import BaseModel, ValidationInfo, model_validator

WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
DAY, WEEKDAY, CLOCK = r"(?:\d{4}-)?\d\d-\d\d", "|".join(WEEKDAYS), r"\d\d:\d\d"
FORM = re.compile(
    rf"(?:(?P<days>{DAY}(?:\.\.{DAY})?)|(?P<weekdays>(?:{WEEKDAY})(?:\.\.(?:{WEEKDAY}))?))?"
    rf" ?(?P<hours>{CLOCK}(?:\.\.{CLOCK})?)?"
)


class When(BaseModel, frozen=True):
    """Days, hours or both, as in "04-15 09:30" or "Mon..Fri 18:00..19:30". Each range includes its ends."""

    first_day: date = date.min
    last_day: date = date.max
    weekdays: tuple[int, ...] = tuple(range(7))
    earliest: time = time.min
    latest: time = time.max
    written: str = ""

    @model_validator(mode="before")
    @classmethod
    def _read(cls, written: Any, info: ValidationInfo) -> Any:
        found = FORM.fullmatch(written) if isinstance(written, str) and written.strip() else None
        if found is None:
            raise ValueError(f'Write it in quotes, like "04-15 09:30" or "Mon..Fri 18:00..19:30", not {written!r}')
        parts: dict[str, Any] = {"written": written}
        if found["days"]:
            today = (info.context or {})["now"].date()
            parts["first_day"], parts["last_day"] = _ends([_day(each, today) for each in found["days"].split("..")])
        if found["weekdays"]:
            first, last = _ends([WEEKDAYS.index(each) for each in found["weekdays"].split("..")])
            parts["weekdays"] = tuple(range(first, last + 1))
        if found["hours"]:
            parts["earliest"], parts["latest"] = _ends(
                [time.fromisoformat(each) for each in found["hours"].split("..")]
            )
        return parts

    @classmethod
    def exactly(cls, local: datetime) -> Self:
        return cls.model_validate(f"{local:%Y-%m-%d %H:%M}", context={"now": local})

    @property
    def start(self) -> datetime:
        """On the clinic's wall clock."""
        return datetime.combine(self.first_day, self.earliest)

    @property
    def is_one_day(self) -> bool:
        return self.first_day == self.last_day

    @property
    def is_exact(self) -> bool:
        return self.is_one_day and self.earliest == self.latest

    def includes(self, local: datetime) -> bool:
        is_the_day = self.first_day <= local.date() <= self.last_day and local.weekday() in self.weekdays
        return is_the_day and self.earliest <= local.time() <= self.latest

    def __str__(self) -> str:
        return self.written


def _day(written: str, today: date) -> date:
    """With no year, the one that brings it nearest to `today`."""
    if written.count("-") == 2:
        return date.fromisoformat(written)
    month = int(written[:2])
    return date.fromisoformat(f"{today.year + round((today.month - month) / 12)}-{written}")


def _ends(values: list[Any]) -> tuple[Any, Any]:
    if values[0] > values[-1]:
        raise ValueError("The range ends before it starts")
    return values[0], values[-1]
