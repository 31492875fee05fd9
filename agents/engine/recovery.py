"""Taking up what a dead process held, without waiting for its leases to end."""

from django.db.models import F
from django.utils import timezone

from channels_app.models import Chat, Media, Message, Status
from channels_app.outbound.delivery import WAIT_FOR_ECHO
from tenants.scope import all_clinics
from tenants.work.holders import dead_processes


def release_work_of_the_dead() -> None:
    """Make it due, for the sweeps to wake. It still counts as an attempt, in case it was what killed the process."""
    for holder in dead_processes():
        now = timezone.now()
        held = {"held_by": holder, "due_at__gt": now}
        with all_clinics():
            Chat.objects.filter(**held, lease_token__isnull=False).update(due_at=now, lease_until=now)
            Media.objects.filter(**held).update(due_at=now)
            Message.objects.filter(**held, status=Status.UNKNOWN).update(due_at=now)
            # The provider may still be working on a send, so its history is asked only once the echo is overdue.
            in_flight = Message.objects.filter(**held, status=Status.IN_FLIGHT)
            in_flight.filter(sent_at=None).update(due_at=now)
            in_flight.exclude(sent_at=None).update(due_at=F("sent_at") + WAIT_FOR_ECHO)
