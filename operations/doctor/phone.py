"""Ringing a phone line through its public address, as Vapi would."""

import re
import secrets
import time
from collections.abc import Iterator
from typing import Any

import httpx2
from django.utils.translation import gettext as _

from agents.voice.calls import forget_call
from agents.voice.view import DOCTORS_CALL
from channels_app.models import Instance
from channels_app.providers.registry import provider_for
from common import http
from operations.doctor.finding import Finding
from operations.doctor.install import TIMEOUT
from tenants.attention import open_items
from tenants.models import AttentionKind

REAL_ID = re.compile(r"(?!0{8})[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def examine_line(line: Instance) -> Iterator[Finding]:
    if not REAL_ID.fullmatch(line.phone_number_id):
        text = _("%(line)s: its phone number id looks like a demo value. Copy the real one from Vapi.")
        yield Finding("phone_number_id", "bad", text % {"line": line})
    if open_items(line).filter(kind=AttentionKind.UNREADABLE_CALL).exists():
        yield Finding("unreadable_call", "warn", f"{line}: {AttentionKind.UNREADABLE_CALL.label}.")
    call = {"id": DOCTORS_CALL + secrets.token_hex(8), "phoneNumberId": line.phone_number_id}
    started = time.monotonic()
    try:
        problem = _ring(line, call)
    except httpx2.HTTPStatusError as error:
        problem = f"HTTP {error.response.status_code}"
    except httpx2.HTTPError as error:
        problem = str(http.explain(error))
    except (ValueError, LookupError, TypeError):
        problem = _("The answer was not one of ours.")
    finally:
        forget_call(line, call["id"])
    if problem:
        yield Finding(
            "test_call", "bad", _("%(line)s: a test call failed. %(cause)s") % {"line": line, "cause": problem}
        )
    else:
        text = _("%(line)s: a test call got its assistant and a tool's answer in %(ms)s ms.")
        yield Finding("test_call", "good", text % {"line": line, "ms": round((time.monotonic() - started) * 1000)})


def _ring(line: Instance, call: dict[str, str]) -> str:
    def post(kind: str, **fields: Any) -> Any:
        body, headers = {"message": {"type": kind, "call": call, **fields}}, provider_for(line).webhook_headers
        return (
            http.client(trusted=True)
            .post(line.webhook_url, json=body, headers=headers, timeout=TIMEOUT)
            .raise_for_status()
            .json()
        )

    answer = post("assistant-request")
    if "error" in answer:
        return str(answer["error"])
    tool = {"id": "1", "name": "record_service_intake", "arguments": {}}
    [result] = post("tool-calls", toolCallList=[tool])["results"]
    return str(result.get("error", ""))
