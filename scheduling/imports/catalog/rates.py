"""Saving the rows that say which plan covers which service, a professional's exceptions, and their prices."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.errors import Refusal
from common.text import fold
from scheduling.catalog.coverage import BATCH, NOT_COVERED, Cell, Terms, set_coverage, stated_coverage
from scheduling.imports.catalog import cells
from scheduling.imports.catalog.directory import Directory
from scheduling.imports.catalog.rows import ALL, Row
from scheduling.imports.catalog.wording import in_words
from scheduling.imports.reading.cells import text_of
from scheduling.imports.records import Outcome
from scheduling.imports.saving.plans import is_private, plan_key
from scheduling.models import HealthPlan, Professional, Rate, Service
from tenants.clinics.revisions import revise
from tenants.scope import current_clinic


class Key(NamedTuple):
    professional: Professional
    service: Service | None
    plan: HealthPlan | None


def save_rates(rows: list[Row], directory: Directory) -> None:
    """A row for one service outranks a row for all, wherever it stands."""
    rates = Rates(directory)
    for row in sorted(rows, key=_most_specific_first):
        try:
            rates.take(row)
        except Refusal as refusal:
            row.problem = str(refusal)
    rates.write()


def _most_specific_first(row: Row) -> tuple[bool, bool]:
    return not _names_one(row, "professional"), not _names_one(row, "service")


def _names_one(row: Row, column: str) -> bool:
    return fold(text_of(row.cells.get(column))) not in {"", *ALL}


class Rates:
    def __init__(self, directory: Directory) -> None:
        self.directory, self.plans = directory, directory.plans
        stored = Rate.objects.select_related("professional", "service", "plan")
        self.stored = {Key(rate.professional, rate.service, rate.plan): rate for rate in stored}
        self.own = {key: Terms(rate.accepted, rate.price) for key, rate in self.stored.items()}
        self.coverage = stated_coverage()
        # What this file has said of coverage.
        self.said: dict[Cell, Terms] = {}
        self.named: set[tuple[Service | None, str]] = set()

    def take(self, row: Row) -> None:
        self._check_names(row)
        service = self.directory.service(row.text("service")) if _names_one(row, "service") else None
        person = self.directory.professional(row.text("professional")) if _names_one(row, "professional") else None
        price, is_taken = cells.price_of(row.cells.get("price")), cells.yes_or_no(row.cells.get("covered")) is not False
        terms, plan_name = Terms(True, price) if is_taken else NOT_COVERED, row.text("plan")
        if is_private(plan_name) and is_taken and price is None:
            raise Refusal(_("Give the private price, or choose a health plan."))
        if is_private(plan_name) and person is None:
            self._set_usual_price(row, service or self.directory.service(""), terms.price)
            return
        said = {(Rate, person, service, plan_key(plan_name)): terms}
        self.directory.check_agrees(said)
        self.directory.note_said(row, said)
        # A professional's "no" is kept even for a new plan, which a later row may cover.
        plan = self._plan(row, plan_name) if is_taken or person else self.plans.listed(plan_name)
        if person:
            self._set_own(row, Key(person, service, plan), terms)
            return
        self.named.add((service, plan_key(plan_name)))
        if plan:
            self._set_coverage(row, service, plan, terms)

    def _check_names(self, row: Row) -> None:
        """In a CSV file, a cell merged with the one above is empty. So an empty one cannot mean "all" or "private"."""
        plan = row.text("plan")
        if "plan" in row.cells and not plan:
            raise Refusal(_("Name the health plan in every row, or write “Private”."))
        if not row.text("service" if "service" in row.cells else "professional"):
            raise Refusal(_("Name the service or the professional in every row, or write “All”."))
        is_a_list = re.search(r"[,;/\n]", str(row.cells.get("plan")).strip()) or row.says_all("plan")
        if is_a_list and not (row.is_from_a_grid or self.plans.listed(plan)):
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

    def _set_own(self, row: Row, key: Key, terms: Terms) -> None:
        old = self.own.get(key)
        if key.plan or terms.is_covered:
            self.own[key] = _keeping_price(old, terms)
            _report(row, old, self.own[key], is_private=key.plan is None)
        elif old:
            row.outcome, row.facts = Outcome.UPDATED, [f"{in_words(self.own.pop(key).price)} → {in_words(None)}"]

    def _set_coverage(self, row: Row, service: Service | None, plan: HealthPlan, terms: Terms) -> None:
        meant = [Cell(each.pk, plan.pk) for each in ([service] if service else self._not_named_with(plan))]
        before = {cell: self.said.get(cell, self.coverage.get(cell, NOT_COVERED)) for cell in meant}
        self.said |= {cell: _keeping_price(old, terms) for cell, old in before.items()}
        if changed := [cell for cell in meant if self.said[cell] != before[cell]]:
            old = next((before[cell] for cell in changed if before[cell].is_covered), None)
            _report(row, old, self.said[changed[0]])
            if not service:
                row.facts.append(
                    ngettext("%(count)s service", "%(count)s services", len(changed)) % {"count": len(changed)}
                )
        if service and not terms.is_covered and (takers := self._taking_all_the_same(service, plan)):
            row.note = _("It is still taken, as an exception, by: %(names)s.") % {"names": ", ".join(takers)}

    def _not_named_with(self, plan: HealthPlan) -> list[Service]:
        name = plan_key(plan.name)
        return [each for each in self.directory.every_service() if (each, name) not in self.named]

    def _taking_all_the_same(self, service: Service, plan: HealthPlan) -> list[str]:
        return sorted(
            person.name
            for person in self.directory.offering.get(service.pk, ())
            if self.own.get(Key(person, service, plan), self.own.get(Key(person, None, plan), NOT_COVERED)).is_covered
        )

    def write(self) -> None:
        set_coverage(self.said)
        changed, new = [], []
        for key, (accepted, price) in self.own.items():
            values: dict[str, Any] = {"accepted": accepted, "price": price}
            if (rate := self.stored.get(key)) is None:
                new.append(Rate(**key._asdict(), **values))
            elif (rate.accepted, rate.price) != (accepted, price):
                changed.append(Rate(pk=rate.pk, **values))
        Rate.objects.bulk_update(changed, ["accepted", "price"], batch_size=BATCH)
        Rate.objects.filter(pk__in=[rate.pk for key, rate in self.stored.items() if key not in self.own]).delete()
        Rate.objects.bulk_create(new, batch_size=BATCH)
        revise(current_clinic().pk)


def _keeping_price(old: Terms | None, new: Terms) -> Terms:
    """An empty price changes nothing."""
    return old if old and old.is_covered and new == Terms(True) else new


def _report(row: Row, old: Terms | None, new: Terms, *, is_private: bool = False) -> None:
    def words(terms: Terms) -> str:
        if not terms.is_covered:
            return _("Not covered")
        if terms.price is None:
            return _("Covered")
        price = in_words(terms.price)
        return price if is_private else _("Covered, and the patient pays %(price)s") % {"price": price}

    if old != new:
        row.outcome = Outcome.UPDATED if old else Outcome.NEW
        row.facts = [f"{words(old)} → {words(new)}" if old else words(new)]
