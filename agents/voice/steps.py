"""Running one tool call. Whatever goes wrong in it, the caller hears a sentence and the other calls go on."""

import logging
import time
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext_lazy
from django.utils.translation import gettext_lazy as _

from agents.llm.toolbox import InvalidArguments, ToolError
from agents.voice.calls import follow_language, locked_call
from agents.voice.envelope import Envelope, ToolCall
from agents.voice.models import CallStep
from agents.voice.speaking import CannotDo, Said
from agents.voice.tools import TOOLBOX
from channels_app.models import Contact, Instance
from common.errors import Refusal
from common.round_trips import with_round_trips
from scheduling.errors import AgendaUnavailable
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

logger = logging.getLogger(__name__)

MAX_STEPS_IN_A_CALL = 100
SORRY = _("Sorry, I could not do that just now. I can take a message for our team.")


def answer_tool_call(instance: Instance, envelope: Envelope, tool_call: ToolCall) -> dict[str, Any]:
    try:
        answer = _answer_once(instance, envelope, tool_call, time.monotonic())
    except Exception:
        logger.exception("A tool call on number %s could not be recorded", instance.pk)
        answer = {"error": str(SORRY)}
    return {"toolCallId": tool_call.id, "name": tool_call.name, **answer}


@with_round_trips
@transaction.atomic
def _answer_once(instance: Instance, envelope: Envelope, tool_call: ToolCall, started: float) -> dict[str, Any]:
    call = locked_call(instance, envelope)
    earlier = dict(call.steps.values_list("tool_call_id", "pk"))
    if tool_call.id in earlier:
        return call.steps.get(pk=earlier[tool_call.id]).answer
    if len(earlier) >= MAX_STEPS_IN_A_CALL:
        return {"error": str(SORRY)}
    step = CallStep(call=call, tool_call_id=tool_call.id, name=tool_call.name, arguments=tool_call.arguments)
    step.spoken = envelope.spoken
    follow_language(call, envelope)
    with translation.override(call.spoken_language):
        step.answer = _run(step)
    step.duration_ms = round((time.monotonic() - started) * 1000)
    step.save()
    return step.answer


def _run(step: CallStep) -> dict[str, Any]:
    try:
        with transaction.atomic():
            said = _said(step)
    except (CannotDo, Refusal) as error:
        if not isinstance(error, AgendaUnavailable):
            return _failed(step, str(error))
        ask_for_attention(AttentionKind.ASSISTANT_FAILED, step.call, str(error))
        return _failed(step, str(SORRY))
    except Exception:
        logger.exception("The tool %s failed in call %s", step.name, step.call_id)
        ask_for_attention(
            AttentionKind.ASSISTANT_FAILED, step.call, gettext_lazy("An internal error stopped the answer.")
        )
        return _failed(step, str(SORRY))
    aloud = {"message": {"type": "request-complete", "content": said.aloud}} if said.aloud else {}
    return {"result": " ".join(said.result.split()), **aloud}


def _failed(step: CallStep, words: str) -> dict[str, Any]:
    step.proposal_id, step.proposal = "", None
    step.call.refresh_from_db()  # what the tool wrote was rolled back
    if step.failed_check_of_id:
        step.failed_check_of = Contact.objects.filter(pk=step.failed_check_of_id).first()
    return {"error": " ".join(words.split())}


def _said(step: CallStep) -> Said:
    try:
        tool = TOOLBOX.parse(step.name, step.arguments)
    except InvalidArguments as error:
        names = ", ".join(error.names)
        raise CannotDo(_("Sorry, I did not get all of that.") + f" [Missing or invalid: {names}.]") from error
    except ToolError as error:
        raise CannotDo(_("That is not something that I can do. I can take a message for our team.")) from error
    return tool.run(step)
