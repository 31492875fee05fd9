"""Bringing each due event in step with its appointment, one at a time for a clinic."""

import random
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from scheduling.calendars import outside_edits
from scheduling.calendars.errors import PASSING, GoogleError, Problem
from scheduling.calendars.google import Google, Json
from scheduling.calendars.health import review_health
from scheduling.calendars.mirror import LEFT_OUT, new_event_id, title_of, wake_writer, wording_digest
from scheduling.models import Appointment, GoogleAccount, LinkedCalendar, MirroredEvent
from tenants.attention import open_items, resolve
from tenants.scope import current_clinic

LEASE = timedelta(seconds=60)
LONGEST_WAIT = timedelta(minutes=15)
# A worker holds a timed wake-up in memory, so longer waits are left to the sweep.
LONGEST_TIMER = timedelta(minutes=1)
# With no access there is nothing to retry. Reconnecting ends the wait.
UNTIL_RECONNECTED = timedelta(days=1)


def write_next_event() -> None:
    claimed = _claim()
    if claimed is None:
        return
    account, event = claimed
    try:
        is_kept = _reconcile(Google(account), event)
    except GoogleError as error:
        rest_until = _retry_later(event, error.problem)
    else:
        _finish(event, is_kept=is_kept)
        rest_until = None
    GoogleAccount.objects.update(busy_until=rest_until)
    if rest_until or MirroredEvent.objects.filter(due_at__lte=timezone.now()).exists():
        wake_writer(at=rest_until)


@transaction.atomic
def _claim() -> tuple[GoogleAccount, MirroredEvent] | None:
    now = timezone.now()
    due = MirroredEvent.objects.filter(due_at__lte=now)
    idle = GoogleAccount.objects.filter(Q(busy_until=None) | Q(busy_until__lte=now))
    account = idle.select_for_update().first()
    if account is None:
        return None
    if not account.is_connected:
        due.update(due_at=now + UNTIL_RECONNECTED)
        return None
    event = due.select_for_update().order_by("due_at", "pk").first()
    if event is None:
        return None
    account.update(busy_until=now + LEASE)
    event.update(attempts=event.attempts + 1, due_at=now + LEASE + _backoff(event.attempts))
    return account, event


def _reconcile(google: Google, event: MirroredEvent) -> bool:
    """Bring one event in step with its appointment. Return False if the event is gone for good."""
    appointments = Appointment.objects.select_related("patient__contact", "professional").exclude(status__in=LEFT_OUT)
    linked = LinkedCalendar.objects.filter(gets_appointments=True, google_id=event.calendar_id)
    appointment = appointments.filter(mirrored_events=event, professional__in=linked.values("professional")).first()
    if appointment is None:
        event.update(starts_at=None, ends_at=None)
        try:
            google.delete_event(event.calendar_id, event.event_id)
        except GoogleError as error:
            # Clearing a calendar that is out of reach must not leave work that can never be done.
            if error.problem not in (Problem.NOT_FOUND, Problem.FORBIDDEN) or linked.exists():
                raise
        return False

    event.appointment, full_names = appointment, google.account.full_names
    wording, digest = _wording(appointment, full_names=full_names), wording_digest(appointment, full_names=full_names)
    times = {"start": _edge(appointment.starts_at), "end": _edge(appointment.ends_at)}
    if (event.starts_at, event.ends_at) != (appointment.starts_at, appointment.ends_at):
        event.update(starts_at=None, ends_at=None)
        _write(google, event, {**wording, **times})
        event.update(starts_at=appointment.starts_at, ends_at=appointment.ends_at, wording_digest=digest)
        outside_edits.record(event, appointment, starts_in_google=appointment.starts_at)
        return True

    # The visit is where we last put it, so any difference is someone's doing in Google, and is not ours to overwrite.
    found = google.find_event(event.calendar_id, event.event_id)
    interval = found.interval if found else None
    if interval and interval[0] == appointment.starts_at and max(interval[1], timezone.now()) < appointment.ends_at:
        # Except a shortening: the visit keeps its length, and Google must not show the rest of it as free.
        google.patch_event(event.calendar_id, event.event_id, times)
    if event.wording_digest != digest:
        if interval:
            google.patch_event(event.calendar_id, event.event_id, wording)
        event.update(wording_digest=digest)
    outside_edits.record(event, appointment, starts_in_google=interval[0] if interval else None)
    return True


def _write(google: Google, event: MirroredEvent, body: Json) -> None:
    was_never_written = not event.wording_digest
    if was_never_written and google.insert_event(event.calendar_id, event.event_id, body):
        return
    if found := google.find_event(event.calendar_id, event.event_id):
        if found.interval and google.patch_event(event.calendar_id, event.event_id, body):
            return
        event.update(event_id=new_event_id())  # a deleted event keeps its id, and Google may refuse to restore it
    if not google.insert_event(event.calendar_id, event.event_id, body):
        raise GoogleError(Problem.UNAVAILABLE)


def _wording(appointment: Appointment, *, full_names: bool) -> Json:
    page = settings.PUBLIC_BASE_URL + reverse("admin:scheduling_appointment_change", args=[appointment.pk])
    return {
        "summary": title_of(appointment, full_names=full_names),
        "description": f"{appointment.professional}\n{page}",
        "extendedProperties": {"private": {"balcao_appointment": str(appointment.pk)}},
    }


def _edge(moment: datetime) -> Json:
    return {"dateTime": timezone.localtime(moment).isoformat(), "timeZone": current_clinic().timezone}


def _finish(event: MirroredEvent, *, is_kept: bool) -> None:
    with transaction.atomic():
        row = MirroredEvent.objects.filter(pk=event.pk)
        unchanged = row.filter(revision=event.revision)
        row.update(attempts=0, problem="")
        if is_kept:
            unchanged.update(due_at=None)
        else:
            resolve(open_items(event))
            unchanged.delete()
    if event.problem:
        review_health()


def _retry_later(event: MirroredEvent, problem: Problem) -> datetime | None:
    """Schedule a retry. If the problem is not this event's alone, return until when to leave Google alone."""
    now = timezone.now()
    wait = _backoff(event.attempts) if problem in PASSING else LONGEST_WAIT
    # A disconnection meanwhile has cleared `due_at`.
    MirroredEvent.objects.filter(pk=event.pk, due_at__isnull=False).update(due_at=now + wait, problem=problem)
    review_health()
    return now + min(wait, LONGEST_TIMER) if problem in PASSING else None


def _backoff(attempts: int) -> timedelta:
    return min(timedelta(seconds=2 ** min(attempts, 10) * random.uniform(1, 1.5)), LONGEST_WAIT)
