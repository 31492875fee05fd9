"""Fields that a client cannot set. It may send them back as it read them, and any other value is refused."""

from collections.abc import Collection, Mapping
from typing import Any

from django.utils.dateparse import parse_datetime
from rest_framework.exceptions import ValidationError

EMPTY: list[Any] = [None, "", False, []]


def without_echoes(
    body: Mapping[str, Any], writable: Collection[str], known: Collection[str], shown: Mapping[str, Any] | None
) -> dict[str, Any]:
    """`known` are the fields of an answer, and `shown` is the stored object, if the body is about one."""
    fixed = [name for name in dict.fromkeys(known) if name not in writable]
    if not _is_an_older_copy(body, fixed, shown):
        contradicted = [name for name in fixed if name in body and not is_as_shown(body, name, shown)]
        if contradicted:
            raise ValidationError(
                dict.fromkeys(contradicted, "It cannot be set here. Leave it out, or as it was read.")
            )
    return {name: value for name, value in body.items() if name not in fixed}


def is_as_shown(body: Mapping[str, Any], name: str, shown: Mapping[str, Any] | None) -> bool:
    if shown is None:
        return body[name] in EMPTY
    given, stored = body[name], shown.get(name)
    return given == stored or _moment(given) == _moment(stored) is not None


def _moment(value: Any) -> Any:
    """A client may write the same instant back in another zone, or to the millisecond."""
    try:
        moment = parse_datetime(value) if isinstance(value, str) else None
    except ValueError:
        return None
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000) if moment and moment.tzinfo else None


def _is_an_older_copy(body: Mapping[str, Any], fixed: list[str], shown: Mapping[str, Any] | None) -> bool:
    """A whole object that was read before its last change differs with no edit of the client's."""
    if shown is None or body.get("id") != shown.get("id"):
        return False
    if "updated_at" in shown:
        return "updated_at" in body and not is_as_shown(body, "updated_at", shown)
    reported = [name for name in fixed if name in shown]
    return len(reported) > 1 and all(name in body for name in reported)
