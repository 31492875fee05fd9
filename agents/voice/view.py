"""The one address to which Vapi posts everything about a call."""

import logging
from contextlib import suppress
from typing import Any

from django.core.signing import BadSignature
from django.db import transaction
from django.utils import translation
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from agents.voice import calls
from agents.voice.assistant import METADATA_NAME, build_assistant, signer, transfer_number
from agents.voice.envelope import MAX_TOOL_CALLS, Envelope
from agents.voice.models import PhoneCall, Voice
from agents.voice.steps import SORRY, answer_tool_call
from channels_app.instances.connection import record_connection
from channels_app.models import Access, ConnectionState, Instance
from channels_app.providers.events import Connection
from channels_app.providers.vapi import SECRET_HEADER, Vapi
from common.errors import Refusal
from common.json_input import parse_json_object, read_body
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind
from tenants.scope import all_clinics, clinic_scope

logger = logging.getLogger(__name__)

# Bodies are large, because each of Vapi's messages repeats the whole conversation and the assistant.
MAX_BODY_BYTES = 4 * 1024 * 1024
ABOUT_A_CALL = [
    "assistant-request",
    "tool-calls",
    "status-update",
    "end-of-call-report",
    "transfer-destination-request",
]
# `manage.py doctor` rings the line with such a call id, which must not make the line look connected.
DOCTORS_CALL = "doctor-"


class WrongCredential(Refusal):
    code = "unauthorized"
    status = 401

    def __init__(self) -> None:
        super().__init__(f"Send this number's secret in {SECRET_HEADER}, or as a bearer token.")


@extend_schema(exclude=True)
class VapiView(APIView):
    def post(self, request: Request, instance_id: int) -> Response:
        addressed = _line(pk=instance_id)
        if addressed is None or not _knows_secret(request, addressed.webhook_token):
            raise WrongCredential
        raw = read_body(request.stream, MAX_BODY_BYTES)
        with clinic_scope(addressed.clinic), translation.override(addressed.clinic.language):
            try:
                envelope = Envelope(parse_json_object(raw))
            except ParseError:
                _report_unreadable(addressed, "not JSON")
                raise
            return Response(_answer(addressed, envelope))


def _line(**lookup: Any) -> Instance | None:
    with all_clinics():
        return Instance.objects.select_related("clinic").filter(provider=Vapi.key, **lookup).first()


def _knows_secret(request: Request, secret: str) -> bool:
    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    given = [request.headers.get(SECRET_HEADER, ""), token.strip() if scheme.lower() == "bearer" else ""]
    return bool(secret) and any(constant_time_compare(value, secret) for value in given)


def _line_called(addressed: Instance, envelope: Envelope) -> Instance | None:
    """The line that was called. One clinic's lines may share an address and secret; another clinic's are refused."""
    line = None
    if envelope.number_id:
        line = (
            addressed if envelope.number_id == addressed.phone_number_id else _line(phone_number_id=envelope.number_id)
        )
    else:
        with suppress(BadSignature):
            line = _line(pk=int(signer().unsign(envelope.metadata(METADATA_NAME))))
    if line and line.clinic_id != addressed.clinic_id:
        raise WrongCredential
    return line


def _answer(addressed: Instance, envelope: Envelope) -> dict[str, Any]:
    line = _line_called(addressed, envelope)
    if envelope.type and envelope.type not in ABOUT_A_CALL:
        return {}
    if not (envelope.type and envelope.call_id) or (envelope.type == "tool-calls" and not envelope.tool_calls):
        _report_unreadable(addressed, envelope.type or "no type")
        return _cannot_serve(envelope)
    if line is None:
        logger.warning("Number %s was sent a call for a phone number id that no clinic has", addressed.pk)
        return _cannot_serve(envelope)

    if envelope.type == "tool-calls":
        wanted = envelope.tool_calls
        refused = [{"toolCallId": call.id, "name": call.name, "error": str(SORRY)} for call in wanted[MAX_TOOL_CALLS:]]
        return {"results": [*(answer_tool_call(line, envelope, call) for call in wanted[:MAX_TOOL_CALLS]), *refused]}
    if line.state != ConnectionState.OPEN and not envelope.call_id.startswith(DOCTORS_CALL):
        record_connection(line, Connection(ConnectionState.OPEN))
    with transaction.atomic():
        call = calls.locked_call(line, envelope)
        if envelope.type == "end-of-call-report":
            calls.take_report(call, envelope)
        elif envelope.has_ended:
            calls.note_ending(call, envelope)
        elif envelope.type == "assistant-request":
            call.update(language=call.chat.contact.spoken_language)
    with translation.override(call.spoken_language):
        return _answer_about(call, envelope)


def _answer_about(call: PhoneCall, envelope: Envelope) -> dict[str, Any]:
    line = call.instance
    if envelope.type == "assistant-request":
        if line.is_suspended() or call.chat.contact.access == Access.REJECTED or not Voice.current().answers_calls:
            return _cannot_serve(envelope)
        return {"assistant": build_assistant(line, line=envelope.line, is_withheld=not envelope.caller)}
    return _destination(line, envelope) if envelope.type == "transfer-destination-request" else {}


def _destination(line: Instance, envelope: Envelope) -> dict[str, Any]:
    if number := transfer_number(line, envelope.line):
        return {"destination": {"type": "number", "number": number, "message": _("I will put you through now.")}}
    return {"error": _("Nobody can take the call just now. I can take a message for our team.")}


def _cannot_serve(envelope: Envelope) -> dict[str, Any]:
    words = _("Sorry, this line is not available at the moment. Please try again later.")
    if envelope.type == "tool-calls":
        return {"results": [{"toolCallId": call.id, "name": call.name, "error": words} for call in envelope.tool_calls]}
    return {} if envelope.type in ("status-update", "end-of-call-report") else {"error": words}


def _report_unreadable(line: Instance, what: str) -> None:
    """Log and flag an unreadable message, without its body, which may hold the caller's words and Vapi's tokens."""
    logger.warning("Number %s got a message with no call that we can read (%s)", line.pk, what)
    ask_for_attention(AttentionKind.UNREADABLE_CALL, line, what)
