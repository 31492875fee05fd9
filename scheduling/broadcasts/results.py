"""What came of a list's message."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, Q, QuerySet

from channels_app.models import Status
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
    # Which recipients each figure counts.
    groups: Groups


def results_of(broadcast: Broadcast) -> Results:
    # The plain manager, or the database reads each row for its clinic, when the index has all the rest.
    recipients: QuerySet[Recipient] = QuerySet(Recipient).filter(broadcast=broadcast)
    counts = dict(recipients.values_list("outcome").annotate(Count("pk")))
    is_long = counts.pop(Outcome.QUEUED, 0) > credit.MANY_RECIPIENTS
    figures, groups = _from_totals(broadcast) if is_long else _from_rows(broadcast)
    figures["waiting"] += counts.pop(Outcome.WAITING, 0)
    left_out = {outcome: counts[outcome] for outcome in Outcome if outcome in counts}
    return Results(**figures, left_out=left_out, groups=groups)


def _from_rows(broadcast: Broadcast) -> tuple[Counter[str], Groups]:
    groups = _groups(wrote=Q(Exists(credit.answers())), booked=Q(Exists(credit.bookings())))
    return _count(broadcast.recipients.filter(outcome=Outcome.QUEUED), groups), groups


def _from_totals(broadcast: Broadcast) -> tuple[Counter[str], Groups]:
    """Only the recipients whose message was not known to have arrived are read again."""
    days = credit.days_of(broadcast)
    messages, bookings = (tally.read(days) for tally in credit.tallies_of(broadcast))
    unsettled, wrote = (set[int]().union(*(row[place] for row in messages)) for place in (1, 2))
    booked = set[int]().union(*bookings)
    among_them = _groups(wrote=_one_of(wrote & unsettled), booked=_one_of(booked & unsettled))
    figures = _count(Recipient.objects.filter(_one_of(unsettled)), among_them)
    arrived = sum(row[0] for row in messages)
    figures.update(sent=arrived, delivered=arrived, answered=len(wrote - unsettled), booked=len(booked - unsettled))
    return figures, _groups(wrote=_one_of(wrote), booked=_one_of(booked), unsettled=_one_of(unsettled))


def _groups(*, wrote: Q, booked: Q, unsettled: Q = ANYONE) -> Groups:
    sent = Q(message__status__in=PROGRESS)
    return {
        "sent": sent,
        # Not every provider reports a delivery, and an answer proves one.
        "delivered": sent & (~Q(message__status=Status.SENT) | wrote),
        "answered": sent & wrote,
        "booked": sent & booked,
        "not_sent": unsettled & Q(message__status__in=[Status.FAILED, Status.CANCELLED]),
        "waiting": Q(outcome=Outcome.WAITING) | unsettled & Q(message__due_at__isnull=False),
        "left_out": ~Q(outcome__in=[Outcome.WAITING, Outcome.QUEUED]),
    }


def _one_of(ids: set[int]) -> Q:
    return Q(pk__in=id_list(ids))


def _count(recipients: QuerySet[Recipient], groups: Groups) -> Counter[str]:
    return Counter(recipients.aggregate(**{name: Count("pk", filter=groups[name]) for name in FIGURES}))
