"""The words and the file inside a message that has a layout, such as a business's template or a poll."""

from collections.abc import Iterator
from typing import Any

from channels_app.providers.baileys.message_types import MEDIA
from channels_app.providers.reading import dig, text_at

# The fields that a phone shows. Every layout uses some of these names, at one depth or another.
SHOWN = (
    *("hydratedTitleText", "title", "subtitle", "name", "orderTitle", "groupName", "text", "conversation", "caption"),
    *("hydratedContentText", "contentText", "description", "body", "message", "note", "optionName", "displayText"),
    *("hydratedFooterText", "footerText", "footer"),
)
# A quote is someone else's words, and a native button's `name` is only its type.
HIDDEN = {"contextInfo", "nativeFlowMessage", "nativeFlowInfo"}
DEEPEST = 8
LONGEST = 8000


def words_in(body: Any) -> str:
    lines = (text_at(part, name).strip() for part in _parts(body) for name in SHOWN)
    links = (text_at(part, "urlButton", "url") for part in _parts(body))
    return "\n".join(dict.fromkeys(filter(None, [*lines, *links])))[:LONGEST]


def file_in(body: Any) -> tuple[str, Any] | None:
    """The type and the body of the file in its header, such as a laboratory's report."""
    return next(((name, part[name]) for part in _parts(body) for name in MEDIA if dig(part, name, "mediaKey")), None)


def _parts(value: Any, depth: int = DEEPEST) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = [inner for name, inner in value.items() if name not in HIDDEN]
    if isinstance(value, list) and depth:
        for inner in value:
            yield from _parts(inner, depth - 1)
