"""What several visits cost together."""

from collections.abc import Iterable
from decimal import Decimal

from scheduling.availability.need import Need, Slot
from scheduling.payments.pricing import price_of

# A visit's price, and whether a plan pays for it.
Priced = tuple[Decimal | None, bool]


def prices_of(stops: Iterable[tuple[Need, Slot]]) -> list[Priced]:
    return [(price_of(need, slot.professional, slot.starts_at), need.plan is not None) for need, slot in stops]


def total_of(prices: list[Priced]) -> Decimal | None:
    """None if a private visit has no price, as a sum would then promise too little."""
    if any(price is None and not by_plan for price, by_plan in prices):
        return None
    return sum((price for price, _by_plan in prices if price), Decimal(0))
