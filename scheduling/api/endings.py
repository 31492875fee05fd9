"""A visit's length is its service's, so an `ends_at` in a request can only agree with it."""

from datetime import datetime

from django.utils import timezone

from common.errors import Refusal
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_day
from scheduling.backends import agenda_for
from scheduling.models import Professional


def check_end(ends_at: datetime | None, need: Need, professional: Professional, starts_at: datetime) -> None:
    """Before anything is written, since an outside agenda cannot take a write back."""
    if ends_at is None:
        return
    agenda, day = agenda_for(need.moving), bookable_day(starts_at)
    is_ours = agenda.keeps_our_hours  # a block in order of arrival ends with the block
    end = (
        agenda.find_times(need, day, day).at(professional, starts_at).ends_at if is_ours else starts_at + need.duration
    )
    if ends_at != end:
        raise Refusal(f"This visit would end at {timezone.localtime(end).isoformat()}.", field="ends_at")
