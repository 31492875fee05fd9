"""The call to an outside agent. It is made once and never retried, and if it fails nothing is sent."""

import json
from typing import Any

import httpx2
from django.db.models import Q
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import APIException

from agents.engine.state import Failure, Outcome, Turn
from agents.outside.answer import read_answer
from channels_app.conversations.payloads import MessageObject, received_event_id
from channels_app.inbound.synced_history import history_of, live_messages
from channels_app.models import Kind, Origin, Status
from common import http
from common.api_errors import sentences
from common.errors import Refusal
from common.json_input import parse_json_object
from common.signed_calls import post_signed
from tenants.api.ids import public_id


def respond(turn: Turn) -> Outcome:
    hook = turn.hook
    try:
        response = post_signed(
            hook.url,
            hook.secret,
            json.dumps(_request(turn), ensure_ascii=False).encode(),
            event_id=received_event_id(turn.burst[-1]),
            event_type="agent.request",
            user_agent="LiteZap-Agent/1",
            timeout=hook.timeout.total_seconds(),
        )
    except httpx2.TimeoutException as error:
        return Failure("timeout", http.explain(error))
    except http.UnacceptableAnswer as error:
        return Failure("invalid_response", http.explain(error))
    except httpx2.HTTPError as error:
        return Failure("network_error", http.explain(error))

    turn.call.http_status = response.status_code
    if not response.is_success:
        return Failure("http_error", f"HTTP {response.status_code}")
    try:
        return read_answer(turn, parse_json_object(response.content) if response.content.strip() else {})
    except (APIException, Refusal) as error:
        problem = " ".join(sentences(error.detail)) if isinstance(error, APIException) else str(error)
        return Failure(
            "invalid_response", format_lazy(_("The agent's answer is not valid. {problem}"), problem=problem)
        )


def _request(turn: Turn) -> dict[str, Any]:
    chat, trigger, count = turn.chat, turn.burst[-1], turn.hook.context_messages
    # The reply to the last call may be stored after this message, and still comes before it in the conversation.
    others = live_messages(chat).filter(Q(pk__lt=trigger.pk) | ~Q(origin=Origin.CONTACT)).select_related("media")
    others = others.filter(is_private=False)
    others = others.exclude(kind=Kind.REACTION).exclude(status__in=[Status.CANCELLED, Status.FAILED])
    context = [*reversed(others.order_by("-pk")[: count - 1]), trigger] if count else []
    context = [*history_of(chat, count - len(context)), *context]
    return {
        "instance_id": public_id("inst", chat.instance_id),
        "chat": {"jid": chat.jid, "name": chat.contact.name, "is_group": chat.contact.is_group},
        "message": MessageObject.of(trigger, chat).sent(),
        "context": [MessageObject.of(message, chat).sent() for message in context],
    }
