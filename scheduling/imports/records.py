"""What each row of a file says: a patient, and perhaps a visit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, islice
from typing import Any

from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold
from scheduling.imports import cells, sheets
from scheduling.imports.cells import OtherDateOrder, refuse, text_of, words_of
from scheduling.imports.columns import HEADER_WITHIN, Header, find_header
from scheduling.models import Appointment, DateOrder
from tenants.scope import current_clinic

Status = Appointment.Status
STATUS_WORDS = {
    Status.BOOKED: r"agendad[oa]|marcad[oa]|pendente|a confirmar|nao confirmad[oa]|"
    r"booked|scheduled|pending|unconfirmed",
    Status.CONFIRMED: r"confirmad[oa]|confirmed",
    Status.COMPLETED: r"(atendid|realizad|concluid|finalizad)[oa]|compareceu|completed?|done|attended|seen|checked out",
    Status.NO_SHOW: r"falt(a|ou)|nao compareceu|ausente|no.?show|missed",
    Status.CANCELLED: r"(cancelad|desmarcad)[oa]|cancelou|desmarcou|cancell?ed",
}
TOTAL = re.compile(r"(sub)?tota(l|is|ls)\b")
MONTH_FIRST_COUNTRIES = {"US", "PR", "PH"}


@dataclass
class ImportedAppointment:
    starts_at: datetime
    minutes: int | None
    professional: str
    service: str
    status: str
    notes: str


@dataclass
class Record:
    sheet: str
    line: int
    name: str = ""
    phone: str = ""
    birth_date: date | None = None
    plan: str = ""
    external_id: str = ""
    visit: ImportedAppointment | None = None
    problem: str = ""
    # Set when it is saved: whether the row added a patient or a visit.
    is_new: bool = False


def usual_date_order() -> str:
    return DateOrder.MONTH_FIRST if current_clinic().country in MONTH_FIRST_COUNTRIES else DateOrder.DAY_FIRST


class Reading:
    """A file's records. With no `date_order` it is the clinic's, and a date that contradicts it stops the reading."""

    def __init__(self, data: bytes, date_order: str = "") -> None:
        self.data, self.is_order_stated = data, bool(date_order)
        self.day_first = (date_order or usual_date_order()) == DateOrder.DAY_FIRST
        # The columns and sheets that were not understood.
        self.left_out: list[str] = []

    def count(self) -> int:
        """Count the records, raising any error that refuses the whole file.

        Phones are skipped: they cannot cause one, and are the slowest cells to read.
        """
        return sum(1 for _record in self._records(skips_phones=True))

    def __iter__(self) -> Iterator[Record]:
        return self._records(skips_phones=False)

    def _records(self, *, skips_phones: bool) -> Iterator[Record]:
        count, has_header, self.left_out = 0, False, []
        for sheet in sheets.sheets_of(self.data):
            top = list(islice(sheet.lines, HEADER_WITHIN))
            header = find_header(top)
            if header is None:
                self.left_out += [sheet.name] if top else []
                continue
            has_header, columns = True, header.columns()
            used = set(chain(*columns.values()))
            self.left_out += [heading for index, heading in enumerate(header.headings) if heading and index not in used]
            columns = {**columns, "phone": []} if skips_phones else columns
            for line, values in chain(top[header.line :], sheet.lines):
                if any(values) and (record := self._record(Record(sheet.name, line), Row(header, columns, values))):
                    count += 1
                    if count > sheets.MAX_ROWS:
                        limit = number_format(sheets.MAX_ROWS, force_grouping=True)
                        raise Refusal(_("The file has more than %(count)s rows. Split it in parts.") % {"count": limit})
                    yield record
        if not has_header:
            raise Refusal(
                _("No column of names was found. Put a row of headings on top, such as Name, Phone, Birth date.")
            )
        if not count:
            raise Refusal(_("The file has headings, but no rows below them."))

    def _record(self, record: Record, row: "Row") -> Record | None:
        if row.is_no_data():
            return None
        record.name = " ".join(filter(None, map(row.text, ("name", "middle_name", "last_name"))))
        try:
            row.fill(record, day_first=self.day_first)
        except Refusal as refusal:
            if isinstance(refusal, OtherDateOrder) and not self.is_order_stated:
                text = _("Row %(row)s: %(problem)s Other dates may be swapped too, so say which order the file uses.")
                raise OtherDateOrder(text % {"row": record.line, "problem": refusal}) from refusal
            record.name, record.problem = record.name[:120], str(refusal)
        return record


class Row:
    def __init__(self, header: Header, columns: dict[str, list[int]], values: Sequence[Any]) -> None:
        self.header, self.columns, self.values = header, columns, values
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
        if not self.filled or self.text("name") == self.header.headings[self.columns["name"][0]]:
            return True
        return bool(TOTAL.match(fold(self.filled[0])))

    def fill(self, record: Record, *, day_first: bool) -> None:
        if any(self.texts[len(self.header.headings) :]):
            raise Refusal(_("This row has more cells than there are headings. Look for a stray separator."))
        if not any(map(str.isalpha, record.name)) or record.name.startswith(("#", "=")):
            raise Refusal(_("The patient's name is missing."))
        if len(self.filled) == 1 and re.search(r"[\d:;]", record.name):
            raise refuse(_("“%(value)s” looks like a note, not a patient."), record.name)
        words_of(record.name, 120)
        record.birth_date = self._birth_date(day_first)
        if "day" in self.columns or "clock" in self.columns:
            record.visit = self._appointment(day_first)
        record.phone = self._phone()
        record.plan = words_of(self.text("plan"), 120)
        record.external_id = words_of(self.text("external_id"), 128)

    def _birth_date(self, day_first: bool) -> date | None:
        born = cells.date_of(self.cell("birth_date"), day_first=day_first, is_birth=True)
        if born and not date(1901, 1, 1) <= born <= timezone.localdate():
            raise refuse(_("The birth date “%(value)s” is in the future, or too long ago."), self.text("birth_date"))
        return born

    def _phone(self) -> str:
        """The first number, passing over Brazilian landlines if there is another."""
        country, phones, refusals = current_clinic().country, [], []
        for index in self._filled("phone"):
            try:
                phones += cells.phones_of(self.texts[index], country, self.text("area_code"))
            except Refusal as refusal:
                refusals += [] if phones else [refusal]
        if refusals:
            raise refusals[0]
        return min(phones, key=lambda phone: phone.startswith("+55") and len(phone) == 13, default="")

    def _appointment(self, day_first: bool) -> ImportedAppointment | None:
        if not any(map(self.text, ("day", "clock", "professional", "service"))):
            return None
        starts_at = self._start(day_first)
        names = (words_of(self.text(field), 120) for field in ("professional", "service"))
        notes = self.text("notes")
        if len(notes) > 4000:
            raise refuse(_("“%(value)s…” is too long."), notes)
        return ImportedAppointment(starts_at, self._minutes(starts_at), next(names), next(names), self._status(), notes)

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
        field = "ends" if self.text("ends") else "minutes"
        if not (text := self.text(field)):
            return None
        if field == "minutes" and (
            plain := re.fullmatch(r"(\d{1,3}(?:[.,]\d\d?)?|\d[.,]\d+E\+?0?\d) ?(?:min\w*)?", text, re.I)
        ):
            minutes = round(float(plain[1].replace(",", ".")))
        else:
            clock = cells.clock_of(cells.instant_of(text) or self.cell(field)) or time.min
            minutes = clock.hour * 60 + clock.minute - (start.hour * 60 + start.minute if field == "ends" else 0)
        if not 5 <= minutes <= 12 * 60:
            raise refuse(_("“%(value)s” does not give a length of 5 minutes to 12 hours."), text)
        return minutes

    def _status(self) -> str:
        if not (text := self.text("status")):
            return Status.BOOKED
        for status, words in STATUS_WORDS.items():
            if re.fullmatch(words, fold(text)):
                return status
        raise refuse(_("Unknown status “%(value)s”. Use booked, confirmed, completed, no-show or cancelled."), text)
