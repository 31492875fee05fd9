"""What must be known of a whole file before any row is saved."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from django.utils import timezone

from scheduling.imports.choices import LEFT_OUT, Question
from scheduling.imports.reading.words import status_of
from scheduling.imports.records import Record

CELLS_SEEN = 20
DATE = re.compile(
    r"\b\d{1,4}[/.-]\d\d?[/.-]\d{2,4}\b(?!-)|[^\W\d]{3,}\.? \d\d?,? \d{4}\b"
    r"|\b\d\d?[ /-](?:de )?[^\W\d]{3,}[ /-](?:de )?\d\d"
)
PHONE = re.compile(r"\+?(?:\d\d?[ -]?)?\(?\d{2,3}\)?[ .-]?\d{3,5}[ .-]?\d{4}(?:\D.*)?|\d{4,5}-\d{4}")


@dataclass
class Survey:
    rows: int = 0
    # The first and last day of its visits, and whose they are.
    days: tuple[date, date] = (date.max, date.min)
    professionals: set[int] = field(default_factory=set)
    # A hash for each visit, which takes less room than its facts.
    visits: set[int] = field(default_factory=set)

    def add(self, record: Record) -> None:
        self.rows += 1
        if visit := record.visit:
            day = timezone.localdate(visit.starts_at)
            self.days = min(self.days[0], day), max(self.days[1], day)
            self.professionals.add(visit.professional.pk)
            self.visits.add(hash((record.folded_name, visit.professional.pk, visit.starts_at, visit.is_cancelled)))

    def has_visit(self, folded_name: str, professional: int, starts_at: datetime, *, cancelled: bool) -> bool:
        return hash((folded_name, professional, starts_at, cancelled)) in self.visits

    def lacks_visit(self, folded_name: str, professional: int, starts_at: datetime) -> bool:
        """Whether the file covers that day and professional, and has no row for this visit."""
        is_covered = (
            professional in self.professionals and self.days[0] <= timezone.localdate(starts_at) <= self.days[1]
        )
        rows = (self.has_visit(folded_name, professional, starts_at, cancelled=each) for each in (False, True))
        return is_covered and not any(rows)


class Samples:
    """The first filled cells of each column of a sheet, to show the owner and to tell what a left-out one holds."""

    def __init__(self, questions: dict[int, Question]) -> None:
        self.questions, self.cells = questions, defaultdict[int, list[str]](list)
        self.wanted = list(questions)

    def add(self, texts: Sequence[str]) -> None:
        for index in self.wanted:
            if index < len(texts) and texts[index]:
                self.cells[index].append(texts[index][:60])
        self.wanted = [index for index in self.wanted if len(self.cells[index]) < CELLS_SEEN]

    def settled(self) -> list[Question]:
        """A left-out column stays undecided only if it looks as if it holds statuses, dates or phones."""
        for index, question in self.questions.items():
            cells = self.cells[index]
            question.example = next(iter(cells), "")
            matters = 2 * sum(map(_may_matter, cells)) >= len(cells) > 0
            question.value = question.value or ("" if matters else LEFT_OUT)
        return [question for question in self.questions.values() if question.example or question.is_chosen]


def _may_matter(text: str) -> bool:
    return bool(status_of(text) or DATE.search(text[:30]) or PHONE.fullmatch(text))
