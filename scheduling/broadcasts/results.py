"""What came of a list's message."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from channels_app.models import Message, Origin, Status
from channels_app.outbound.outbox import PROGRESS
from scheduling.models import Appointment, Broadcast, Recipient, Source

Outcome = Recipient.Outcome
# What the phone writes or books in this time is put down to the message.
CREDITED_FOR = timedelta(days=7)


@dataclass(frozen=True)
class Results:
    waiting: int
    sent: int
    delivered: int
    answered: int
    booked: int
    not_sent: int
    left_out: dict[Recipient.Outcome, int]


def groups() -> dict[str, Q]:
    """Which recipients each figure counts."""
    soon_after = {"created_at__gte": OuterRef("queued_at"), "created_at__lt": OuterRef("queued_at") + CREDITED_FOR}
    wrote = Message.objects.filter(
        chat=OuterRef("message__chat"), pk__gt=OuterRef("message"), origin=Origin.CONTACT, **soon_after
    )
    # The plain manager, or the database may walk the clinic's new visits once for each recipient.
    visits: QuerySet[Appointment] = QuerySet(Appointment).filter(patient__contact=OuterRef("contact"), **soon_after)
    booked = visits.exclude(status=Appointment.Status.CANCELLED).exclude(source=Source.IMPORT)
    sent = Q(message__status__in=PROGRESS)
    return {
        "sent": sent,
        # Not every provider reports a delivery, and an answer proves one.
        "delivered": sent & (~Q(message__status=Status.SENT) | Q(Exists(wrote))),
        "answered": sent & Q(Exists(wrote)),
        "booked": sent & Q(Exists(booked)),
        "not_sent": Q(message__status__in=[Status.FAILED, Status.CANCELLED]),
        "waiting": Q(outcome=Outcome.WAITING) | Q(message__due_at__isnull=False),
        "left_out": ~Q(outcome__in=[Outcome.WAITING, Outcome.QUEUED]),
    }


def results_of(broadcast: Broadcast) -> Results:
    counts = dict(broadcast.recipients.order_by().values_list("outcome").annotate(Count("pk")))
    figures = {name: Count("pk", filter=condition) for name, condition in groups().items() if name != "left_out"}
    written: dict[str, Any] = broadcast.recipients.filter(outcome=Outcome.QUEUED).aggregate(**figures)
    written["waiting"] += counts.pop(Outcome.WAITING, 0)
    counts.pop(Outcome.QUEUED, 0)
    return Results(**written, left_out={outcome: counts[outcome] for outcome in Outcome if outcome in counts})
