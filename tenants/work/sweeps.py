"""Finding the due rows whose wake-up was lost, or was never sent."""

import logging
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any

from celery import current_app, current_task, shared_task
from celery.signals import before_task_publish
from django.db import close_old_connections
from django.db.models import Q
from django.utils import timezone

from common.wakeups import wake
from tenants.models import ClinicOwned
from tenants.scope import all_clinics
from tenants.work.shares import stopping

logger = logging.getLogger(__name__)

# The most rows of one clinic that a sweep wakes, so that one clinic's backlog cannot crowd out the others.
WAKES_FOR_A_CLINIC = 50
ALL = Q()
_swept_at: dict[str, datetime] = {}


@before_task_publish.connect
def _note_when_sent(headers: dict[str, Any], **_signal: Any) -> None:
    headers["sent_at"] = timezone.now().timestamp()


def sweep(
    model: type[ClinicOwned], task: str, *fields: str, only: Q = ALL, together: int = 1, over: timedelta | None = None
) -> None:
    """Wake `task` once for each clinic and distinct `fields` among the rows whose `due_at` has come.

    Each Celery message carries `together` calls, run in turn. Calls stuck behind a slow one are left to the next sweep.
    """
    now, until = timezone.now(), _horizon(task)
    found = _due(model, fields, only & Q(due_at__lte=until)) if until else []
    for place in range(0, len(found), together):
        calls, at = found[place : place + together], now + over * place / len(found) if over else None
        if len(calls) == 1:
            wake(task, *calls[0], at=at)
        else:
            wake(run_in_turn.name, task, calls, at=at)


def _horizon(task: str) -> datetime | None:
    """The latest `due_at` that this sweep should wake, or None if it should wake nothing.

    Skip rows due since this sweep was queued, and skip it all if another sweep ran while it waited. Those wake-ups are
    still in the queue, and sending them twice would make an overload feed itself.
    """
    now, stamp = timezone.now(), current_task and (current_task.request.headers or {}).get("sent_at")
    if not stamp:
        return now
    sent_at = datetime.fromtimestamp(stamp, UTC)
    if sent_at < _swept_at.get(task, sent_at) <= now:  # `<= now` guards against a clock that was put back
        return None
    _swept_at[task] = now
    return min(sent_at, now)


def _due(model: Any, fields: tuple[str, ...], only: Q) -> list[tuple[int, ...]]:
    by_clinic: dict[int, set[tuple[int, ...]]] = defaultdict(set)
    rows = model.objects
    with all_clinics():
        due = rows.filter(only)
        # Through a subquery, or SQLite would walk an index of the whole table in place of the few due rows.
        due = due.order_by("due_at") if "pk" in fields else rows.filter(pk__in=due.values("pk")).order_by().distinct()
        for args in due.values_list("clinic_id", *fields).iterator():
            if len(by_clinic[args[0]]) < WAKES_FOR_A_CLINIC:
                by_clinic[args[0]].add(args)
    return list(chain.from_iterable(by_clinic.values()))


@shared_task(name="tenants.sweeps.run_in_turn")  # a broker may still hold wake-ups under this name
def run_in_turn(task: str, calls: list[list[int]]) -> None:
    for args in calls:
        if stopping.is_set():
            return
        try:
            current_app.tasks[task].run(*args)
        except Exception:
            logger.exception("%s failed", task)
            close_old_connections()
