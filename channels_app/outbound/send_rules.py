"""When a queued message may leave: the number's pace, and for what the clinic initiates, consent, hours and ramp."""

import math
import random
from datetime import date, datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from channels_app.models import Chat, Instance, Lane, Message, Origin
from channels_app.providers.registry import provider_for
from tenants.clinics.hours import DAY, day_start, instant, quiet_period
from tenants.models.compiled import compiled
from tenants.scope import current_clinic

INITIATED = [Lane.REMINDER, Lane.BULK, Lane.SPARE]
# In the details of a message with which staff start a conversation.
OPENS = "opens"
# The spare lane leaves this part of a day's warm-up for the notices of visits that are yet to be booked.
KEPT_FOR_NOTICES = 0.2
SIMULATED_TYPING_MS = 1000
REPLY_TAKES = timedelta(seconds=5)
# While a flood keeps a contact's messages unread, one of which may be an opt-out.
UNREAD_RECHECK = timedelta(minutes=1)
STILL_CHATTING = timedelta(minutes=15)
OVER_RAMP = _("The number's warm-up allows no more messages today to people who never wrote to it.")


def typing_time(instance: Instance) -> int:
    """Milliseconds of typing indicator to show before a message, where no turn has shown it already."""
    return SIMULATED_TYPING_MS if instance.typing_simulation and provider_for(instance).shows_typing else 0


def pause_after_send(instance: Instance) -> timedelta:
    return timedelta(milliseconds=instance.min_interval_ms + random.randint(0, instance.jitter_ms))


def count_send(instance: Instance, now: datetime) -> None:
    """Count a send on a locked number, and delay its next one to honour the interval and the limit per minute."""
    recent = [at for at in [*instance.recent_sends, now.timestamp()] if at > now.timestamp() - 60]
    rest = pause_after_send(instance)
    if len(recent) >= instance.max_per_minute:
        rest = max(rest, timedelta(seconds=recent[-instance.max_per_minute] + 60 - now.timestamp()))
    instance.update_compiled(recent_sends=recent, next_send_at=now + rest)


def reply_is_coming(instance: Instance, *, besides: int) -> bool:
    """Whether someone has just written to a linked device, whose next send should be kept for their answer.

    In the notice's own chat, `besides`, the notice goes first, or the patient's next words would be taken to answer it.
    """
    since = timezone.now() - REPLY_TAKES
    return instance.traits.is_gateway and _being_answered(instance.pk, since, besides).first() is not None


@compiled
def _being_answered(instance_id: int, since: datetime, besides: int) -> QuerySet[Chat, tuple[int]]:
    recent = Chat.objects.filter(instance=instance_id, last_message_at__gt=since, due_at__isnull=False)
    return recent.exclude(pk=besides).values_list("pk")


def may_write_first(chat: Chat) -> bool:
    """After an opt-out another system may still answer, but only what the contact has written since."""
    opted_out_at = chat.contact.opted_out_at
    return opted_out_at is None or bool(chat.is_warm and chat.last_received_at and chat.last_received_at > opted_out_at)


def is_chatting(chat: Chat) -> bool:
    """Whether the contact wrote a moment ago, so that a message in quiet hours wakes nobody."""
    return chat.last_received_at is not None and timezone.now() - chat.last_received_at < STILL_CHATTING


def lacks_consent(message: Message) -> bool:
    if message.lane in (Lane.REMINDER, Lane.SPARE):
        return message.chat.contact.opted_out_at is not None
    return (message.origin == Origin.API or OPENS in message.details) and not may_write_first(message.chat)


def held_until(message: Message, now: datetime) -> datetime | None:
    """When a message that may not leave now can be looked at again."""
    if message.lane not in INITIATED:
        return None
    allowed = _next_allowed(message, now)
    if allowed == now and message.chat.contact.has_unread_refusals:
        return now + UNREAD_RECHECK
    if allowed == now and is_over_ramp(message, now):
        zone = message.instance.zone
        allowed = _next_allowed(message, day_start(now.astimezone(zone).date() + DAY, zone))
    if allowed == now and message.lane == Lane.SPARE:
        allowed = _next_spare_place(message.instance, now)
    return allowed if allowed > now else None


def spare_per_minute(instance: Instance) -> int:
    """The spare lane sends only while half of the minute's limit is unused, so that a reply finds room."""
    return max(instance.max_per_minute // 2, 1)


def _next_spare_place(instance: Instance, now: datetime) -> datetime:
    recent, most = instance.recent_sends, spare_per_minute(instance)
    return now + timedelta(seconds=max(recent[-most] + 60 - now.timestamp(), 0)) if len(recent) >= most else now


def next_spare_moment(instance: Instance, moment: datetime) -> datetime:
    """When the number's sending window and the clinic's quiet hours next let the spare lane send."""
    moment = _next_in_window(instance, moment)
    quiet = quiet_period(current_clinic(), moment)
    return quiet[1] if quiet else moment


def _next_in_window(instance: Instance, moment: datetime) -> datetime:
    if not (instance.window_start and instance.window_end):
        return moment
    today = moment.astimezone(instance.zone).date()
    day = today if moment < instant(today, instance.window_end, instance.zone) else today + DAY
    return max(moment, instant(day, instance.window_start, instance.zone))


def _next_allowed(message: Message, moment: datetime) -> datetime:
    instance = message.instance
    if message.lane == Lane.SPARE:
        return next_spare_moment(instance, moment)
    if message.lane == Lane.BULK and OPENS not in message.details:
        if not (instance.window_start and instance.window_end):
            return moment
        moment = _next_in_window(instance, moment)
    is_awaited = message.details.get("is_awaited") and is_chatting(message.chat)
    quiet = None if message.ignores_quiet_hours or is_awaited else quiet_period(current_clinic(), moment)
    return quiet[1] if quiet else moment


def ramp_limit(instance: Instance, today: date) -> int:
    days = (today - (instance.first_connected_at or instance.created_at).astimezone(instance.zone).date()).days
    rise = (instance.ramp_end_per_day - instance.ramp_start_per_day) * min(max(days, 0), instance.ramp_days)
    return instance.ramp_start_per_day + rise // instance.ramp_days


def _counts_toward_ramp(message: Message, today: date) -> bool:
    chat = message.chat
    is_initiated = message.lane in INITIATED and not chat.contact.is_group
    return is_initiated and is_first_contact(chat, today)


def is_first_contact(chat: Chat, today: date) -> bool:
    return chat.last_received_at is None and chat.approached_on != today


def room_in_ramp(instance: Instance) -> tuple[int, set[int]]:
    """How many more first contacts the number may make today, and the chats whose queued notices have a place."""
    today = timezone.localdate(timezone=instance.zone)
    queued = Message.objects.filter(
        instance=instance, lane=Lane.REMINDER, due_at__lt=day_start(today + DAY, instance.zone)
    )
    placed = set(queued.filter(chat__last_received_at=None).values_list("chat", flat=True))
    placed.update(Chat.objects.filter(instance=instance, approached_on=today).values_list("pk", flat=True))
    return max(ramp_limit(instance, today) - len(placed), 0), placed


def spare_in_ramp(instance: Instance) -> int:
    """How many more first contacts the spare lane may make today, once every notice has its place."""
    today = timezone.localdate(timezone=instance.zone)
    owed = import_string(settings.RAMP_RESERVE)(instance, day_start(today + DAY, instance.zone))
    return max(room_in_ramp(instance)[0] - owed - math.ceil(ramp_limit(instance, today) * KEPT_FOR_NOTICES), 0)


def is_over_ramp(message: Message, now: datetime) -> bool:
    instance = message.instance
    today = now.astimezone(instance.zone).date()
    if not (instance.has_ramp and _counts_toward_ramp(message, today)):
        return False
    if message.lane == Lane.SPARE:
        return not spare_in_ramp(instance)
    used = Chat.objects.filter(instance=instance, approached_on=today).count()
    if message.lane == Lane.BULK:  # a morning's campaign must leave room for the afternoon's reminders
        used += import_string(settings.RAMP_RESERVE)(instance, day_start(today + DAY, instance.zone))
    return used >= ramp_limit(instance, today)


def count_toward_ramp(message: Message) -> None:
    today = timezone.localdate(timezone=message.instance.zone)
    if _counts_toward_ramp(message, today):
        message.chat.update(approached_on=today)
