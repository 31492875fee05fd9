import csv
import re
from collections.abc import Iterable
from decimal import Decimal

from django.http import HttpResponse
from django.utils import formats

READS_AS_A_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def csv_response(file_name: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    """A CSV download in the active language's format, with no cell that a spreadsheet would run as a formula."""
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    response = HttpResponse("\N{ZERO WIDTH NO-BREAK SPACE}", content_type="text/csv; charset=utf-8", headers=headers)
    delimiter = ";" if formats.get_format("DECIMAL_SEPARATOR") == "," else ","
    csv.writer(response, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return response


def _cell(value: object) -> str:
    if isinstance(value, int | Decimal):
        return formats.number_format(value)
    text = "" if value is None else str(value)
    return f"'{text}" if READS_AS_A_FORMULA.match(text) else text
