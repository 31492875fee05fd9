"""What the coverage grid shows for a query string."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from django.core.paginator import Page, Paginator
from django.db.models import Count, Max, Sum
from django.http import QueryDict
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from common.text import digest_of, fold, whole_number
from scheduling.catalog.coverage import NOT_COVERED, Cell, Terms, stated_coverage
from scheduling.catalog.coverage_edits import terms_with
from scheduling.catalog.search import categories, matching
from scheduling.models import Coverage, HealthPlan, Professional, Rate, Service
from scheduling.payments.pricing import plan_prices
from scheduling.wording import spoken_price

CELLS_ON_A_PAGE = 5000
FEWEST_ROWS = 20


class Grid:
    def __init__(self, query: QueryDict) -> None:
        self.query = query
        self.plans = list(HealthPlan.objects.filter(active=True))
        self.professionals = list(Professional.objects.filter(active=True))
        asked = whole_number(query.get("professional", ""))
        self.professional = next((person for person in self.professionals if person.pk == asked), None)
        # Otherwise a change that was meant for one professional would be made for the whole clinic.
        self.is_as_asked = bool(self.professional) == bool(query.get("professional"))
        self.is_narrowed = any(query.get(name) for name in ("q", "category", "service"))
        self.categories = categories()

    @cached_property
    def services(self) -> list[Service]:
        """All that the filters leave, on every page."""
        rows = Service.objects.filter(active=True).only("name", "category")
        rows = rows.filter(professionals=self.professional) if self.professional else rows
        category, only = self.query.get("category"), whole_number(self.query.get("service", ""))
        found = matching(rows, self.query.get("q", ""))
        shown = (each for each in found if category in (None, "", each.category) and only in (0, each.pk))
        return sorted(shown, key=lambda each: (fold(each.category), each.category, fold(each.name)))

    @cached_property
    def page(self) -> Page[Service]:
        size = max(CELLS_ON_A_PAGE // max(len(self.plans), 1), FEWEST_ROWS)
        return Paginator(self.services, size).get_page(self.query.get("p"))

    @property
    def state(self) -> str:
        """What an action on all these services relies on."""
        covered = Coverage.objects.aggregate(Count("pk"), Max("pk"), Sum("price"))
        own = list(Rate.objects.filter(professional=self.professional).values_list()) if self.professional else None
        return digest_of(repr([[each.pk for each in [*self.services, *self.plans]], covered, own]))[:16]

    def groups(self, *, may_change: bool) -> list[tuple[str, list[tuple[Service, SafeString]]]]:
        """The page's services by category, each with its cells. A template takes a second to draw thousands."""
        services = list(self.page)
        stated = stated_coverage([service.pk for service in services])
        shown = terms_with(self.professional, services) if self.professional else stated
        others = self._exceptions(services, stated)
        disabled, exception = "" if may_change else " disabled", _("Exception: %(names)s")

        def cells(service: Service) -> Iterator[str]:
            for plan in self.plans:
                cell = Cell(service.pk, plan.pk)
                is_covered, price = shown.get(cell, NOT_COVERED)
                remark = escape(exception % {"names": ", ".join(others[cell])}) if cell in others else ""
                mark = f' class="b-exception" title="{remark}"' if remark else ""
                box = f'value="{service.pk}:{plan.pk}" aria-labelledby="s{service.pk} p{plan.pk}"'
                paid = "" if price is None else f"<small>{escape(spoken_price(price))}</small>"
                yield f'<td{mark}><input type="checkbox" {box}{" checked" * is_covered}{disabled}>{paid}</td>'

        return [
            (category, [(service, mark_safe("".join(cells(service)))) for service in same])
            for category, same in groupby(services, lambda service: service.category)
        ]

    def _exceptions(self, services: list[Service], stated: dict[Cell, Terms]) -> dict[Cell, list[str]]:
        """Who differs from the clinic in each cell."""
        own = set(Rate.objects.exclude(plan=None).values_list("professional", "plan"))
        names = {each.pk: each.name for each in ([self.professional] if self.professional else self.professionals)}
        found = defaultdict(list)
        for (service, person), prices in plan_prices(services).items() if own else ():
            for plan in (plan.pk for plan in self.plans if person in names and (person, plan.pk) in own):
                if Terms(plan in prices, prices.get(plan)) != stated.get(Cell(service, plan), NOT_COVERED):
                    found[Cell(service, plan)].append(names[person])
        return dict(found)
