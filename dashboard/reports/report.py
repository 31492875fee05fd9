"""A period's figures as the page and its spreadsheet name them, each with the visits that it is counted from."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from common.text import fold
from dashboard.reports import conversations
from dashboard.reports.bookings import CHANNELS, CREDITS, Bookings
from dashboard.reports.occupancy import DIMENSIONS, Occupancy
from dashboard.reports.period import Period
from dashboard.reports.visits import SELECTIONS, TOTALS, Outcomes, names_in
from scheduling.models import Source
from scheduling.wording import spoken_price
from tenants.models import OpeningHours

MONEY = "money"


class Figure(NamedTuple):
    label: str
    value: int | Decimal | None
    unit: str = ""
    basis: str = ""
    # The name under which `Report.ids_behind` gives its visits.
    visits: str = ""


def percent(part: int, whole: int) -> int | None:
    return round(100 * part / whole) if whole else None


def _share(label: str, part: int, whole: int, visits: str = "") -> Figure:
    return Figure(label, percent(part, whole), "%", _("%(part)s of %(whole)s") % {"part": part, "whole": whole}, visits)


def _in(wait: timedelta | None, **unit: int) -> int | None:
    return None if wait is None else round(wait / timedelta(**unit))


class Report:
    def __init__(self, period: Period, dimension: str) -> None:
        self.period, self.dimension = period, dimension
        self.bookings, self.outcomes, self.occupancy = Bookings(period), Outcomes(period, dimension), Occupancy(period)

    @cached_property
    def model(self) -> conversations.ModelUse:
        return conversations.model_use(self.period)

    @property
    def returns(self) -> list[Figure]:
        after_hours = self._worth(_("Of that, outside desk hours"), "after_hours")
        if not OpeningHours.objects.exists():
            after_hours = Figure(after_hours.label, None, basis=_("The desk's hours are not set"))
        on_the_page = self._worth(_("Booked on the booking page"), "on_the_page")
        cost = self.model.cost if self.model.tokens else Decimal(0)
        tokens = _("%(count)s tokens") % {"count": self.model.tokens}
        return [
            self._worth(_("Booked by the assistant"), "by_assistant"),
            after_hours,
            *([on_the_page] if self.bookings.worth("on_the_page").visits else []),
            self._worth(_("Refilled from the waitlist"), "from_waitlist"),
            Figure(
                _("The model's cost (US$)"),
                None if cost is None else round(Decimal(cost), 2),
                basis=_("The model's prices are not set") if cost is None else tokens,
            ),
        ]

    def _worth(self, label: str, name: str) -> Figure:
        worth = self.bookings.worth(name)
        basis = _("Visits: %(count)s. Attended so far: %(value)s.")
        basis %= {"count": worth.visits, "value": spoken_price(worth.attended)}
        if worth.unpriced:
            basis += " " + _("With no price: %(count)s.") % {"count": worth.unpriced}
        return Figure(label, round(worth.value, 2), MONEY, basis, name)

    @property
    def agenda(self) -> list[Figure]:
        total, (taken, worked) = self.outcomes.total, self.occupancy.total
        hours = _("%(part)s of %(whole)s hours") % {"part": round(taken / 60), "whole": round(worked / 60)}
        missed_unconfirmed = total["no_shows"] - total["missed_confirmed"]
        return [
            Figure(_("Bookings"), sum(count for _channel, count in self.channels), visits="all"),
            Figure(_("Occupancy"), percent(taken, worked), "%", hours, "occupancy"),
            _share(_("Visits confirmed"), total["confirmed"], total["visits"], "visits"),
            _share(_("No-shows"), total["no_shows"], total["attended"] + total["no_shows"], "no_shows"),
            _share(
                _("No-shows if confirmed"), total["missed_confirmed"], total["marked_confirmed"], "marked_confirmed"
            ),
            _share(
                _("No-shows if not confirmed"), missed_unconfirmed, total["marked_unconfirmed"], "marked_unconfirmed"
            ),
        ]

    @property
    def desk(self) -> list[Figure]:
        alone, with_staff = conversations.handled(self.period)
        assistant, staff = (
            conversations.assistants_reply_time(self.period),
            conversations.staffs_reply_time(self.period),
        )
        in_chats, cost = self.bookings.count(Source.ASSISTANT), self.model.cost
        return [
            _share(_("Conversations handled with no person"), alone, alone + with_staff),
            Figure(
                _("The assistant answers in"),
                _in(assistant, seconds=1),
                " s",
                _("Median, over the last 30 days at most"),
            ),
            Figure(_("A person answers a handoff in"), _in(staff, minutes=1), " min", _("Median")),
            Figure(_("Waitlist offers taken"), conversations.offers_taken(self.period)),
            Figure(_("Tokens per booking in a chat"), round(self.model.tokens / in_chats) if in_chats else None),
            Figure(_("Cost per booking in a chat (US$)"), round(cost / in_chats, 4) if in_chats and cost else None),
        ]

    @property
    def channels(self) -> list[tuple[Source, int]]:
        return [(channel, self.bookings.count(channel)) for channel in CHANNELS]

    @property
    def has_occupancy(self) -> bool:
        return self.dimension in DIMENSIONS

    @cached_property
    def breakdown(self) -> list[dict[str, Any]]:
        names, counted = names_in(self.dimension), self.outcomes.rows
        occupied = self.occupancy.by(self.dimension) if self.has_occupancy else {}
        rows = [
            {
                "key": key,
                "name": names[key],
                "occupancy": percent(*occupied.get(key, (0, 0))),
                **counted.get(key, dict.fromkeys(TOTALS, 0)),
            }
            for key in counted.keys() | occupied.keys()
        ]
        return sorted(rows, key=lambda row: (-row["visits"], fold(row["name"])))

    def ids_behind(self, name: str, only: dict[str, Any]) -> Sequence[int] | None:
        """`only` narrows them to a row of the breakdown. None if no figure has that name."""
        if name == "all":
            return list(self.bookings.all.values_list("pk", flat=True))
        if name in CREDITS:
            return self.bookings.ids_of(name)
        if name != "occupancy" and name not in SELECTIONS:
            return None
        visits = self.occupancy.visits if name == "occupancy" else self.outcomes.all.filter(SELECTIONS[name])
        return list(visits.filter(**only).order_by("starts_at", "pk").values_list("pk", flat=True))
