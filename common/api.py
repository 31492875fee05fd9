"""What every JSON endpoint shares: a bounded parser and one error shape."""

import json
import logging
from collections.abc import Iterator, Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework import exceptions
from rest_framework.parsers import JSONParser
from rest_framework.response import Response
from rest_framework.views import exception_handler

from common.errors import Refusal

logger = logging.getLogger(__name__)

MAX_JSON_DEPTH = 64
CODES = {
    400: "validation_failed",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    415: "unsupported_media_type",
    429: "rate_limited",
}


class BoundedJSONParser(JSONParser):
    """Accepts one JSON object of bounded depth. Django bounds its size."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        too_deep = exceptions.ParseError(f"The JSON is nested deeper than {MAX_JSON_DEPTH} levels.")
        try:
            body = json.load(stream, parse_constant=_refuse_constant)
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


def error_body(code: str, message: str, status: int) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "retryable": status == 429 or status >= 500}}


def error_response(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, Refusal):
        message = f"{error.field}: {error}" if error.field else str(error)
        return Response(error_body(error.code, message, error.status), status=error.status)
    if isinstance(error, RequestDataTooBig):
        message = f"The body is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE} bytes."
        return Response(error_body("body_too_large", message, 413), status=413)
    response = exception_handler(error, context)
    if response is None:
        logger.error("Request failed", exc_info=error)
        return Response(error_body("internal", "The request could not be completed.", 500), status=500)
    status = response.status_code
    response.data = error_body(CODES.get(status, "validation_failed"), " ".join(_sentences(response.data)), status)
    return response


def _sentences(detail: Any, path: str = "") -> Iterator[str]:
    """Flatten DRF's nested errors into "hours.0.end: ..." sentences."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            unnamed = name in ("detail", "non_field_errors")
            yield from _sentences(inner, path if unnamed else f"{path}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _sentences(inner, path if isinstance(inner, str) else f"{path}.{index}")
    else:
        yield f"{path}: {detail}" if path else str(detail)
