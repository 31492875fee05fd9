"""How conversations went in a period, and what the model cost. Try it is left out.

Its share is taken off after the daily totals are read, so that none of them depends on whose a chat is.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from itertools import chain
from statistics import median_high

from django.db.models import Case, Count, F, Q, QuerySet, Sum, When
from django.utils import timezone

from agents.models import AgentCall, ModelUsage
from agents.tasks import CALLS_KEPT_FOR
from channels_app.models import Access, Chat, Contact, Kind, Message, Origin
from channels_app.outbound.outbox import ARRIVED
from common.id_lists import id_list
from dashboard.reports.period import Period
from dashboard.reports.seconds import SecondsBetween
from scheduling.models import WaitlistOffer
from tenants.attention import items_about
from tenants.clinics.days import Days
from tenants.models import AttentionItem, AttentionKind
from tenants.models.totals import Topic
from tenants.totals.tally import Rows, Tally, add_up

WAIT = SecondsBetween("reply__sent_at", "message__created_at")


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
    rows = CHATS.read(period)
    wrote, answered, by_staff, queued = (set[int]().union(*(row[place] for row in rows)) for place in range(4))
    answered.update(_chats_in(Message.objects.filter(pk__in=id_list(queued), sent_at__isnull=False)))
    wrote -= _not_to_be_answered()
    by_staff.update(_handed_over(period).values_list("subject_id", flat=True))
    return len(wrote & answered - by_staff), len(wrote & by_staff)


def _not_to_be_answered() -> set[int]:
    # Apart, so that each uses its index. No group has a phone.
    kinds = testers(), Contact.objects.filter(phone="", is_group=True), Contact.objects.filter(access=Access.REJECTED)
    first, *others = (Chat.objects.filter(contact__in=contacts).values_list("pk", flat=True) for contacts in kinds)
    return set(first.union(*others))


def _chats_in(messages: QuerySet[Message]) -> set[int]:
    return set(messages.values_list("chat", flat=True))


def _chats_of(days: Days) -> Rows:
    """The ids of the chats that were written in, answered, and written in by staff, and of the replies still queued."""
    shown = Message.objects.filter(days.holds("created_at"), is_private=False)
    received = Message.objects.filter(days.holds("created_at"), origin=Origin.CONTACT)
    replies = shown.filter(Q(sent_at__isnull=False) | Q(due_at__isnull=False), origin=Origin.AGENT)
    # In one query, so that a reply that leaves the queue meanwhile is on one side or the other.
    found = list(replies.values_list("chat", Case(When(due_at__isnull=False, then="pk"))))
    answered = {chat for chat, queued in found if not queued} | _chats_in(received.filter(kind=Kind.CALL))
    by_staff, queued = _chats_in(shown.filter(origin=Origin.HUMAN)), [queued for _chat, queued in found if queued]
    return [(list(_chats_in(received)), list(answered), list(by_staff), queued)]


CHATS = Tally("chats", _chats_of, Topic.MESSAGES)


def assistants_reply_time(period: Period) -> timedelta | None:
    days = Days(max(period.first_day, timezone.localdate(timezone.now() - CALLS_KEPT_FOR)), period.last_day)
    rows = WAITS.read(days)
    unsettled = AgentCall.objects.filter(pk__in=id_list(pk for _waits, ids in rows for pk in ids))
    waits = Counter(chain(*(waits for waits, _ids in rows), _waits_of(unsettled)))
    waits -= Counter(_waits_of(_replied(days).filter(chat__in=_test_chats())))
    return _median(list(waits.elements()))


def _replied(days: Days) -> QuerySet[AgentCall]:
    return AgentCall.objects.filter(days.holds("created_at"), message__isnull=False, reply__isnull=False)


def _waits_of(calls: QuerySet[AgentCall]) -> Iterable[float]:
    return calls.filter(reply__sent_at__isnull=False).values_list(WAIT, flat=True)


def _count_waits(days: Days) -> Rows:
    """The seconds that each reply that arrived took, and the ids of the other calls, whose replies may go again."""
    calls = list(_replied(days).values_list("pk", Case(When(reply__status__in=ARRIVED, then=WAIT))))
    return [([wait for _pk, wait in calls if wait is not None], [pk for pk, wait in calls if wait is None])]


WAITS = Tally("waits for the assistant", _count_waits, Topic.CALLS)


def staffs_reply_time(period: Period) -> timedelta | None:
    taken = _handed_over(period).filter(kind=AttentionKind.HANDOFF, resolved_at__isnull=False)
    return _median(list(taken.values_list(SecondsBetween("resolved_at", "created_at"), flat=True)))


def _median(seconds: list[float]) -> timedelta | None:
    return timedelta(seconds=median_high(seconds)) if seconds else None


def offers_taken(period: Period) -> int:
    taken = WaitlistOffer.objects.filter(period.holds("message__created_at"), outcome=WaitlistOffer.Outcome.TAKEN)
    return taken.exclude(entry__patient__contact__is_test=True).count()


def model_use(period: Period) -> ModelUse:
    of_tests = _use_of(ModelUsage.objects.filter(period.holds("created_at"), chat__in=_test_chats()))
    rows = [*USE.read(period), [-value for value in of_tests]]
    tokens, priced, millionths = add_up(rows, by=0)[()]
    return ModelUse(tokens, Decimal(millionths) / 10**6 if priced else None)


def _use_of(requests: QuerySet[ModelUsage]) -> list[int]:
    """Their tokens, how many of them had prices, and their cost in millionths of a dollar."""
    tokens = Sum(F("input_tokens") + F("output_tokens"), default=0)
    sums = requests.aggregate(tokens=tokens, priced=Count("cost"), dollars=Sum("cost", default=0))
    return [sums["tokens"], sums["priced"], round(sums["dollars"] * 10**6)]


USE = Tally("model use", lambda days: [_use_of(ModelUsage.objects.filter(days.holds("created_at")))], Topic.MODEL_USE)
