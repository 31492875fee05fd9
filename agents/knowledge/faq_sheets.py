"""Common questions from a spreadsheet, with the question in one column and its answer in another."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from django.db import transaction
from django.utils.translation import gettext as _

from agents.knowledge.files import plain_text
from common.errors import Refusal
from common.text import storable, words_in
from scheduling.catalog.coverage import lock_catalog
from scheduling.imports.reading.merged_cells import Line
from scheduling.imports.reading.sheets import SEPARATORS, check_rows, sheets_of
from tenants.clinics.revisions import revise
from tenants.models import FaqEntry
from tenants.scope import current_clinic

MAX_ROWS = 2000
HEADER_WITHIN = 10
# How an .xlsx and an old .xls file begin.
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
QUESTION = {"pergunta", "perguntas", "duvida", "duvidas", "question", "questions", "pregunta", "preguntas"}
ANSWER = {"resposta", "respostas", "answer", "answers", "respuesta", "respuestas"}


def import_faqs(data: bytes) -> tuple[int, int]:
    """How many were added, and how many got a new answer. A bad row refuses the whole file."""
    rows = list(islice(_rows(_lines(data)), MAX_ROWS + 1))
    check_rows(len(rows), MAX_ROWS)
    if not rows:
        raise Refusal(_("The file has no questions under its headings."))
    with transaction.atomic():
        lock_catalog()
        stored = {_wording(entry): entry for entry in FaqEntry.objects.all()}
        given = {_wording(entry): entry for entry in rows}
        added = [entry for wording, entry in given.items() if wording not in stored]
        changed = [entry for wording, entry in stored.items() if given.get(wording, entry).answer != entry.answer]
        for entry in changed:
            entry.answer = given[_wording(entry)].answer
        FaqEntry.objects.bulk_create(added)
        FaqEntry.objects.bulk_update(changed, ["answer"], batch_size=200)
        revise(current_clinic().pk)
    return len(added), len(changed)


def _lines(data: bytes) -> Iterator[Line]:
    if data.startswith(WORKBOOKS):
        yield from (line for sheet in sheets_of(data)[:1] for line in sheet.lines)
        return
    text = plain_text(data)
    separator = max(SEPARATORS, key=text.lstrip().partition("\n")[0].count)
    try:
        yield from enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True), 1)
    except csv.Error as error:
        raise Refusal(_("The file is damaged, or is not an Excel workbook. Save it again as .xlsx or CSV.")) from error


def _wording(entry: FaqEntry) -> tuple[str, ...]:
    return tuple(words_in(entry.question))


def _rows(lines: Iterator[Line]) -> Iterator[FaqEntry]:
    columns = _columns(lines)
    for number, cells in lines:
        by_place = {place: storable(str(cell)).strip() for place, cell in enumerate(cells) if cell is not None}
        question, answer = (by_place.get(place, "") for place in columns)
        if not (question or answer):
            continue
        if not (0 < len(question) <= 200 and 0 < len(answer) <= 2000):
            problem = _("Row %(row)s needs a question of up to 200 characters, and an answer of up to 2,000.")
            raise Refusal(problem % {"row": number})
        yield FaqEntry(question=question, answer=answer)


def _columns(lines: Iterator[Line]) -> list[int]:
    for _number, cells in islice(lines, HEADER_WITHIN):
        places = {word: place for place, cell in enumerate(cells) for word in words_in(str(cell))[:1]}
        if QUESTION.intersection(places) and ANSWER.intersection(places):
            return [min(places[word] for word in names.intersection(places)) for names in (QUESTION, ANSWER)]
    raise Refusal(_("The first row must have the headings “Question” and “Answer”."))
