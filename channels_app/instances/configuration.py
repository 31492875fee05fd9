"""Changing how a number behaves: its settings and its queue rules."""

from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from channels_app.instances.records import instances
from channels_app.models import Instance, Lane, Message, Status
from channels_app.outbound.outbox import wake_sender
from channels_app.outbound.send_rules import pause_after_send
from channels_app.outbound.staff_alerts import tell_owner
from common.errors import Refusal
from tenants.clinics.hours import instant, quiet_period
from tenants.install import note_resumed
from tenants.models import Clinic
from tenants.scope import current_clinic

MODE_NOTICES = {
    True: _("Business mode is now on: the assistant answers anyone who writes."),
    False: _("Business mode is now off: each new contact waits for your approval."),
}


@transaction.atomic
def change_settings(instance: Instance, **values: object) -> None:
    """Change only these fields. Messages already queued are judged again by the new rules."""
    stored = Instance.objects.select_for_update(no_key=True).get(pk=instance.pk)
    was_in_business_mode = stored.business_mode
    stored.update(**values)
    _check_queue_rules(stored)
    if values.keys() & {"window_start", "window_end", "timezone"} and _never_opens(stored, current_clinic()):
        problem = _(
            "This window lies wholly inside the clinic's quiet hours (%(start)s to %(end)s), so it would never open."
        )
        hours = {"start": f"{current_clinic().quiet_from:%H:%M}", "end": f"{current_clinic().quiet_until:%H:%M}"}
        raise Refusal(problem % hours, field="send_window")
    for name, value in values.items():
        setattr(instance, name, value)

    if values.get("suspended") is False:
        note_resumed(stored.clinic_id)
    if stored.business_mode != was_in_business_mode:
        tell_owner(stored, MODE_NOTICES[stored.business_mode])
    if values.keys() - {"business_mode", "welcome_message", "debounce_ms", "adapts_debounce"}:
        now = timezone.now()
        judge_held_again(Message.objects.filter(instance=stored))
        stored.update(next_send_at=stored.next_send_at and min(stored.next_send_at, now + pause_after_send(stored)))
        wake_sender(stored)


def judge_held_again(messages: QuerySet[Message]) -> None:
    """A rule changed, so make due those that a rule is holding."""
    now = timezone.now()
    messages.filter(due_at__gt=now, status=Status.QUEUED, attempts=0, lane__gte=Lane.REMINDER).update(due_at=now)


def _check_queue_rules(instance: Instance) -> None:
    if not instance.unsafe_pacing:
        least, _jitter, most = instance.traits.fastest_safe_pace
        if instance.min_interval_ms < least:
            raise Refusal(
                _("Below %(least)s needs unsafe pacing to be allowed.") % {"least": least}, field="min_interval_ms"
            )
        if instance.max_per_minute > most:
            raise Refusal(
                _("Above %(most)s needs unsafe pacing to be allowed.") % {"most": most}, field="max_per_minute"
            )
    start, end = instance.window_start, instance.window_end
    if (start is None) != (end is None):
        raise Refusal(_("Give both ends of the window, or neither."), field="send_window")
    if start and end and end <= start:
        raise Refusal(_("The window must end after it starts, on the same day."), field="send_window")
    if instance.ramp_end_per_day < instance.ramp_start_per_day:
        raise Refusal(_("The warm-up cannot end below where it starts."), field="ramp")


def _never_opens(instance: Instance, clinic: Clinic) -> bool:
    if instance.window_start is None or instance.window_end is None:
        return False
    zone = ZoneInfo(instance.timezone or clinic.timezone)
    today = timezone.localdate(timezone=zone)
    quiet = quiet_period(clinic, instant(today, instance.window_start, zone))
    return quiet is not None and quiet[1] >= instant(today, instance.window_end, zone)


def check_windows_open(clinic: Clinic) -> None:
    """Refuse quiet hours that cover the whole sending window of any number."""
    for instance in instances():
        if _never_opens(instance, clinic):
            problem = _("These quiet hours cover the whole sending window of %(number)s. Change that window first.")
            raise Refusal(problem % {"number": instance}, field="quiet_from")
