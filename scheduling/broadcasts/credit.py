"""Which answers and bookings are put down to a list's message, and a long list's daily totals of them."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull
from django.utils import timezone

from channels_app.models import Chat, Message, Origin
from channels_app.outbound.outbox import ARRIVED
from common.conditions import only_checked
from common.id_lists import IdsOf, id_list
from scheduling.models import Appointment, Broadcast, Recipient, Source
from tenants.clinics.days import Days
from tenants.models.totals import Topic
from tenants.totals.tally import Rows, Tally

# What the phone writes or books in this time is put down to the message.
CREDITED_FOR = timedelta(days=7)
SOON_AFTER = {"created_at__gte": OuterRef("queued_at"), "created_at__lt": OuterRef("queued_at") + CREDITED_FOR}
# A list with no more recipients than these is quick to count on each request.
MANY_RECIPIENTS = 3000


def answers() -> QuerySet[Message]:
    """Those of the outer query's recipient."""
    later = Message.objects.filter(chat=OuterRef("message__chat"), pk__gt=OuterRef("message"))
    return later.filter(origin=Origin.CONTACT, **SOON_AFTER)


def bookings() -> QuerySet[Appointment]:
    """Those of the outer query's recipient."""
    # The plain manager, or the database may walk the clinic's new visits once for each recipient.
    visits: QuerySet[Appointment] = QuerySet(Appointment).filter(patient__contact=OuterRef("contact"), **SOON_AFTER)
    return visits.exclude(status=Appointment.Status.CANCELLED).exclude(source=Source.IMPORT)


def days_of(broadcast: Broadcast) -> Days:
    """From its first message until nothing more is put down to its last."""
    moments = broadcast.recipients.filter(queued_at__isnull=False).values_list("queued_at", flat=True)
    first, last = (moments.order_by(order).first() or broadcast.created_at for order in ("queued_at", "-queued_at"))
    return Days(timezone.localdate(first), timezone.localdate(last + CREDITED_FOR))


def tallies_of(broadcast: Broadcast) -> tuple[Tally, Tally]:
    """Each answer and booking counts on its own day, so a day can be stored while more of them are still to come."""
    return (
        Tally(f"messages of list {broadcast.pk}", partial(_messages, broadcast), Topic.MESSAGES, CREDITED_FOR),
        Tally(f"bookings of list {broadcast.pk}", partial(_bookings, broadcast), Topic.BOOKINGS),
    )


def _messages(broadcast: Broadcast, days: Days) -> Rows:
    """How many messages arrived; the recipients of the others, which may yet change, with them; and who answered."""
    unsettled = ~Q(message__status__in=ARRIVED)
    queued = _written_to(broadcast).filter(days.holds("queued_at"))
    found = queued.aggregate(
        count=Count("pk"), recipients=IdsOf("pk", filter=unsettled), messages=IdsOf("message", filter=unsettled)
    )
    pairs = list(zip(found["recipients"] or (), found["messages"] or (), strict=True))
    received = Message.objects.filter(days.holds("created_at"), origin=Origin.CONTACT)
    phones = Chat.objects.filter(pk__in=id_list(set(received.values_list("chat", flat=True)))).values_list("contact")
    return [(found["count"] - len(pairs), pairs, _credited(broadcast, answers(), days, phones))]


def _bookings(broadcast: Broadcast, days: Days) -> Rows:
    """The recipients who booked."""
    phones = Appointment.objects.filter(days.holds("created_at")).values_list("patient__contact")
    return [_credited(broadcast, bookings(), days, phones)]


def _credited(broadcast: Broadcast, events: QuerySet[Any], days: Days, phones: Iterable[tuple[Any]]) -> list[int]:
    """Starting from the phones that were active on those days, which are far fewer than the recipients."""
    active = _written_to(broadcast).filter(contact__in=id_list({pk for (pk,) in phones if pk}))
    active = active.filter(only_checked(Q(queued_at__gt=days.span[0] - CREDITED_FOR)))
    # With `Exists`, PostgreSQL reads each chat from its start.
    first = Subquery(events.filter(days.holds("created_at")).order_by().values("pk")[:1])
    return list(active.filter(IsNull(first, False)).values_list("pk", flat=True))


def _written_to(broadcast: Broadcast) -> QuerySet[Recipient]:
    return broadcast.recipients.filter(outcome=Recipient.Outcome.QUEUED)
