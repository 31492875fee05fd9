"""What came of a list's message."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

from django.db.models import Count, Exists, F, Q, QuerySet

from channels_app.models import Message, Status
from channels_app.outbound.outbox import PROGRESS
from common.id_lists import id_list
from scheduling.broadcasts import credit
from scheduling.models import Broadcast, Recipient

Outcome = Recipient.Outcome
FIGURES = ["sent", "delivered", "answered", "booked", "not_sent", "waiting"]
ANYONE = Q()
Groups = dict[str, Q]


@dataclass(frozen=True)
class Results:
    waiting: int
    sent: int
    delivered: int
    answered: int
    booked: int
    not_sent: int
    left_out: dict[Recipient.Outcome, int]
    broadcast: Broadcast
    groups: Groups

    def people(self, figure: str) -> QuerySet[Any]:
        """The recipients that one of `FIGURES`, or "left_out", counts."""
        every = _with_status(self.broadcast)
        if figure == "left_out":
            return every.exclude(outcome__in=[Outcome.WAITING, Outcome.QUEUED])
        if figure == "waiting":
            return every.filter(Q(outcome=Outcome.WAITING) | self.groups[figure])
        return every.filter(self.groups[figure], outcome=Outcome.QUEUED)


def results_of(broadcast: Broadcast) -> Results:
    # The plain manager, or the database reads each row for its clinic, when the index has all the rest.
    recipients: QuerySet[Recipient] = QuerySet(Recipient).filter(broadcast=broadcast)
    not_queued = recipients.filter(outcome__in=[outcome for outcome in Outcome if outcome != Outcome.QUEUED])
    counts = dict(not_queued.values_list("outcome").annotate(Count("pk")))
    is_long = recipients.filter(outcome=Outcome.QUEUED)[credit.MANY_RECIPIENTS :].exists()
    figures, groups = _from_totals(broadcast) if is_long else _from_rows(broadcast)
    figures["waiting"] += counts.pop(Outcome.WAITING, 0)
    left_out = {outcome: counts[outcome] for outcome in Outcome if outcome in counts}
    return Results(**figures, left_out=left_out, broadcast=broadcast, groups=groups)


def _with_status(broadcast: Broadcast) -> QuerySet[Any]:
    return broadcast.recipients.annotate(status=F("message__status"), due_at=F("message__due_at"))


def _from_rows(broadcast: Broadcast) -> tuple[Counter[str], Groups]:
    groups = _groups(wrote=Q(Exists(credit.answers())), booked=Q(Exists(credit.bookings())))
    return _count(_with_status(broadcast).filter(outcome=Outcome.QUEUED), groups), groups


def _from_totals(broadcast: Broadcast) -> tuple[Counter[str], Groups]:
    """Only the messages that were not known to have arrived are read again."""
    days = credit.days_of(broadcast)
    rows, bookings = (tally.read(days) for tally in credit.tallies_of(broadcast))
    unsettled = dict(chain.from_iterable(row[1] for row in rows))
    wrote, booked = set[int]().union(*(row[2] for row in rows)), set[int]().union(*bookings)

    def messages_of(recipients: Iterable[int]) -> Q:
        return _one_of(filter(None, map(unsettled.get, recipients)))

    among_them = _groups(wrote=messages_of(wrote), booked=messages_of(booked))
    figures = _count(Message.objects.filter(messages_of(unsettled)), among_them)
    arrived = sum(row[0] for row in rows)
    answered, has_booked = (len(each.difference(unsettled)) for each in (wrote, booked))
    figures.update(sent=arrived, delivered=arrived, answered=answered, booked=has_booked)
    return figures, _groups(wrote=_one_of(wrote), booked=_one_of(booked), unsettled=_one_of(unsettled))


def _groups(*, wrote: Q, booked: Q, unsettled: Q = ANYONE) -> Groups:
    """For messages, or for recipients who have been given their message's `status` and `due_at`."""
    sent = Q(status__in=PROGRESS)
    return {
        "sent": sent,
        # Not every provider reports a delivery, and an answer proves one.
        "delivered": sent & (~Q(status=Status.SENT) | wrote),
        "answered": sent & wrote,
        "booked": sent & booked,
        "not_sent": unsettled & Q(status__in=[Status.FAILED, Status.CANCELLED]),
        "waiting": unsettled & Q(due_at__isnull=False),
    }


def _one_of(ids: Iterable[int]) -> Q:
    return Q(pk__in=id_list(ids))


def _count(rows: QuerySet[Any], groups: Groups) -> Counter[str]:
    return Counter(rows.aggregate(**{name: Count("pk", filter=groups[name]) for name in FIGURES}))
