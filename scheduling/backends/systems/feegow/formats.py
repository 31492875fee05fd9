"""How Feegow writes ids, lists, dates, lengths and money."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from common.text import storable
from tenants.clinics.hours import DAY

DAY_FIRST = "%d-%m-%Y"


def _keyed(value: Any) -> Any:
    """PHP writes a map as a list when it is empty, or when its keys count from 0."""
    return {str(place): each for place, each in enumerate(value)} if isinstance(value, list) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


Keyed, Listed = BeforeValidator(_keyed), BeforeValidator(_listed)
# Numbers come as numbers or as texts, and anything optional may be null.
Id = Annotated[str, Field(pattern=r"^\d{1,18}$", coerce_numbers_to_str=True)]
Text = Annotated[str, BeforeValidator(lambda value: " ".join(storable(str("" if value is None else value)).split()))]
Texts = Annotated[list[Text], Listed]


def spans(first: date, last: date, days: int) -> Iterator[tuple[date, date]]:
    while first <= last:
        yield first, min(last, first + DAY * (days - 1))
        first += DAY * days


def between(first: date, last: date) -> dict[str, str]:
    return {"data_start": first.strftime(DAY_FIRST), "data_end": last.strftime(DAY_FIRST)}


def price_from(cents: str) -> Decimal | None:
    """A procedure with no price has 0, which must not be quoted as free."""
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", cents):
        return None
    return (Decimal(cents) / 100).quantize(Decimal("0.01")) or None


def written_price(text: str) -> Decimal | None:
    """From "R$ 1.250,00". A bare number is not read, since no source says whether it is in cents."""
    return price_from(re.sub(r"\D", "", text)) if re.fullmatch(r"R\$ ?[\d.]+,\d\d", text) else None


def minutes_from(length: str) -> int | None:
    """From "30" or "00:30:00"."""
    clock = clock_from(length) if ":" in length else None
    minutes = clock.hour * 60 + clock.minute if clock else int(length) if re.fullmatch(r"\d{1,4}", length) else 0
    return minutes if 5 <= minutes <= 12 * 60 else None


def day_from(text: str) -> date | None:
    """Which of the two formats comes depends on the route."""
    for pattern in (DAY_FIRST, "%Y-%m-%d"):
        with suppress(ValueError):
            day = datetime.strptime(text[:10], pattern).date()  # noqa: DTZ007
            return day if 1900 <= day.year < 2200 else None
    return None


def clock_from(text: str) -> time | None:
    with suppress(ValueError):
        return time.fromisoformat(text).replace(tzinfo=None)
    return None
