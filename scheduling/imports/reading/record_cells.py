"""The cells of a patient's record beyond name, phone and birth date. One that cannot be read costs only itself."""

import re
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.imports.reading.cells import date_of, words_of
from scheduling.patients.details import Detail, Kind, clean_detail
from scheduling.patients.values import written_number
from tenants.clinics.labels import SEPARATORS

LONGEST_LABEL = 40
# What other systems make staff type where they have no number.
PLACEHOLDER = re.compile(r"[\s./-]*(\d)(?:[\s./-]|\1)*")
# A spreadsheet keeps 15 digits of a number.
FIRST_INEXACT = 10**15


def detail_in(detail: Detail, cell: Any, text: str, *, day_first: bool) -> str:
    is_a_number = isinstance(cell, int | float) and not isinstance(cell, bool)
    if detail.kind in (Kind.CPF, Kind.CARD):
        if PLACEHOLDER.fullmatch(text) and (detail.kind == Kind.CPF or "0" in text):
            return ""
        if (is_a_number and cell >= FIRST_INEXACT) or re.fullmatch(r"\d[.,]\d+[eE]\+?\d+", text):
            raise Refusal(_("The spreadsheet cut digits off it. Format that column as text."))
        text = re.sub(r"^(\d{8,})[.,]0$", r"\1", text)
    elif detail.kind == Kind.NUMBER and is_a_number:
        text = written_number(round(Decimal(text), 6))
    elif detail.kind == Kind.DATE:
        return str(date_of(cell, day_first=day_first) or "")
    elif detail.kind in (Kind.TEXT, Kind.GUARDIAN):
        words_of(text, len(text))
    return clean_detail(detail, text)


def labels_in(text: str) -> tuple[str, ...]:
    """Google Contacts parts its labels with ":::", and marks its own with a star."""
    names = (name.strip() for name in re.split(f"[{SEPARATORS}]|:::", text))
    return tuple(words_of(name, LONGEST_LABEL) for name in names if name and not name.startswith("*"))
