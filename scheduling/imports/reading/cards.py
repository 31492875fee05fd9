"""A phone's contact book, as a sheet."""

from collections.abc import Iterator
from typing import Any, TextIO

import vobject
from django.utils.translation import gettext as _

from common.errors import Refusal

# Apple's year for a birthday that has none.
NO_YEAR = "1604"


def rows_of_cards(text: TextIO) -> Iterator[list[str]]:
    yield ["Name", "Phone", "Birth date", "E-mail"]
    try:
        yield from map(_row, vobject.readComponents(text, allowQP=True))
    except (vobject.base.VObjectError, LookupError, ValueError) as error:
        raise Refusal(_("The contacts file is damaged. Export it again, or as CSV.")) from error


def _row(card: Any) -> list[str]:
    name = card.getChildValue("fn") or str(card.getChildValue("n", ""))
    phones = sorted(card.contents.get("tel", []), key=lambda phone: not _is_mobile(phone))
    born = card.getChildValue("bday", "")
    numbers = " / ".join(phone.value for phone in phones)
    return [name, numbers, "" if born.startswith(NO_YEAR) else born, card.getChildValue("email", "")]


def _is_mobile(phone: Any) -> bool:
    return "CELL" in ",".join([*phone.singletonparams, *phone.params.get("TYPE", [])]).upper()
