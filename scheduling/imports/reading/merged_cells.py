"""Cells that are merged down a column of a workbook. Only the top one holds the value that all of them show."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

ONE_COLUMN = re.compile(r"([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})")
CONTENT_TYPES, USUAL_BOOK = "[Content_Types].xml", "xl/workbook.xml"

Line = tuple[int, Sequence[Any]]


class Merge(NamedTuple):
    column: int
    first_row: int
    last_row: int


def part_of_sheet(archive: ZipFile, title: str) -> str:
    """Where in the workbook's zip this sheet is. Raises KeyError if it is not there."""
    types = {each.get("ContentType", ""): each["PartName"] for each in _elements(archive, CONTENT_TYPES, "Override")}
    book = next((part for kind, part in types.items() if kind.endswith(".main+xml")), USUAL_BOOK).lstrip("/")
    folder, name = posixpath.split(book)
    sheet = {each["name"]: each for each in _elements(archive, book, "sheet")}[title]
    links = _elements(archive, posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
    target = {each["Id"]: each["Target"] for each in links}[sheet["id"]]
    return posixpath.normpath(posixpath.join(folder, target)).lstrip("/")


def _elements(archive: ZipFile, part: str, tag: str) -> list[dict[str, str]]:
    """The attributes of each such element of a small part, with no namespace prefixes."""
    found = []

    def note(name: str, attributes: dict[str, str]) -> None:
        if name.rpartition(":")[2] == tag:
            found.append({key.rpartition(":")[2]: value for key, value in attributes.items()})

    parser = expat.ParserCreate()
    parser.StartElementHandler = note
    parser.Parse(archive.read(part), True)
    return found


def merges_in(sheet_xml: IO[bytes]) -> list[Merge]:
    """openpyxl gives these only for a workbook that it holds whole."""
    from openpyxl.utils import column_index_from_string  # slow to import

    merges = []

    def note(name: str, attributes: dict[str, str]) -> None:
        if name.endswith("mergeCell") and (found := ONE_COLUMN.fullmatch(attributes.get("ref", ""))):
            merges.append(Merge(column_index_from_string(found[1]) - 1, int(found[2]), int(found[3])))

    parser = expat.ParserCreate()
    parser.StartElementHandler = note
    parser.ParseFile(sheet_xml)
    return merges


def filled_down(lines: Iterable[Line], merges: list[Merge]) -> Iterator[Line]:
    """The lines as a spreadsheet shows them. A row with nothing of its own stays empty."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.first_row].append(merge)
    running: dict[int, tuple[int, Any]] = {}
    for number, cells in lines:
        for merge in starting.get(number, []):
            if merge.column < len(cells):
                running[merge.column] = merge.last_row, cells[merge.column]
        running = {column: held for column, held in running.items() if held[0] >= number}
        if running and any(cell is not None for cell in cells):
            filled = dict(enumerate(cells)) | {column: value for column, (_last, value) in running.items()}
            yield number, [filled.get(column) for column in range(max(filled) + 1)]
        else:
            yield number, cells
