"""Saving the rows that say who takes which plan for which service, and at what price."""

import re
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.errors import Refusal
from common.text import fold
from scheduling.imports.catalog import cells
from scheduling.imports.catalog.directory import Directory
from scheduling.imports.catalog.rows import ALL, Row
from scheduling.imports.catalog.wording import in_words
from scheduling.imports.reading.cells import text_of
from scheduling.imports.records import Outcome
from scheduling.imports.saving.plans import is_private, plan_key
from scheduling.models import HealthPlan, Rate, Service


class Key(NamedTuple):
    professional: int
    service: int | None
    plan: int | None


def save_rates(rows: list[Row], directory: Directory) -> None:
    """A row that names a professional is an exception to one that does not, wherever it stands."""
    rates = Rates(directory)
    for row in sorted(rows, key=_exceptions_first):
        try:
            rates.take(row)
        except Refusal as refusal:
            row.problem = str(refusal)
    rates.write()


def _exceptions_first(row: Row) -> tuple[bool, bool]:
    return not _names_one(row, "professional"), _names_one(row, "service")


def _names_one(row: Row, column: str) -> bool:
    return fold(text_of(row.cells.get(column))) not in {"", *ALL}


class Rates:
    def __init__(self, directory: Directory) -> None:
        self.directory, self.plans = directory, directory.plans
        self.stored = {Key(rate.professional_id, rate.service_id, rate.plan_id): rate for rate in Rate.objects.all()}
        self.prices = {key: rate.price for key, rate in self.stored.items()}
        self.exceptions: set[tuple[int, int | None, str]] = set()

    def take(self, row: Row) -> None:
        self._check_names(row)
        service = self.directory.service(row.text("service")) if _names_one(row, "service") else None
        person = self.directory.professional(row.text("professional")) if _names_one(row, "professional") else None
        price, is_taken = cells.price_of(row.cells.get("price")), cells.yes_or_no(row.cells.get("covered")) is not False
        plan_name, service_id = row.text("plan"), service.pk if service else None
        if is_private(plan_name) and is_taken and price is None:
            raise Refusal(_("Give the private price, or choose a health plan."))
        if is_private(plan_name) and person is None:
            self._set_usual_price(row, service or self.directory.service(""), price if is_taken else None)
            return
        everyone = self.directory.offering.get(service.pk) if service else self.directory.professionals
        people = [person.pk] if person else sorted(each.pk for each in everyone or ())
        if not people:
            raise Refusal(_("Nobody offers %(name)s yet, so it cannot be booked.") % {"name": row.name})
        subject = (service_id, plan_key(plan_name))
        said = {(Rate, person, *subject): (is_taken, price)}
        self.directory.check_agrees(said)
        plan = self._plan(row, plan_name) if is_taken else self.plans.listed(plan_name)
        meant = [each for each in people if person or (each, *subject) not in self.exceptions]
        keys = [Key(each, service_id, plan.pk if plan else None) for each in meant]
        if is_taken:
            self._add(row, keys, price)
        elif plan or is_private(plan_name):
            self._remove(row, keys)
        self.directory.note_said(row, said)
        self.exceptions.update([(person.pk, *subject)] if person else [])

    def _check_names(self, row: Row) -> None:
        """A cell that is merged with the one above arrives empty, so an empty one cannot mean "all" or "private"."""
        plan = row.text("plan")
        if "plan" in row.cells and not plan:
            raise Refusal(_("Name the health plan in every row, or write “Private”."))
        if not row.text("service" if "service" in row.cells else "professional"):
            raise Refusal(_("Name the service or the professional in every row, or write “All”."))
        is_a_list = re.search(r"[,;/\n]", str(row.cells.get("plan")).strip()) or row.says_all("plan")
        if is_a_list and not self.plans.listed(plan):
            text = _("“%(value)s” looks like several plans. Give each a row, or first add it under Health plans.")
            raise Refusal(text % {"value": plan})

    def _plan(self, row: Row, name: str) -> HealthPlan | None:
        plan = self.plans.listed(name)
        if plan and not plan.active:
            row.note = _("The plan “%(name)s” is not accepted. Switch it on under Health plans.") % {"name": plan}
        elif not (plan or is_private(name)):
            row.note = _("The plan “%(name)s” is new here, and is added.") % {"name": name}
        return self.plans.listed_or_added(name, is_accepted=True)

    def _set_usual_price(self, row: Row, service: Service, price: Decimal | None) -> None:
        said = {(Service, service.pk, "price"): price}
        self.directory.check_agrees(said)
        self.directory.note_said(row, said)
        if service.price != price:
            row.outcome, row.facts = Outcome.UPDATED, [f"{in_words(service.price)} → {in_words(price)}"]
            service.update(price=price)

    def _add(self, row: Row, keys: list[Key], price: Decimal | None) -> None:
        new = [key for key in keys if key not in self.prices]
        repriced = [key for key in keys if price is not None and self.prices.get(key, price) != price]
        if new:
            text = ngettext("Taken by %(count)s more professional", "Taken by %(count)s more professionals", len(new))
            row.facts.append(text % {"count": len(new)} + ("" if price is None else f": {in_words(price)}"))
        row.facts += dict.fromkeys(f"{in_words(self.prices[key])} → {in_words(price)}" for key in repriced)
        row.outcome = Outcome.UPDATED if repriced else Outcome.NEW if new else Outcome.KNOWN
        self.prices.update(dict.fromkeys([*new, *repriced], price))

    def _remove(self, row: Row, keys: list[Key]) -> None:
        if any(key.plan and key.service and key._replace(service=None) in self.prices for key in keys):
            raise Refusal(_("This plan is taken for all of the professional's services. List them one by one instead."))
        if gone := [key for key in keys if key in self.prices]:
            text = ngettext("Removed for %(count)s professional", "Removed for %(count)s professionals", len(gone))
            row.outcome, row.facts = Outcome.UPDATED, [text % {"count": len(gone)}]
        for key in gone:
            del self.prices[key]

    def write(self) -> None:
        changed = {key for key, rate in self.stored.items() if self.prices.get(key, rate.price) != rate.price}
        for key in changed:
            self.stored[key].price = self.prices[key]
        Rate.objects.bulk_update([self.stored[key] for key in changed], ["price"], batch_size=500)
        Rate.objects.filter(pk__in=[rate.pk for key, rate in self.stored.items() if key not in self.prices]).delete()
        people = {each.pk: each for each in self.directory.professionals}
        services: dict[int | None, Service] = {
            each.pk: each for found in self.directory.services.values() for each in found
        }
        plans: dict[int | None, HealthPlan] = {each.pk: each for each in self.plans.by_key.values()}
        Rate.objects.bulk_create(
            Rate(professional=people[key[0]], service=services.get(key[1]), plan=plans.get(key[2]), price=price)
            for key, price in self.prices.items()
            if key not in self.stored
        )
