"""Starting and stopping a message to a list."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Lane, Message
from channels_app.outbound.outbox import SendingSuspended, withdraw
from channels_app.outbound.routes import texting_instances
from common.errors import Refusal
from common.wakeups import wake
from scheduling.broadcasts.audience import on_the_list
from scheduling.models import Broadcast, Recipient
from scheduling.notices.texts import ALWAYS, check_placeholders
from tenants.models import User


def check_broadcast(broadcast: Broadcast) -> None:
    if not texting_instances().filter(pk=broadcast.instance_id).exists():
        raise Refusal(_("The clinic has no WhatsApp or SMS number."), field="instance")
    if not broadcast.count_conditions():
        raise Refusal(_("Say who gets it: a day, a professional, a number of months or a label."))
    if broadcast.day and not 2000 <= broadcast.day.year <= 2200:
        raise Refusal(_("Check the year."), field="day")
    if broadcast.asks == Broadcast.Asks.CONFIRMATION and not broadcast.day:
        raise Refusal(_("To ask for a confirmation, give the day of the visits."), field="day")
    if not broadcast.text.strip():
        raise Refusal(_("Write the message, or choose a template."), field="text")
    check_placeholders(broadcast.text, ALWAYS)


@transaction.atomic
def start_broadcast(broadcast: Broadcast, *, by: User | None) -> Broadcast:
    check_broadcast(broadcast)
    if broadcast.instance.is_suspended():
        raise SendingSuspended
    if not on_the_list(broadcast).filter(outcome=Recipient.Outcome.WAITING).exists():
        raise Refusal(_("Nobody on this list can get the message."))
    broadcast.created_by, broadcast.due_at = by, timezone.now()
    broadcast.conditions = broadcast.count_conditions()
    broadcast.save()
    wake_feeder(broadcast)
    return broadcast


def wake_feeder(broadcast: Broadcast) -> None:
    wake("scheduling.tasks.feed_broadcast", broadcast.clinic_id, broadcast.pk)


@transaction.atomic
def stop_broadcast(broadcast: Broadcast, problem: str = "") -> None:
    """Nothing more leaves, but for a message that the provider already has. A repeat changes nothing."""
    stopped = {"state": Broadcast.State.STOPPED, "due_at": None, "problem": problem[:400]}
    if Broadcast.objects.filter(pk=broadcast.pk, due_at__isnull=False).update(**stopped):
        withdraw(Message.objects.filter(pk__in=in_the_queue(broadcast)))
    broadcast.refresh_from_db()


def in_the_queue(broadcast: Broadcast) -> list[int]:
    """The ids of its messages that have yet to leave."""
    queued = Message.objects.filter(instance=broadcast.instance_id, lane=Lane.SPARE, due_at__isnull=False)
    theirs = Recipient.objects.filter(message__in=queued).values_list("broadcast", "message")
    return [message for owner, message in theirs if owner == broadcast.pk]
