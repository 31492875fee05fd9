from django.db import models
from django.utils.translation import gettext_lazy as _

from common.errors import Refusal


class Problem(models.TextChoices):
    NOT_SET_UP = "not_set_up", _("The operator has not set up Google Calendar on this install.")
    BAD_CLIENT = "bad_client", _("Google refused this install's client id or secret. Tell the operator.")
    API_DISABLED = "api_disabled", _("The Calendar API is off in this install's Google project. Tell the operator.")
    NO_ACCESS = "no_access", _("There is no access to a Google account. Connect it again.")
    UNAVAILABLE = "unavailable", _("Google did not answer.")
    RATE_LIMITED = "rate_limited", _("Google asked us to slow down.")
    NOT_FOUND = "not_found", _("The calendar was deleted, or is no longer shared with this Google account.")
    FORBIDDEN = "forbidden", _("Google does not allow this. Check how the calendar is shared.")
    REFUSED = "refused", _("Google refused the request.")


# Problems that pass by themselves. The others need a person.
PASSING = (Problem.UNAVAILABLE, Problem.RATE_LIMITED)


class GoogleError(Refusal):
    def __init__(self, problem: Problem, http_status: int | None = None) -> None:
        super().__init__(problem.label)
        self.problem, self.http_status = problem, http_status
