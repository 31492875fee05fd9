"""Coverage as clinics keep it: a row for each service, and a column for each plan."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from common.errors import Refusal
from common.text import fold
from scheduling.imports.catalog import cells
from scheduling.imports.catalog.columns import PRIVATE_PRICES, Layout, Subject
from scheduling.imports.reading.cells import text_of
from scheduling.imports.reading.columns import key_of
from scheduling.imports.saving.plans import Plans

# Fewer columns of yes and no are more often facts about a service, such as "Contrast" and "Fasting".
FEWEST_NEW_PLANS = 3
DASHES = {"-", "–", "—"}


def plan_columns(layout: Layout, lines: Sequence[Sequence[Any]]) -> dict[int, str]:
    """The plan of each column that has one. A plan that is not listed counts only in a sheet that is all coverage."""
    if layout.subject != Subject.SERVICES:
        return {}
    plans, headings = Plans(), layout.header.headings
    spare = {index: text for index, text in enumerate(headings) if text and not layout.meanings[index]}
    listed = {index: text for index, text in spare.items() if plans.listed(text)}
    if not is_only_coverage(layout):
        return listed
    unlisted = {index: text for index, text in spare.items() if index not in listed}
    marked = {
        index: text
        for index, text in unlisted.items()
        if _holds_marks([line[index] for line in lines if index < len(line) and text_of(line[index])])
    }
    return dict(sorted((listed | marked).items())) if listed or len(marked) >= FEWEST_NEW_PLANS else {}


def is_only_coverage(layout: Layout) -> bool:
    """If so, a row's professional makes it an exception, and does not say who offers the service."""
    return all(
        field in ("", "service", "professional", "code", "category") or key_of(text) in PRIVATE_PRICES.split()
        for field, text in zip(layout.meanings, layout.header.headings, strict=True)
    )


def terms_in(cell: Any) -> dict[str, Any] | None:
    """A cell of the grid as the cells of a row of plans and prices. None if it says nothing."""
    if str(cell).strip() in DASHES:
        return {"covered": "no"}
    text = fold(text_of(cell))
    if not text:
        return None
    is_a_price = text in cells.FREE or (text not in ("0", "1") and any(map(str.isdigit, text)))
    return {"price" if is_a_price else "covered": cell}


def _holds_marks(column: list[Any]) -> bool:
    """Numbers alone may be anything, such as costs. A few stray cells are their rows' problems."""
    marks = sum(fold(text_of(cell)) in cells.YES | cells.NO for cell in column if not text_of(cell).isdigit())
    prices = 0
    for cell in column:
        with suppress(Refusal):
            prices += cells.price_of(cell) is not None
    return marks > 0 and marks + prices >= 0.9 * len(column)
