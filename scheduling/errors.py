from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal


class TimeRefused(Refusal):
    """A refusal that another time could solve."""


class SlotTaken(TimeRefused, Conflict):
    def __init__(self) -> None:
        super().__init__(_("That time is already taken."), field="starts_at")
