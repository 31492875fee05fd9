"""A yes to a read-back: all of its changes are made, or none."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from agents.dialogue.changes import booking, read_backs, rescheduling
from agents.dialogue.changes.who import known_patient
from agents.dialogue.request_list import asks_the_same, changes_in
from agents.dialogue.requests import Reply, Request
from agents.models import Question
from channels_app.models import Chat
from common.errors import Refusal
from scheduling.backends import agenda_for
from scheduling.booking.queries import by_outing, changeable_appointments
from scheduling.booking.reservations import release_holds
from scheduling.booking.trips import join_into_trips
from scheduling.errors import AgendaUnavailable
from scheduling.notices import follow_ups


class NoLongerHolds(Exception):
    """The facts are not those that were read back."""


def agreed_changes(answered: Question, still_open: Question | None) -> list[Request] | None:
    """What a yes to `answered` allows, or None if that read-back was replaced, refused or has lapsed."""
    return changes_in(answered) if still_open and asks_the_same(answered, still_open) else None


def is_made(chat: Chat, change: Request) -> bool:
    """Whether the calendar already shows this change."""
    standing = changeable_appointments(chat.contact)
    if change.goal == "book":
        visits = standing.filter(patient=known_patient(chat.contact, change), service=change.service)
    else:
        visits = standing.filter(pk=change.appointment or 0)
    starts = list(visits.values_list("starts_at", flat=True))
    times = {change.starts_at, *(start for _service, _professional, start in change.stops)}
    return not starts if change.goal == "cancel" else not times.isdisjoint(starts)


def batches(changes: list[Request]) -> list[list[Request]]:
    """A batch is one transaction. An outside agenda has none, so there each goes alone, cancellations last."""
    if len(changes) == 1 or agenda_for().rolls_back:
        return [changes]
    return [[change] for change in sorted(changes, key=lambda change: change.goal == "cancel")]


def carry_out(chat: Chat, *changes: Request) -> Reply | None:
    """The confirmation, or None if any of the changes no longer holds."""
    try:
        with transaction.atomic():
            confirmations = _as_trips([_carry_out_one(chat, change) for change in changes], changes)
    except AgendaUnavailable:
        raise
    except (Refusal, NoLongerHolds):
        return None
    release_holds(chat.contact)
    follow_ups.disarm(chat.contact)
    return read_backs.confirmed_together(confirmations)


def _as_trips(confirmations: list[Reply], changes: Sequence[Request]) -> list[Reply]:
    """Visits that were asked for one by one may still make a trip, which has one confirmation."""
    pairs = zip(confirmations, changes, strict=True)
    booked = [visit for confirmation, change in pairs if change.goal == "book" for visit in confirmation.visits]
    if len(changes) == 1 or not booked:
        return confirmations
    join_into_trips(booked)
    if len(by_outing(booked)) > 1 or any(change.goal != "book" for change in changes):
        return confirmations
    return [read_backs.confirmation(_("Done, your visits are booked!"), booked, zone=changes[0].zone)]


def _carry_out_one(chat: Chat, change: Request) -> Reply:
    confirmation = (booking if change.goal == "book" else rescheduling).carry_out(chat, change)
    if confirmation is None:
        raise NoLongerHolds
    return confirmation
