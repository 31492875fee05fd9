"""The rows of a file that holds the catalog."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from typing import Any

from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold
from scheduling.imports.catalog import grids
from scheduling.imports.catalog.columns import Layout, Subject, layout_of
from scheduling.imports.reading import sheets
from scheduling.imports.reading.cells import text_of, words_of
from scheduling.imports.reading.columns import HEADER_WITHIN, find_header
from scheduling.imports.reading.merged_cells import filled_down
from scheduling.imports.records import Outcome

MAX_ROWS = 50_000
TOTALS = {"total", "totais", "total geral", "subtotal"}
ALL = {"all", "todos", "todas", "tudo"}
NAMED_BY = {
    Subject.PROFESSIONALS: ["professional"],
    Subject.SERVICES: ["service"],
    Subject.ROTAS: ["professional", "weekday", "day"],
    Subject.RATES: ["service", "plan", "professional"],
}


@dataclass
class Row:
    subject: Subject
    sheet: str
    line: int
    cells: dict[str, Any]
    is_from_a_grid: bool = False

    # Set when it is saved.
    outcome: Outcome = Outcome.KNOWN
    # What the row sets, in words.
    facts: list[str] = field(default_factory=list)
    problem: str = ""
    note: str = ""

    @property
    def name(self) -> str:
        return " · ".join(filter(None, (text_of(self.cells.get(each)) for each in NAMED_BY[self.subject])))[:120]

    def text(self, name: str) -> str:
        return words_of(text_of(self.cells.get(name)), 120)

    def says_all(self, name: str) -> bool:
        return fold(self.text(name)) in ALL


@dataclass
class Catalog:
    rows: list[Row] = field(default_factory=list)
    # The columns and sheets that are not imported.
    left_out: list[str] = field(default_factory=list)


def catalog_in(data: bytes) -> Catalog | None:
    """None if the file is one of patients."""
    catalog, readable = Catalog(), []
    for sheet in sheets.sheets_of(data):
        top = list(islice(sheet.lines, HEADER_WITHIN))
        if layout := layout_of(top):
            below = chain(top[layout.header.line :], sheet.lines)
            readable.append((sheet.name, layout, filled_down(below, sheet.merges())))
        elif (header := find_header(top)) and header.has_names:
            return None
        elif top:
            catalog.left_out.append(sheet.name)
    if not readable:
        return None
    for name, layout, lines in readable:
        layout.check()
        filled = ((row, cells) for number, cells in lines if (row := _row(layout, name, number, cells)))
        read = list(islice(filled, MAX_ROWS + 1))
        plans = grids.plan_columns(layout, [cells for _each, cells in read])
        catalog.left_out += [heading for heading in layout.left_out if heading not in plans.values()]
        if plans and grids.is_only_coverage(layout):
            catalog.left_out += layout.headings_of("code", "category")
        rows = (each for row, cells in read for each in _unfolded(layout, row, cells, plans))
        catalog.rows += islice(rows, MAX_ROWS + 1 - len(catalog.rows))
        sheets.check_rows(len(catalog.rows), MAX_ROWS)
    if not catalog.rows:
        raise Refusal(_("The file has headings, but no rows below them."))
    return catalog


def _unfolded(layout: Layout, row: Row, cells: Any, plans: dict[int, str]) -> Iterator[Row]:
    """The row itself or, from a grid, a row of plans and prices for each cell that says something."""
    if not plans or row.problem:
        yield row
        return
    names = {"service": row.cells.get("service")}
    said = {plan: grids.terms_in(cells[index]) for index, plan in plans.items() if index < len(cells)}
    if grids.is_only_coverage(layout):
        names["professional"] = row.cells.get("professional")
        said["Private"] = {"price": row.cells["price"]} if text_of(row.cells.get("price")) else None
    else:
        yield row
    for plan, terms in said.items():
        if terms:
            yield Row(Subject.RATES, row.sheet, row.line, {**names, "plan": plan, **terms}, is_from_a_grid=True)


def _row(layout: Layout, sheet: str, line: int, cells: Any) -> Row | None:
    """None for an empty row, a total or the headings again."""
    texts = [text for text in map(text_of, cells) if any(map(str.isalnum, text))]
    if not texts or texts[0].lower().rstrip(":") in TOTALS or texts == list(filter(None, layout.header.headings)):
        return None
    row = Row(layout.subject, sheet, line, dict(zip(layout.meanings, chain(cells, repeat(None)), strict=False)))
    if any(map(text_of, cells[len(layout.meanings) :])):  # as when a price's comma was taken for a separator
        row.problem = _("The row has more cells than there are headings.")
    return row
