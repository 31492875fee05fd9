import logging
import re
import traceback
from typing import Any

SECRET_IN_PATH = re.compile(r"(/webhooks/\d+/|/calendars/|(?<![\w/])/files/)\S+")


class DiscreetFormatter(logging.Formatter):
    """Keeps the secrets in addresses, and exception texts, which may quote a patient, out of the log."""

    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name} {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        if record.exc_info and isinstance(record.args, dict) and "exc" in record.args:
            record.args = {**record.args, "exc": "an error"}  # Celery repeats the exception's text in its message
        return SECRET_IN_PATH.sub(r"\1[secret]", super().format(record))

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + f"{kind.__module__}.{kind.__qualname__}"
