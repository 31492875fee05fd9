"""What one row says: a patient, and perhaps a visit."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.phones import is_landline
from common.text import fold, given_name_first
from scheduling.imports.reading import cells, sheets
from scheduling.imports.reading.cells import OtherDateOrder, refuse, text_of, words_of
from scheduling.imports.reading.columns import Layout
from scheduling.imports.reading.record_cells import detail_in, labels_in
from scheduling.imports.reading.words import Words, status_of
from scheduling.imports.records import Record, VisitRow
from scheduling.models import Appointment
from scheduling.models.appointment import EXPECTED
from scheduling.patients.details import Detail, Kind
from tenants.scope import current_clinic

Status = Appointment.Status
TOTAL = re.compile(r"(sub)?tota(l|is|ls)\b")
MOBILE = re.compile(r"mobile|cel|whats|iphone", re.IGNORECASE)
NOT_CANCELLED = {"no", "n", "nao", "false", "falso", "0"}


class Row:
    def __init__(self, layout: Layout, values: Sequence[Any]) -> None:
        self.headings, self.columns, self.values = layout.headings, layout.columns, values
        self.details = layout.details
        self.texts = [text_of(value) for value in values[: sheets.MAX_COLUMNS]]
        self.filled = [text for text in self.texts if text]

    def cell(self, field: str) -> Any:
        return next((self.values[index] for index in self._filled(field)), None)

    def text(self, field: str) -> str:
        return next((self.texts[index] for index in self._filled(field)), "")

    def _filled(self, field: str) -> list[int]:
        return [index for index in self.columns.get(field, ()) if index < len(self.texts) and self.texts[index]]

    def is_no_data(self) -> bool:
        """Whether the row holds no data: it is empty, a total, or the headings again on a new page."""
        field = "name" if "name" in self.columns else "first_name"
        if not self.filled or self.text(field) == self.headings[self.columns[field][0]]:
            return True
        return bool(TOTAL.match(fold(self.filled[0])))

    def name(self) -> str:
        """A column of names may hold them whole, or only the first, beside one of surnames."""
        whole, last = self.text("name"), self.text("last_name")
        if whole and (self.text("first_name") or (last and f" {fold(last)} " in f" {fold(whole.replace(',', ''))} ")):
            return whole
        return " ".join(filter(None, [whole or self.text("first_name"), self.text("middle_name"), last]))

    def fill(self, record: Record, words: Words, *, day_first: bool, is_survey: bool) -> None:
        record.written_name = self.name()
        record.name = given_name_first(record.written_name)
        if any(self.texts[len(self.headings) :]):
            raise Refusal(_("This row has more cells than there are headings. Look for a stray separator."))
        if not any(map(str.isalpha, record.name)) or record.name.startswith(("#", "=")):
            raise Refusal(_("The patient's name is missing."))
        if len(self.filled) == 1 and re.search(r"[\d:;]", record.name):
            raise refuse(_("“%(value)s” looks like a note, not a patient."), record.name)
        words_of(record.name, 120)
        record.birth_date = self._birth_date(day_first)
        if "day" in self.columns or "clock" in self.columns:
            record.visit = self._visit(words, day_first)
        record.phone = "" if is_survey else self._phone()
        record.plan = words_of(self.text("plan"), 120)
        record.external_id = words_of(self.text("external_id"), 128)
        self._fill_details(
            record, [each for each in self.details if each.kind == Kind.DATE or not is_survey], day_first
        )
        if not is_survey:
            self._fill_what_the_desk_wrote(record)

    def _fill_details(self, record: Record, details: list[Detail], day_first: bool) -> None:
        for detail in details:
            if text := self.text(detail.key):
                with self._noting(record, detail.key):
                    if value := detail_in(detail, self.cell(detail.key), text, day_first=day_first):
                        record.details[detail.key] = value

    def _fill_what_the_desk_wrote(self, record: Record) -> None:
        if notes := self.text("desk_notes"):
            with self._noting(record, "desk_notes"):
                record.details["notes"] = words_of(notes, 4000)
        if labels := self.text("labels"):
            with self._noting(record, "labels"):
                record.labels = labels_in(labels)

    @contextmanager
    def _noting(self, record: Record, field: str) -> Iterator[None]:
        try:
            yield
        except OtherDateOrder:
            raise
        except Refusal as refusal:
            where = {"value": self.text(field)[:60], "column": self.headings[self.columns[field][0]], "why": refusal}
            record.add_note(_("“%(value)s”, under “%(column)s”, is left out. %(why)s") % where)

    def _birth_date(self, day_first: bool) -> date | None:
        born = cells.date_of(self.cell("birth_date"), day_first=day_first, is_birth=True)
        if born and not date(1901, 1, 1) <= born <= timezone.localdate():
            raise refuse(_("The birth date “%(value)s” is in the future, or too long ago."), self.text("birth_date"))
        return born

    def _phone(self) -> str:
        """The first number, passing over landlines if there is another."""
        said_mobile = [index for index in self._filled("phone_label") if MOBILE.search(self.texts[index])]
        country, phones, refusals = current_clinic().country, [], []
        for index in sorted(self._filled("phone"), key=lambda index: index - 1 not in said_mobile):
            try:
                phones += cells.phones_of(self.texts[index], country, self.text("area_code"))
            except Refusal as refusal:
                refusals += [] if phones else [refusal]
        if refusals:
            raise refusals[0]
        return min(phones, key=is_landline) if len(phones) > 1 else "".join(phones)

    def _visit(self, words: Words, day_first: bool) -> VisitRow | None:
        if not any(map(self.text, ("day", "clock", "professional", "service"))):
            return None
        starts_at, notes = self._start(day_first), self.text("notes")
        if len(notes) > 4000:
            raise refuse(_("“%(value)s…” is too long."), notes)
        professional, service, status = _each_or_the_first_refusal(
            lambda: words.professional(words_of(self.text("professional"), 120)),
            lambda: words.service(words_of(self.text("service"), 120)),
            lambda: self._status(words),
        )
        if starts_at > timezone.now() and status not in [*EXPECTED, Status.CANCELLED]:
            raise Refusal(_("This visit is marked as over, but its date is in the future."))
        visit_id = words_of(self.text("visit_id"), 128)
        return VisitRow(starts_at, self._minutes(starts_at), professional, service, status, notes, visit_id)

    def _start(self, day_first: bool) -> datetime:
        day_cell, clock_cell = self.cell("day" if "day" in self.columns else "clock"), self.cell("clock")
        start = cells.instant_of(day_cell)
        if start is None:
            day = cells.date_of(day_cell, day_first=day_first)
            if day is None:
                raise Refusal(_("The visit's date is missing."))
            clock = cells.clock_of(day_cell if clock_cell is None else clock_cell)
            if clock is None and clock_cell is not None:
                raise refuse(_("“%(value)s” is not a time. Write it as 14:30."), clock_cell)
            if clock is None or clock == time.min:  # a spreadsheet stores a date with no time as midnight
                raise Refusal(_("The visit's time is missing."))
            start = datetime.combine(day, clock, current_clinic().zone)
        if not 1970 < start.year < 2100:
            raise refuse(_("The date “%(value)s” does not exist."), day_cell)
        return start

    def _minutes(self, start: datetime) -> int | None:
        if self.text("ends"):
            return cells.minutes_of(self.cell("ends"), ending_from=start)
        return cells.minutes_of(self.cell("minutes"))

    def _status(self, words: Words) -> str:
        if (mark := self.text("cancelled")) and fold(mark) not in NOT_CANCELLED:
            return status_of(mark) or Status.CANCELLED  # Acuity writes "noshow" there too
        return words.status(text) if (text := self.text("status")) else Status.BOOKED


def _each_or_the_first_refusal(*lookups: Callable[[], Any]) -> list[Any]:
    """All are tried, so that the owner is asked about every unknown word at once."""
    found, refusals = [], []
    for lookup in lookups:
        try:
            found.append(lookup())
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return found
