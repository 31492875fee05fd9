"""How conversations went in a period, and what the model cost. Try it is left out."""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from statistics import median_high
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum

from agents.models import AgentCall, ModelUsage
from channels_app.models import Access, Chat, Contact, Kind, Message, Origin
from dashboard.reports.period import Period
from dashboard.reports.seconds import SecondsBetween
from scheduling.models import WaitlistOffer
from tenants.attention import items_about
from tenants.models import AttentionItem, AttentionKind


@dataclass(frozen=True)
class ModelUse:
    tokens: int
    # None if no request had prices.
    cost: Decimal | None


def testers() -> QuerySet[Contact]:
    """They are few, so excluding them by id is cheaper than joining every row to its contact."""
    return Contact.objects.filter(is_test=True)


def _test_chats() -> QuerySet[Chat]:
    return Chat.objects.filter(contact__in=testers())


def _handed_over(period: Period) -> QuerySet[AttentionItem]:
    items = items_about(Chat).filter(period.holds("created_at"))
    return items.exclude(subject_id__in=_test_chats().values("pk")).order_by()


def handled(period: Period) -> tuple[int, int]:
    """How many conversations the assistant handled alone, and how many needed a person.

    One that nobody was meant to answer, such as a blocked contact's, is in neither.
    """
    messages = Message.objects.filter(period.holds("created_at"))
    shown, received = messages.filter(is_private=False), messages.filter(origin=Origin.CONTACT)
    chats = Chat.objects.filter(pk__in=received.values("chat"), contact__is_test=False, contact__is_group=False)
    written_in = chats.exclude(contact__access=Access.REJECTED)
    answered_by_staff = shown.filter(origin=Origin.HUMAN).values("chat")
    by_staff = Q(pk__in=_handed_over(period).values("subject_id")) | Q(pk__in=answered_by_staff)
    replies = shown.filter(Q(origin=Origin.AGENT, sent_at__isnull=False) | Q(kind=Kind.CALL), chat=OuterRef("pk"))
    counts = written_in.aggregate(
        alone=Count("pk", filter=~by_staff & Q(Exists(replies))), staff=Count("pk", filter=by_staff)
    )
    return counts["alone"], counts["staff"]


def assistants_reply_time(period: Period) -> timedelta | None:
    replies = AgentCall.objects.filter(period.holds("created_at"), message__isnull=False, reply__sent_at__isnull=False)
    return _median_wait(replies.exclude(chat__in=_test_chats()), "message__created_at", "reply__sent_at")


def staffs_reply_time(period: Period) -> timedelta | None:
    taken = _handed_over(period).filter(kind=AttentionKind.HANDOFF, resolved_at__isnull=False)
    return _median_wait(taken, "created_at", "resolved_at")


def _median_wait(rows: QuerySet[Any], since: str, until: str) -> timedelta | None:
    waits = list(rows.order_by().values_list(SecondsBetween(until, since), flat=True))
    return timedelta(seconds=median_high(waits)) if waits else None


def offers_taken(period: Period) -> int:
    taken = WaitlistOffer.objects.filter(period.holds("message__created_at"), outcome=WaitlistOffer.Outcome.TAKEN)
    return taken.exclude(entry__patient__contact__is_test=True).count()


def model_use(period: Period) -> ModelUse:
    used = ModelUsage.objects.filter(period.holds("created_at")).exclude(chat__in=_test_chats())
    return ModelUse(**used.aggregate(tokens=Sum(F("input_tokens") + F("output_tokens"), default=0), cost=Sum("cost")))
