"""One JSON object a line, with the trace id that follows a message from its webhook to its reply."""

import json
import logging
import re
import secrets
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from django.http import HttpRequest, HttpResponse

SECRET_IN_PATH = re.compile(
    r"(/webhooks/\d+/|/calendars/|(?<![\w/])/(?:files|booking|visit)/|/accounts/(?:invitation|password)/)\S+"
)
# Any run of digits as long as a phone, however it is punctuated.
PHONE = re.compile(r"\d(?:(?:[ ().-]|%20){0,2}\d){8,}")
_trace: ContextVar[str] = ContextVar("trace", default="")
activity = logging.getLogger("balcao")


def current_trace() -> str:
    """The current trace id, or a new one outside any trace."""
    return _trace.get() or secrets.token_hex(8)


@contextmanager
def tracing(trace_id: str) -> Iterator[None]:
    token = _trace.set(trace_id)
    try:
        yield
    finally:
        _trace.reset(token)


def trace_middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def traced(request: HttpRequest) -> HttpResponse:
        with tracing(trace_id := current_trace()):
            response = get_response(request)
        response["X-Trace-Id"] = trace_id
        return response

    return traced


def note(event: str, **facts: int | str | None) -> None:
    """Log an event with ids and states. Never pass anything that a person wrote."""
    activity.info(event, extra={"facts": facts})


class DiscreetFormatter(logging.Formatter):
    """Leaves out phones, the secrets in addresses, and exception texts, which may quote a patient."""

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info and isinstance(record.args, dict) and "exc" in record.args:
            record.args = {**record.args, "exc": "an error"}  # Celery repeats the exception's text in its message
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "event": PHONE.sub("[number]", SECRET_IN_PATH.sub(r"\1[secret]", record.getMessage())),
            "trace_id": _trace.get() or None,
            **getattr(record, "facts", {}),
        }
        if record.exc_info and (kind := record.exc_info[0]):
            line["error"] = f"{kind.__module__}.{kind.__qualname__}"
            line["traceback"] = "".join(traceback.format_tb(record.exc_info[2]))
        return json.dumps(line, ensure_ascii=False)
