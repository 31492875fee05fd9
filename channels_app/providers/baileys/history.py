"""Reading what a gateway has stored, to make good the webhooks that never reached us."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from channels_app.models import Instance
from channels_app.providers.events import Event
from channels_app.providers.reading import dig, items, moment

PAGE_SIZE = 50
MAX_PAGES = 100
# A patient's message that reached the gateway late is listed under the time at which it was written.
LATE_ARRIVAL = timedelta(days=1)


def rows_back_to(since: datetime, find_messages: Callable[[dict[str, int]], Any]) -> list[Any]:
    """The stored rows, oldest first, in whole pages. So the first of them are usually older than `since`."""
    rows: list[Any] = []
    for page in range(1, MAX_PAGES + 1):  # newest first
        records = items(find_messages({"offset": PAGE_SIZE, "page": page}), "messages", "records")
        rows = [*reversed(records), *rows]  # oldest first, even within one second
        if len(records) < PAGE_SIZE or _written_at(records[-1]) < since:
            break
    return sorted(rows, key=_written_at)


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
