"""A file's records, read one at a time."""

from collections.abc import Iterator
from itertools import chain, islice

from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.imports.catalog.columns import layout_of
from scheduling.imports.choices import LEFT_OUT, Answers, Choices, Kind, Question
from scheduling.imports.reading import sheets
from scheduling.imports.reading.cells import MONTH_FIRST_COUNTRIES, OtherDateOrder, text_of
from scheduling.imports.reading.columns import HEADER_WITHIN, Layout, find_header
from scheduling.imports.reading.rows import Row
from scheduling.imports.reading.survey import Samples, Survey
from scheduling.imports.reading.words import Words
from scheduling.imports.records import Record
from scheduling.models import DateOrder
from tenants.scope import current_clinic


def usual_date_order() -> str:
    return DateOrder.MONTH_FIRST if current_clinic().country in MONTH_FIRST_COUNTRIES else DateOrder.DAY_FIRST


class Reading:
    """With no `date_order` it is the clinic's, and a date that contradicts it stops the reading."""

    def __init__(self, data: bytes, date_order: str, answers: Answers) -> None:
        self.data, self.is_order_stated = data, bool(date_order)
        self.day_first = (date_order or usual_date_order()) == DateOrder.DAY_FIRST
        self.choices = Choices(answers)
        self.words = Words(self.choices)
        # Filled in by `survey`, as far as it gets.
        self.samples: list[Samples] = []
        self.unread_sheets: list[str] = []

    def survey(self) -> Survey:
        """Read it through, raising any error that refuses the whole file.

        Phones and most details are skipped: they cannot cause one, and are the slowest cells to read.
        """
        survey, unread = Survey(), []
        for sheet, layout, lines in self._sheets():
            samples = Samples(layout.questions() if layout else {})
            if layout and layout.has_names:
                self.samples.append(samples)
                self._survey_sheet(survey, samples, sheet, _rows(layout, lines))
                layout.check()
            else:
                self.unread_sheets.append(sheet)
                unread.append(samples)
                for _number, values in islice(lines, HEADER_WITHIN):
                    samples.add([text_of(value) for value in values])
        if not self.samples:
            self.samples = unread
            raise Refusal(_("No column of names was found. Say which it is, or put a row of headings on top."))
        if not survey.rows:
            raise Refusal(_("The file has headings, but no rows below them."))
        return survey

    def _survey_sheet(self, survey: Survey, samples: Samples, sheet: str, rows: Iterator[tuple[int, Row]]) -> None:
        for number, row in rows:
            samples.add(row.texts)
            survey.add(self._record(Record(sheet, number), row, is_survey=True))
            sheets.check_rows(survey.rows, sheets.MAX_ROWS)

    def questions(self) -> list[Question]:
        columns = {question.key: question for samples in self.samples for question in samples.settled()}
        return [*columns.values(), *self.words.questions.values()]

    def left_out(self) -> list[str]:
        columns = [each.text for each in self.questions() if each.kind == Kind.COLUMN and each.value == LEFT_OUT]
        return list(filter(None, dict.fromkeys([*columns, *self.unread_sheets])))

    def __iter__(self) -> Iterator[Record]:
        for sheet, layout, lines in self._sheets():
            if layout and layout.has_names:
                yield from (self._record(Record(sheet, number), row) for number, row in _rows(layout, lines))

    def _sheets(self) -> Iterator[tuple[str, Layout | None, Iterator[sheets.Line]]]:
        """Each that is not empty, with the lines under its headings."""
        for sheet in sheets.sheets_of(self.data):
            if top := list(islice(sheet.lines, HEADER_WITHIN)):
                header = None if layout_of(top) else find_header(top)  # the catalog's sheets hold no patients
                below = chain(top[header.line if header else 0 :], sheet.lines)
                yield sheet.name, Layout(header, self.choices) if header else None, below

    def _record(self, record: Record, row: Row, *, is_survey: bool = False) -> Record:
        try:
            row.fill(record, self.words, day_first=self.day_first, is_survey=is_survey)
        except Refusal as refusal:
            if isinstance(refusal, OtherDateOrder) and not self.is_order_stated:
                text = _("Row %(row)s: %(problem)s Other dates may be swapped too, so say which order the file uses.")
                raise OtherDateOrder(text % {"row": record.line, "problem": refusal}) from refusal
            record.name, record.problem = record.name[:120], str(refusal)
        return record


def _rows(layout: Layout, lines: Iterator[sheets.Line]) -> Iterator[tuple[int, Row]]:
    rows = ((number, Row(layout, values)) for number, values in lines if any(values))
    return ((number, row) for number, row in rows if not row.is_no_data())
