"""What a clinic's model has cost this month, against what it may."""

from datetime import date
from decimal import Decimal

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from agents.models import Assistant, ModelUsage
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.clinics.hours import day_start
from tenants.models import AttentionKind
from tenants.scope import current_clinic

WARNINGS = {AttentionKind.BUDGET_LOW: Decimal("0.8"), AttentionKind.BUDGET_SPENT: Decimal(1)}
# The prices of a million input, cached and output tokens.
Prices = tuple[Decimal, ...]


def prices_of(assistant: Assistant) -> Prices:
    """The prices of the model in use, or an empty tuple if none were given."""
    if not assistant.has_own_model:
        return tuple(settings.OPENAI_PRICES)
    if assistant.input_price is None or assistant.output_price is None:
        return ()
    cached_price = assistant.input_price if assistant.cached_price is None else assistant.cached_price
    return assistant.input_price, cached_price, assistant.output_price


def cost_of(usage: ModelUsage, prices: Prices) -> Decimal | None:
    tokens = max(usage.input_tokens - usage.cached_tokens, 0), usage.cached_tokens, usage.output_tokens
    return (
        sum((price * count for price, count in zip(prices, tokens, strict=True)), Decimal(0)) / 10**6
        if prices
        else None
    )


def limit_of(assistant: Assistant) -> Decimal | None:
    limits = [assistant.monthly_budget, None if assistant.has_own_model else current_clinic().model_allowance]
    return min((limit for limit in limits if limit is not None), default=None)


def _this_month() -> date:
    return timezone.localdate().replace(day=1)


def spent_this_month() -> Decimal:
    since = day_start(_this_month())
    return ModelUsage.objects.filter(created_at__gte=since).aggregate(cost=Sum("cost", default=0))["cost"]


def is_spent(assistant: Assistant) -> bool:
    limit = limit_of(assistant)
    if limit is None:
        return False
    return (assistant.spent if assistant.spent_in == _this_month() else recount().spent) >= limit


@transaction.atomic
def recount() -> Assistant:
    """Add up the month's spending again, when a month begins or the limit changes."""
    assistant, _made = Assistant.objects.select_for_update(no_key=True).get_or_create()
    resolve(open_items(assistant).filter(kind__in=WARNINGS))
    assistant.update(spent=0, spent_in=_this_month())
    _add(assistant, spent_this_month())
    return assistant


@transaction.atomic
def spend(cost: Decimal) -> None:
    if assistant := Assistant.objects.select_for_update(no_key=True).filter(spent_in=_this_month()).first():
        _add(assistant, cost)


def _add(assistant: Assistant, cost: Decimal) -> None:
    before, limit = assistant.spent, limit_of(assistant)
    assistant.update(spent=before + cost)
    for kind, share in WARNINGS.items():
        if limit and before < limit * share <= assistant.spent:
            ask_for_attention(kind, assistant, f"US$ {assistant.spent:.2f} / {limit:.2f}")
