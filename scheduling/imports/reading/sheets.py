"""The rows of a CSV, xlsx or vCard file, read one at a time, within limits."""

import csv
import io
import warnings
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TextIO
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import charset_normalizer
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.imports.catalog.columns import layout_of
from scheduling.imports.reading.cards import rows_of_cards
from scheduling.imports.reading.columns import HEADER_WITHIN, find_header
from scheduling.imports.reading.merged_cells import Line, Merge, merges_in, part_of_sheet
from scheduling.imports.reading.packing import MEGABYTE, check_packing

MAX_MEGABYTES = 10
MAX_ROWS = 100_000
MAX_COLUMNS = 200
MAX_SHEETS = 50
# Excel's own last row. Some files hold that many empty ones.
MAX_LINES = 2**20
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SEPARATORS = ";,\t|"
# What zipfile, the XML parser and openpyxl raise for a damaged workbook.
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError, LookupError, TypeError, ValueError)


class Sheet(NamedTuple):
    # The name is empty when the file has only one sheet.
    name: str
    lines: Iterator[Line]
    # A function, since finding them reads the whole sheet once more.
    merges: Callable[[], list[Merge]] = list


def check_size(size: int) -> None:
    if size > MAX_MEGABYTES * MEGABYTE:
        text = _("The file is larger than %(size)s MB. Split it in parts.")
        raise Refusal(text % {"size": MAX_MEGABYTES}, field="file")


def check_rows(count: int, limit: int) -> None:
    if count > limit:
        text = _("The file has more than %(count)s rows. Split it in parts.")
        raise Refusal(text % {"count": number_format(limit, force_grouping=True)})


def sheets_of(data: bytes) -> list[Sheet]:
    check_size(len(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(_("This is an old .xls file, or one with a password. Save it as .xlsx or CSV, with no password."))
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data)
    encoding = _encoding(data)

    def text() -> TextIO:
        return io.TextIOWrapper(io.BytesIO(data), encoding)

    is_a_contact_book = text().read(100).lstrip().upper().startswith("BEGIN:VCARD")
    return [Sheet("", enumerate(rows_of_cards(text()), 1) if is_a_contact_book else _csv(text))]


def _encoding(data: bytes) -> str:
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if match is None:
        raise Refusal(_("The file's text cannot be read. Save it as .xlsx or as “CSV UTF-8”."))
    return "utf-8-sig" if match.encoding == "utf_8" else match.encoding


def _csv(text_of_the_file: Callable[[], TextIO]) -> Iterator[Line]:
    def reader(separator: str, *, strict: bool) -> Any:
        text = text_of_the_file()
        rows = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
        return (cells[:MAX_COLUMNS] for cells in rows)

    def merit(separator: str) -> tuple[int, ...]:
        top = list(enumerate(islice(reader(separator, strict=False), HEADER_WITHIN)))
        if layout := layout_of(top):
            return False, sum(map(bool, layout.meanings)), len(layout.meanings)
        return header.merit if (header := find_header(top)) else ()

    number = 0
    try:
        # Rows are numbered as a spreadsheet shows them, and not by line: a cell may hold several lines.
        for number, cells in enumerate(reader(max(SEPARATORS, key=merit), strict=True), 1):
            yield number, cells
    except csv.Error as error:
        text = _("Row %(row)s has a quotation mark that is not closed, or a cell that is too long.")
        raise Refusal(text % {"row": number + 1}) from error


def _workbook(data: bytes) -> list[Sheet]:
    import openpyxl  # slow to import

    try:
        check_packing(ZipFile(io.BytesIO(data)))
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    except DAMAGE as error:
        raise _damaged() from error
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if len(shown) > MAX_SHEETS:
        raise Refusal(_("The file has more than %(count)s sheets. Split it in parts.") % {"count": MAX_SHEETS})
    return [
        Sheet(sheet.title[:40] if len(shown) > 1 else "", _lines(sheet), partial(_merges, data, sheet.title))
        for sheet in shown
    ]


def _merges(data: bytes, title: str) -> list[Merge]:
    try:
        with ZipFile(io.BytesIO(data)) as archive, archive.open(part_of_sheet(archive, title)) as xml:
            return merges_in(xml)
    except (*DAMAGE, ExpatError) as error:
        raise _damaged() from error


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs state them wrongly, which would cut rows off
    try:
        for number, cells in enumerate(islice(sheet.iter_rows(values_only=True), MAX_LINES), 1):
            yield number, cells[:MAX_COLUMNS]
    except DAMAGE as error:
        raise _damaged() from error


def _damaged() -> Refusal:
    return Refusal(_("The file is damaged, or is not an Excel workbook. Save it again as .xlsx or CSV."))
