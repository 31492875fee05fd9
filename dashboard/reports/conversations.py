from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.db.models import Count, DurationField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from agents.models import AgentCall, ModelUsage
from channels_app.models import Chat, Contact, Message, Origin
from scheduling.models import Appointment, Patient, Professional, Source, WaitlistOffer
from scheduling.models.appointment import ATTENDED
from tenants.attention import items_about
from tenants.clinics.hours import DAY, day_start, days_between
from tenants.models import AttentionItem, AttentionKind
from tenants.scope import current_clinic

Status = Appointment.Status
CHANNELS = [Source.ASSISTANT, Source.PHONE, Source.WAITLIST, Source.STAFF, Source.API]
OUTCOMES = {
    "visits": Count("pk", filter=~Q(status__in=[Status.CANCELLED, Status.DISPLACED])),
    "confirmed": Count(
        "pk", filter=Q(confirmed_at__isnull=False) & ~Q(status__in=[Status.CANCELLED, Status.DISPLACED])
    ),
    "attended": Count("pk", filter=Q(status__in=ATTENDED)),
    "no_shows": Count("pk", filter=Q(status=Status.NO_SHOW)),
    "cancelled": Count("pk", filter=Q(status=Status.CANCELLED)),
}


def percent(part: int, whole: int) -> int | None:
    return round(100 * part / whole) if whole else None


def _testers() -> QuerySet[Contact]:
    """The test contacts. They are few, so excluding them by id is cheaper than joining every row to its contact."""
    return Contact.objects.filter(is_test=True)


def _median_wait(rows: QuerySet[Any], since: str, until: str) -> timedelta | None:
    waits = rows.annotate(wait=ExpressionWrapper(F(until) - F(since), DurationField())).order_by("wait")
    count = rows.count()
    return waits.values_list("wait", flat=True)[count // 2] if count else None


@dataclass(frozen=True)
class Report:
    first_day: date
    last_day: date

    @property
    def days(self) -> list[date]:
        return days_between(self.first_day, self.last_day)

    @cached_property
    def span(self) -> tuple[datetime, datetime]:
        return day_start(self.first_day), day_start(self.last_day + DAY)

    def during(self, field: str) -> Q:
        return Q(**{f"{field}__gte": self.span[0], f"{field}__lt": self.span[1]})

    @property
    def _appointments(self) -> QuerySet[Appointment]:
        pretended = Patient.objects.filter(contact__in=_testers())
        return Appointment.objects.exclude(patient__in=pretended).exclude(source=Source.IMPORT)

    @cached_property
    def bookings(self) -> Counter[tuple[date, str]]:
        """Bookings counted by the day on which they were made, and by channel."""
        made, zone = self._appointments.filter(self.during("created_at")), current_clinic().zone
        return Counter((at.astimezone(zone).date(), source) for at, source in made.values_list("created_at", "source"))

    @cached_property
    def by_channel(self) -> dict[Source, int]:
        return {channel: sum(self.bookings[day, channel] for day in self.days) for channel in CHANNELS}

    @cached_property
    def by_professional(self) -> list[dict[str, Any]]:
        """Each professional's outcomes, for the appointments in these days whose time has come."""
        held = self._appointments.filter(self.during("starts_at"), starts_at__lte=timezone.now())
        names = dict(Professional.objects.values_list("pk", "name"))
        rows = held.values("professional").annotate(**OUTCOMES).order_by("professional")
        return [{**row, "name": names[row["professional"]]} for row in rows]

    @cached_property
    def outcomes(self) -> dict[str, int]:
        return {name: sum(row[name] for row in self.by_professional) for name in OUTCOMES}

    @cached_property
    def conversations(self) -> dict[str, int]:
        """Count the conversations in which a patient wrote or rang, and those of them that needed no person."""
        messages = Message.objects.filter(self.during("created_at"), chat=OuterRef("pk"))
        active = Chat.objects.filter(last_message_at__gte=self.span[0], contact__is_test=False)
        needed_a_person = Exists(messages.filter(origin=Origin.HUMAN)) | Q(
            pk__in=self._handed_over.values("subject_id")
        )
        written_in = active.filter(Exists(messages.filter(origin=Origin.CONTACT)))
        return written_in.aggregate(all=Count("pk"), alone=Count("pk", filter=~needed_a_person))

    @property
    def _handed_over(self) -> QuerySet[AttentionItem]:
        return items_about(Chat).filter(self.during("created_at")).order_by()

    @cached_property
    def assistants_reply_time(self) -> timedelta | None:
        replies = AgentCall.objects.filter(
            self.during("created_at"), message__isnull=False, reply__sent_at__isnull=False
        )
        return _median_wait(replies.filter(chat__contact__is_test=False), "message__created_at", "reply__sent_at")

    @cached_property
    def staffs_reply_time(self) -> timedelta | None:
        taken = self._handed_over.filter(kind=AttentionKind.HANDOFF, resolved_at__isnull=False)
        return _median_wait(taken, "created_at", "resolved_at")

    @cached_property
    def refilled(self) -> int:
        taken = WaitlistOffer.objects.filter(self.during("message__created_at"), outcome=WaitlistOffer.Outcome.TAKEN)
        return taken.exclude(entry__patient__contact__is_test=True).count()

    @cached_property
    def model(self) -> dict[str, Any]:
        """The model's tokens and cost, in all and for each booking in a chat.

        The cost is None if no request had prices.
        """
        used = ModelUsage.objects.filter(self.during("created_at"))
        used = used.exclude(chat__in=Chat.objects.filter(contact__in=_testers()))
        totals = used.aggregate(tokens=Sum(F("input_tokens") + F("output_tokens"), default=0), cost=Sum("cost"))
        bookings = self.by_channel[Source.ASSISTANT]
        cost: Decimal | None = totals["cost"]
        return {
            **totals,
            "tokens_each": round(totals["tokens"] / bookings) if bookings else None,
            "cost_each": cost / bookings if bookings and cost is not None else None,
        }
