"""The services, professionals and plans that a file's rows name, and what earlier rows have said of them."""

import re
from collections.abc import Hashable
from typing import Any

from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold
from scheduling.imports.catalog.rows import ALL, Row
from scheduling.imports.reading.cells import text_of
from scheduling.imports.reading.columns import spelling_of
from scheduling.imports.reading.words import TITLE, called, the_only
from scheduling.imports.saving.plans import Plans, plan_key
from scheduling.models import Location, Professional, Service


class Directory:
    def __init__(self) -> None:
        self.professionals = list(Professional.objects.all())
        self.services: dict[str, list[Service]] = {}
        for service in Service.objects.all():
            self.add(service)
        self.plans = Plans()
        self.locations = {plan_key(each.name): each for each in Location.objects.all()}
        # Who offers each service, by its id.
        self.offering: dict[int, set[Professional]] = {}
        people = {person.pk: person for person in self.professionals}
        offers = Professional.services.through.objects.filter(professional__in=list(people))
        for service_id, person_id in offers.values_list("service", "professional"):
            self.offering.setdefault(service_id, set()).add(people[person_id])
        self._called: dict[str, list[Professional]] = {}
        self._said: dict[Hashable, tuple[Any, Row]] = {}

    def add(self, row: Service | Professional) -> None:
        if isinstance(row, Service):
            self.services.setdefault(spelling_of(row.name), []).append(row)
        else:
            self.professionals.append(row)
            self._called.clear()

    def services_called(self, name: str) -> list[Service]:
        found = self.services.get(spelling_of(name), [])
        return [each for each in found if each.active] or found

    def professionals_called(self, name: str) -> list[Professional]:
        """With or without the title, but "Dr. Silva" is not "Dra. Silva"."""
        if name and name not in self._called:
            found = called(self.professionals, name)
            self._called[name] = [each for each in found if {_sex(each.name), _sex(name)} != {"f", "m"}]
        return self._called.get(name, [])

    def service(self, name: str) -> Service:
        return the_only(self.services_called(name), name, _("service"))

    def professional(self, name: str) -> Professional:
        return the_only(self.professionals_called(name), name, _("professional"))

    def every_service(self) -> list[Service]:
        return [service for found in self.services.values() for service in found]

    def services_in(self, cell: Any) -> list[Service] | None:
        """Those that a cell lists by name or by category. None if it is empty, and an empty list if it says "All"."""
        text = ";".join(filter(None, map(text_of, str(cell or "").splitlines())))
        if not text or fold(text) in ALL:
            return [] if text else None
        found: list[Service] = []
        for name in filter(None, [text] if self.services_called(text) else map(str.strip, text.split(";"))):
            of_category = [each for each in self.every_service() if spelling_of(each.category) == spelling_of(name)]
            found += of_category if of_category and not self.services_called(name) else [self.service(name)]
        return list(dict.fromkeys(found))

    def location(self, name: str) -> Location | None:
        if name and plan_key(name) not in self.locations:
            raise Refusal(_("No location here is called “%(name)s”.") % {"name": name})
        return self.locations[plan_key(name)] if name else None

    def add_location(self, row: Row) -> None:
        """Only the column of locations adds one. In brackets, an unknown word is more likely a remark."""
        name = row.text("location")
        if (
            name
            and plan_key(name) not in self.locations
            and not (re.search("[,;/]| e | and ", name) or row.says_all("location"))
        ):
            self.locations[plan_key(name)] = Location.objects.create(name=name)
            row.note = _("The location “%(name)s” is new here, and is added. Give it an address.") % {"name": name}

    def check_agrees(self, values: dict[Any, Any]) -> None:
        """Of two rows that contradict each other, the first stands and the second is a problem."""
        for key, value in values.items():
            if key in self._said and self._said[key][0] != value:
                earlier = self._said[key][1]
                text = _("Row %(row)s already says something else of this.") % {"row": earlier.line}
                raise Refusal(f"{earlier.sheet}: {text}" if earlier.sheet else text)

    def note_said(self, row: Row, values: dict[Any, Any]) -> None:
        self._said.update({key: (value, row) for key, value in values.items() if key not in self._said})


def _sex(name: str) -> str:
    title = TITLE.match(fold(name))
    return {"dr": "m", "doutor": "m", "dra": "f", "doutora": "f"}.get(title[1], "") if title else ""
