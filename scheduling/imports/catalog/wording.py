"""The catalog's values as a sheet or a preview writes them."""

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
    return Truncator(" ".join(str(value or "—").split())).chars(200)


def written_day(periods: Iterable[WorkingHours]) -> str:
    return ", ".join(f"{period.start:%H:%M}-{period.end:%H:%M}" for period in periods) or _("off")
