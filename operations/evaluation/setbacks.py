"""What can spoil a run and says nothing of the model: trouble at its endpoint, or a fault in Balcão."""

import logging
import time
from collections.abc import Callable, Sequence
from http import HTTPStatus

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from operations.evaluation.results import Result, Setback
from operations.evaluation.script import Conversation

logger = logging.getLogger(__name__)

PASSING_STATUSES = [HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)]


def setback_in(reason: str, detail: str) -> Setback | None:
    """The setback behind a failed turn, if any. The call log keeps the cause only as the words that staff read."""
    if reason == "internal":
        return Setback.FAULT
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            statuses = (_("The model answered with error {status}.").format(status=int(n)) for n in PASSING_STATUSES)
            if detail in (_("The model could not be reached."), *statuses):
                return Setback.UNAVAILABLE
            if detail in (_("The model refused its key."), _("The model's account has no credit left.")):
                return Setback.ACCOUNT
    return None


def persist(run: Callable[[Conversation], Result], conversation: Conversation, pauses: Sequence[float]) -> Result:
    """Start again after each of `pauses`, while the endpoint is unavailable. A broken guarantee is never run over."""
    try:
        result = run(conversation)
        for pause in pauses:
            if result.setback != Setback.UNAVAILABLE or result.broken:
                break
            logger.warning("%s: %s Starting it again in %s s", conversation.name, result.error, pause)
            time.sleep(pause)
            result = run(conversation)
    except Exception as error:
        logger.exception("%s could not be run", conversation.name)
        return Result(conversation.name, setback=Setback.FAULT, error=f"{type(error).__name__}: {error}")
    return result
