"""Saving a catalog file's rows. An empty cell changes nothing, and a row with a problem is left out whole."""

import re
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

from django.db import transaction
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold
from scheduling.catalog.coverage import lock_catalog
from scheduling.catalog.hours import offer_extra_hours
from scheduling.catalog.records import save_professional, save_service
from scheduling.imports.catalog import cells
from scheduling.imports.catalog.columns import Subject
from scheduling.imports.catalog.directory import Directory
from scheduling.imports.catalog.hours import days_in, save_rota_row, with_days
from scheduling.imports.catalog.rates import save_rates
from scheduling.imports.catalog.rows import ALL, Row
from scheduling.imports.catalog.wording import in_words
from scheduling.imports.reading.cells import minutes_of, text_of, words_of
from scheduling.imports.records import Outcome
from scheduling.models import Professional, Service, WorkingHours


@transaction.atomic
def save_catalog(rows: list[Row], *, is_preview: bool) -> None:
    """A preview does all the same, and is rolled back."""
    lock_catalog()  # or two files could add one service
    saver, good = Saver(), [row for row in rows if not row.problem]
    hours_before: dict[Professional, list[WorkingHours]] = {}
    steps: list[tuple[list[Subject], Callable[[Row], None]]] = [
        ([Subject.PROFESSIONALS, Subject.ROTAS], saver.directory.add_location),
        ([Subject.PROFESSIONALS], saver.professional),
        ([Subject.SERVICES], saver.service),
        ([Subject.ROTAS], partial(save_rota_row, directory=saver.directory, hours_before=hours_before)),
    ]
    for subjects, save in steps:
        for row in (row for row in good if row.subject in subjects and not row.problem):
            try:
                save(row)
            except Refusal as refusal:
                row.problem = str(refusal)
    save_rates([row for row in good if row.subject == Subject.RATES], saver.directory)
    for person, before in hours_before.items():
        offer_extra_hours(person, before, WorkingHours.objects.filter(professional=person))
    transaction.set_rollback(is_preview)


class Saver:
    def __init__(self) -> None:
        self.directory = Directory()
        # The services whose professionals this file has named. A further row adds to them.
        self.reassigned: set[int] = set()

    def professional(self, row: Row) -> None:
        name, directory = row.text("professional"), self.directory
        is_known = not name or directory.professionals_called(name)
        stored = directory.professional(name) if is_known else Professional(name=name)
        values = _given(**_ages(row), active=cells.yes_or_no(row.cells.get("active")))
        days = days_in(row, directory)
        directory.check_agrees(_about(stored, values | days))
        person, facts = _changed(stored, values)
        hours, about_hours = with_days(stored, days)
        if facts or about_hours or not stored.pk:
            save_professional(person, hours=hours if about_hours else None)
        if not (hours or row.note):
            row.note = _("With no working hours, nobody can be booked with this professional.")
        self._keep(row, stored, person, values | days, [*facts, *about_hours])

    def service(self, row: Row) -> None:
        name, directory = row.text("service"), self.directory
        stored = directory.service(name) if not name or directory.services_called(name) else Service(name=name)
        values = _given(
            category=_line(row, "category", 60),
            other_names=_other_names(row),
            code=cells.code_of(row.cells.get("code")),
            duration_minutes=minutes_of(row.cells.get("minutes")),
            first_visit_minutes=minutes_of(row.cells.get("first_visit_minutes")),
            price=cells.price_of(row.cells.get("price")),
            first_visit_price=cells.price_of(row.cells.get("first_visit_price")),
            **_ages(row),
            is_return=cells.yes_or_no(row.cells.get("is_return")),
            preparation_hours=cells.whole_number_of(row.cells.get("preparation_hours"), 24 * 30, "h|horas?|hours?"),
            preparation=cells.lines_of(row.cells.get("preparation"), 1500) or None,
            what_to_bring=_line(row, "what_to_bring", 300),
            active=cells.yes_or_no(row.cells.get("active")),
        )
        directory.check_agrees(_about(stored, values))
        before, named = directory.offering.get(stored.pk, set()), self._people(row.cells.get("professional"))
        if "price" in values and directory.plans.listed(row.sheet):
            raise Refusal(_("This sheet is named after a health plan. Add a column for the plan."))
        if not stored.pk:
            self._check_is_one_service(row, has_details=bool(values or named))
        people = named | before if stored.pk in self.reassigned or not named else named
        usual = {} if stored.pk else {"duration_minutes": stored.duration_minutes}  # so that the preview shows it
        service, facts = _changed(stored, usual | values)
        if people != before:
            facts.append(f"{_('Offered by')}: {', '.join(sorted(person.name for person in people))}")
        if facts or not stored.pk:
            save_service(service, offered_by=list(people) if people != before else None)
        directory.offering[service.pk] = people
        self.reassigned |= {service.pk} if named else set()
        if service.active and not people:
            row.note = _("Nobody offers %(name)s yet, so it cannot be booked.") % {"name": service}
        self._keep(row, stored, service, values, facts)

    def _check_is_one_service(self, row: Row, *, has_details: bool) -> None:
        if not has_details and row.cells.keys() - {"service", ""}:
            raise Refusal(_("The row has only a name, as a title does. If it is a service, give its length or price."))
        if sum(bool(self.directory.services_called(part)) for part in re.split("[,;]", row.text("service"))) > 1:
            raise Refusal(_("The row names several services. Give each a row."))

    def _people(self, cell: Any) -> set[Professional]:
        text = ";".join(filter(None, map(text_of, str(cell or "").splitlines())))
        if fold(text) in ALL:
            return {person for person in self.directory.professionals if person.active}
        is_one_name = ";" not in text and self.directory.professionals_called(text)  # as in "Prado, Helena"
        names = [text] if is_one_name else re.split(";" if ";" in text else r"[,/|]| e | and ", text)
        return {self.directory.professional(name.strip()) for name in names if name.strip()}

    def _keep(self, row: Row, stored: Any, saved: Service | Professional, values: dict, facts: list[str]) -> None:
        if stored.pk:
            vars(stored).update(vars(saved))
            row.outcome, row.facts = Outcome.UPDATED if facts else Outcome.KNOWN, facts
        else:
            self.directory.add(saved)
            row.outcome, row.facts = Outcome.NEW, [capfirst(str(saved._meta.verbose_name)), *facts]
        self.directory.note_said(row, _about(saved, values))


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _line(row: Row, column: str, limit: int) -> str | None:
    return words_of(text_of(row.cells.get(column)), limit) or None


def _other_names(row: Row) -> str | None:
    return words_of(re.sub(r" ?[;\n] ?", ", ", cells.lines_of(row.cells.get("other_names"), 300)), 300) or None


def _ages(row: Row) -> dict[str, int | None]:
    return {name: cells.age_of(row.cells.get(name)) for name in ("min_age", "max_age")}


def _about(row: Service | Professional, values: dict[str, Any]) -> dict[Any, Any]:
    return {(type(row), row.pk, name): value for name, value in values.items()}


def _changed(stored: Any, values: dict[str, Any]) -> tuple[Any, list[str]]:
    """A copy with these values, and each change in words."""
    changed, facts = copy(stored), []
    for name, value in values.items():
        old = getattr(stored, name)
        if (stored.pk or not value) and (old == value or (isinstance(old, str) and old.split() == value.split())):
            continue
        setattr(changed, name, value)
        before = f"{in_words(old)} → " if stored.pk else ""
        facts.append(f"{capfirst(stored._meta.get_field(name).verbose_name)}: {before}{in_words(value)}")
    return changed, facts
