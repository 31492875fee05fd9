"""The catalog's values as a sheet or a preview writes them."""

import re
from collections.abc import Iterable
from decimal import Decimal

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from scheduling.models import WorkingHours
from scheduling.wording import spoken_price


def in_words(value: object) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, Decimal):
        return spoken_price(value)
    return Truncator(" ".join(str("—" if value in (None, "") else value).split())).chars(200)


def written_day(periods: Iterable[WorkingHours]) -> str:
    """Those with no location come last, since a location in brackets holds for all the hours before it."""
    ordered = sorted(periods, key=lambda period: period.location is None)
    return ", ".join(f"{each.start:%H:%M}-{each.end:%H:%M}{_place(each)}" for each in ordered) or _("off")


def _place(period: WorkingHours) -> str:
    return f" ({re.sub(r'[()]', '', period.location.name)})" if period.location else ""
