"""Reading a JSON object of bounded size and depth."""

import json
from typing import IO, Any

from django.conf import settings
from rest_framework import exceptions
from rest_framework.parsers import BaseParser, JSONParser

from common.errors import Refusal

MAX_JSON_DEPTH = 64
# The number of values is bounded as well as the size: once parsed, "{}," takes 25 times its size in memory.
MAX_JSON_VALUES = 1_000_000


class BoundedJSONParser(JSONParser):
    """A parser that bounds depth and the number of values. Django already bounds the size of the body."""

    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
        return parse_json_object(stream.read())


class LargeJSONParser(BaseParser):
    """For a body that may carry a file."""

    media_type = "application/json"

    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
        try:
            return parse_json_object(read_body(stream, settings.MESSAGE_BODY_MAX_SIZE))
        except BodyTooLarge as error:
            raise FileInBodyTooLarge(f"{error} Give the file's url.") from error


class BodyTooLarge(Refusal):
    code = "body_too_large"
    status = 413


class FileInBodyTooLarge(BodyTooLarge):
    code = "media_too_large"


def read_body(stream: Any, limit: int) -> bytes:
    """A request with no body has no `stream`."""
    raw = stream.read(limit + 1) if stream else b""
    if len(raw) > limit:
        raise BodyTooLarge(f"The body is larger than {limit} bytes.")
    return raw


def parse_json_object(raw: bytes) -> dict[str, Any]:
    if sum(map(raw.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise exceptions.ParseError(f"The JSON has more than {MAX_JSON_VALUES} commas and opening brackets.")
    too_deep = exceptions.ParseError(f"The JSON is nested deeper than {MAX_JSON_DEPTH} levels.")
    try:
        body = json.loads(raw, parse_constant=_refuse_constant)
    except ValueError as error:
        raise exceptions.ParseError(f"The body is not valid JSON: {error}") from error
    except RecursionError as error:
        raise too_deep from error
    if not isinstance(body, dict):
        raise exceptions.ParseError("The body must be a JSON object.")
    if _is_too_deep(body):
        raise too_deep
    return body


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _is_too_deep(body: dict[str, Any]) -> bool:
    level: list[Any] = [body]
    for _ in range(MAX_JSON_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return False
    return True
