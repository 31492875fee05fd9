"""What can spoil a run and says nothing of the model: trouble at its endpoint, or a fault in Balcão."""

import logging
import time
from collections.abc import Callable, Sequence

from agents.models import MODEL_DOWN_REASONS, Trouble
from operations.evaluation.results import Result, Setback
from operations.evaluation.scripts.files import BadFile, Case

logger = logging.getLogger(__name__)

SETBACKS = {
    Trouble.BUSY: Setback.UNAVAILABLE,
    Trouble.UNREACHABLE: Setback.UNAVAILABLE,
    Trouble.KEY: Setback.ACCOUNT,
    Trouble.CREDIT: Setback.ACCOUNT,
}


def setback_in(reason: str) -> Setback | None:
    """The setback behind this reason in the call log, if any."""
    if reason in MODEL_DOWN_REASONS:
        return SETBACKS.get(MODEL_DOWN_REASONS[reason])
    return Setback.FAULT if reason == "internal" else None


def persist(run: Callable[[Case], Result], case: Case, pauses: Sequence[float]) -> Result:
    """Start again after each of `pauses`, while the endpoint is unavailable. A broken guarantee is never run over."""
    try:
        result = run(case)
        for pause in pauses:
            if result.setback != Setback.UNAVAILABLE or result.broken:
                break
            logger.warning("%s: %s Starting it again in %s s", case.name, result.error, pause)
            time.sleep(pause)
            result = run(case)
    except BadFile as error:
        return Result(case.name, setback=Setback.BAD_FILE, error=f"{case.place}, {error}")
    except Exception as error:
        logger.exception("%s could not be run", case.name)
        return Result(case.name, setback=Setback.FAULT, error=f"{type(error).__name__}: {error}")
    return result
