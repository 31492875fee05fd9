from django.utils.functional import Promise
from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal


class TimeRefused(Refusal):
    """A refusal that another time could solve."""

    def __init__(self, message: str | Promise) -> None:
        super().__init__(message, field="starts_at")


class OutsideHours(TimeRefused):
    pass


class SlotTaken(TimeRefused, Conflict):
    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("That time is already taken."))


class OutsideAgeLimit(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(message, field="patient")


class AgendaUnavailable(Refusal):
    """The other system gave no clear answer. If it was asked for a change, that may or may not have been made."""

    code = "agenda_unavailable"
    status = 502


class AgendaRefused(AgendaUnavailable):
    """The other system said no, for a reason that only staff can solve. Nothing was changed there."""

    code = "agenda_refused"
    status = 409


class TokenRejected(AgendaRefused):
    code = "agenda_unavailable"
    status = 502
