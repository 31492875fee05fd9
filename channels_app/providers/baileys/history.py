"""Reading what a gateway has stored, to make good the webhooks that never reached us."""

from bisect import bisect_left
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from channels_app.models import Instance
from channels_app.providers.base import ProviderError
from channels_app.providers.events import Event
from channels_app.providers.reading import dig, items, moment

PAGE_SIZE = 50
MAX_PAGES = 100
# A patient's message that reached the gateway late is listed under the time at which it was written.
LATE_ARRIVAL = timedelta(days=1)
# Rows may still be added among those that are younger than this.
SETTLES_IN = timedelta(minutes=1)
EARLIEST_PAGES = 5
# Fifty million rows. A gateway that has more is giving the same page for every number.
LAST_PAGE = 2**20


FindMessages = Callable[[dict[str, int]], Any]


def rows_back_to(since: datetime, find_messages: FindMessages) -> list[Any]:
    """The stored rows, oldest first, in whole pages. So the first of them are usually older than `since`."""
    return _rows_in(range(1, MAX_PAGES + 1), since, find_messages)


def earliest_rows(since: datetime, find_messages: FindMessages) -> tuple[list[Any], datetime | None]:
    """The first few pages of the rows since then, oldest first, and the time from which any others follow."""

    @cache
    def reaches(page: int) -> bool:
        return _reaches(since, _page(page, find_messages))

    beyond = 1
    while not reaches(beyond):
        beyond *= 2
        if beyond > LAST_PAGE:
            raise ProviderError("The gateway's history has no end.")
    first = bisect_left(range(beyond), True, lo=beyond // 2 + 1, key=reaches)
    while True:
        first = max(first - EARLIEST_PAGES, 1)
        # Read from newer to older: a new row pushes the others to later pages, so some come twice and none is skipped.
        rows = _rows_in(range(first, LAST_PAGE), since, find_messages)
        rows = [row for row in rows if _written_at(row) >= since]
        if first == 1:
            return rows, None
        if rows and _written_at(rows[-1]) > since:  # or else one second fills all of these pages
            return rows, _written_at(rows[-1])


def _rows_in(pages: range, since: datetime, find_messages: FindMessages) -> list[Any]:
    rows: list[Any] = []
    for page in pages:  # newest first
        records = _page(page, find_messages)
        rows = [*reversed(records), *rows]  # oldest first, even within one second
        if _reaches(since, records):
            break
    return sorted(rows, key=_written_at)


def _page(page: int, find_messages: FindMessages) -> list[Any]:
    return items(find_messages({"offset": PAGE_SIZE, "page": page}), "messages", "records")


def _reaches(since: datetime, records: list[Any]) -> bool:
    return len(records) < PAGE_SIZE or _written_at(records[-1]) < since


def events_since(
    since: datetime, rows: list[Any], instance: Instance, read_row: Callable[..., Event | None], *, from_us: list[str]
) -> list[Event]:
    """`from_us` is the path to the flag of an outgoing row."""
    # What predates the pairing is only context: the gateway also lists the old history that the phone synced to it.
    paired_at = (instance.paired_at or instance.created_at).replace(microsecond=0)
    events = (
        read_row(row, is_history=_written_at(row) < paired_at)
        for row in rows
        if _written_at(row) >= (since if dig(row, *from_us) else since - LATE_ARRIVAL)
    )
    return [event for event in events if event]


def _written_at(row: Any) -> datetime:
    return moment(dig(row, "messageTimestamp"))
