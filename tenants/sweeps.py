"""Finding the due rows whose wake-up was lost, or was never sent."""

from collections import defaultdict
from datetime import timedelta
from itertools import chain
from typing import Any

from django.db.models import Q
from django.utils import timezone

from common.wakeups import wake
from tenants.models import ClinicOwned
from tenants.scope import all_clinics

# In one sweep, the longest overdue first. Waking all of one clinic's backlog each time would crowd the others out.
WAKES_FOR_A_CLINIC = 50
ALL = Q()


def sweep(model: type[ClinicOwned], task: str, *fields: str, only: Q = ALL, over: timedelta | None = None) -> None:
    """Wake `task` once for each clinic and distinct `fields` among the rows whose `due_at` has come."""
    by_clinic: dict[int, set[tuple[int, ...]]] = defaultdict(set)
    rows: Any = model.objects
    with all_clinics():
        due = rows.filter(only, due_at__lte=timezone.now())
        # Through a subquery, or SQLite would walk an index of the whole table in place of the few due rows.
        due = due.order_by("due_at") if "pk" in fields else rows.filter(pk__in=due.values("pk")).order_by().distinct()
        for args in due.values_list("clinic_id", *fields).iterator():
            if len(by_clinic[args[0]]) < WAKES_FOR_A_CLINIC:
                by_clinic[args[0]].add(args)
    found, now = list(chain.from_iterable(by_clinic.values())), timezone.now()
    for place, args in enumerate(found):
        wake(task, *args, at=now + over * place / len(found) if over else None)
