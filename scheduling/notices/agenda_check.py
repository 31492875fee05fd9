"""A reminder for a visit in a vendor's agenda waits until that agenda has been read again."""

from datetime import timedelta
from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from scheduling.backends import enabled_connector
from scheduling.backends.client import read_soon
from scheduling.backends.systems import vendor_of
from scheduling.models import Connector, Reminder
from scheduling.models.connector import NOT_THERE
from scheduling.notices import call_list, rules
from scheduling.notices.plan import wake_queue

# The oldest reading that lets a delayed reminder go.
FRESH = timedelta(minutes=5)
LOOK_AGAIN = timedelta(minutes=1)


class AgendaCheck:
    """For one batch of reminders."""

    def __init__(self) -> None:
        self.has_asked = False

    @cached_property
    def connector(self) -> Connector | None:
        vendor = vendor_of(enabled_connector())
        return vendor.connector if vendor else None

    def holds(self, reminder: Reminder) -> bool:
        """Whether it must wait. If so, it is put off and a reading is asked for."""
        now, is_there = timezone.now(), reminder.appointment.remote_id not in ("", NOT_THERE)
        connector = self.connector if is_there and reminder.kind in rules.TIMED else None
        if connector is None:
            return False
        is_unreadable = reminder.appointment.remote_id in connector.left_out
        if not is_unreadable and connector.read_at and connector.read_at >= max(reminder.planned_for, now - FRESH):
            return False
        reminder.update(due_at=now + LOOK_AGAIN)
        is_failing = is_unreadable or connector.failing_since is not None
        if not (is_failing or self.has_asked):  # what is failing has its own retries
            self.has_asked = True
            read_soon()
        is_late = rules.deadline_of(reminder, reminder.appointment) - now <= call_list.TIME_TO_CALL
        is_stuck = now - reminder.planned_for >= call_list.STUCK_AFTER and is_failing
        if is_late and is_stuck and not reminder.reported_at and call_list.is_worth_a_call(reminder):
            call_list.report(reminder, _("The outside agenda cannot be read. Check the visit there first."))
        return True


def release_reminders() -> None:
    """Let those that are waiting for a reading be judged now."""
    now = timezone.now()
    waiting = Reminder.objects.filter(due_at__gt=now, due_at__lte=now + LOOK_AGAIN, planned_for__lte=now)
    if waiting.filter(kind__in=rules.TIMED).update(due_at=now):
        wake_queue()
