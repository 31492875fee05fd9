"""The one shape of every error that a JSON endpoint gives."""

import logging
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from common.errors import Refusal
from common.text import storable

logger = logging.getLogger(__name__)

CODES = {
    400: "validation_failed",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    415: "unsupported_media_type",
    429: "rate_limited",
}


def error_body(code: str, message: str, status: int) -> dict[str, Any]:
    return {
        "error": {
            "code": code,
            "message": storable(message),  # it may quote half a character from the request
            "retryable": status in (422, 429) or status >= 500 or code == "instance_not_connected",
        }
    }


def error_response(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, Refusal):
        message = f"{error.field}: {error}" if error.field else str(error)
        return Response(error_body(error.code, message, error.status), status=error.status)
    if isinstance(error, RequestDataTooBig):
        message = f"The body is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE} bytes."
        return Response(error_body("body_too_large", message, 413), status=413)
    if isinstance(error, TooManyFieldsSent):
        error = ParseError(f"There are more than {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS} fields.")
    response = exception_handler(error, context)
    if response is None:
        logger.error("Request failed", exc_info=error)
        return Response(error_body("internal", "The request could not be completed.", 500), status=500)
    status = response.status_code
    response.data = error_body(CODES.get(status, "validation_failed"), " ".join(sentences(response.data)), status)
    return response


def sentences(detail: Any, path: str = "") -> Iterator[str]:
    """Flatten DRF's nested errors into "hours.0.end: ..." sentences."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            unnamed = name in ("detail", "non_field_errors")
            yield from sentences(inner, path if unnamed else f"{path}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from sentences(inner, path if isinstance(inner, str) else f"{path}.{index}")
    else:
        yield f"{path}: {detail}" if path else str(detail)
