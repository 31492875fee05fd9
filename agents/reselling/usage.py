"""Counting usage. Each row is added to its month once, so deleting it later changes no total."""

import re
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.models import ModelUsage, PhoneCall
from agents.reselling.ledger import Ledger
from agents.reselling.models import MonthlyUsage, UsageMark
from channels_app.models import Kind, Message, Origin
from channels_app.models.traits import providers_with
from common.errors import Refusal
from scheduling.models import Appointment, Source
from tenants.scope import all_clinics

BATCH = 5000
# An id is taken before its row is committed. By this age, no row with a lower id is still on its way.
SETTLED_AFTER = timedelta(minutes=2)


class Tally:
    """The open months, with up to a batch of each kind of row that was made by `until` and not counted yet."""

    def __init__(self, mark: UsageMark, until: datetime) -> None:
        self.mark, self.until, self.has_more = mark, until, False
        # The rows come before the clinics, so that each row's clinic is known unless it was deleted meanwhile.
        batches: list[tuple[Any, list[Any]]] = [
            (self._add_message, self._messages()),
            (self._add_visit, self._visits()),
            (self._add_request, self._requests()),
            (self._add_call, self._calls()),
        ]
        self.ledger = Ledger()
        for add, rows in batches:
            for row in rows:
                if row[0] in self.ledger.clinics:
                    add(*row)
        self.ledger.complete(timezone.now())

    def _next(self, model: Any, mark: str) -> QuerySet[Any]:
        """The next batch of a table, by id alone, so that its cost does not grow with the table."""
        first = getattr(self.mark, mark)
        rows = list(model.objects.filter(pk__gt=first).order_by("pk").values_list("pk", "created_at")[:BATCH])
        last = max((pk for pk, made in rows if made <= self.until), default=first)
        self.has_more |= len(rows) == BATCH and last > first
        setattr(self.mark, mark, last)
        return model.objects.filter(pk__gt=first, pk__lte=last) if last > first else model.objects.none()

    def _messages(self) -> list[Any]:
        pretended = Q(chat__contact__is_test=True) | Q(instance__provider__in=providers_with(is_simulated=True))
        billed = self._next(Message, "message").exclude(pretended | Q(is_private=True) | Q(origin=Origin.HISTORY))
        return list(billed.values_list("clinic", "created_at", "chat", "origin", "kind"))

    def _visits(self) -> list[Any]:
        unbilled = Q(source__in=[Source.IMPORT, Source.AGENDA]) | Q(patient__contact__is_test=True)
        return list(self._next(Appointment, "appointment").exclude(unbilled).values_list("clinic", "created_at"))

    def _requests(self) -> list[Any]:
        fields = ["clinic", "created_at", "input_tokens", "output_tokens", "cost", "on_own_key"]
        return list(self._next(ModelUsage, "model_request").values_list(*fields))

    def _calls(self) -> list[Any]:
        """A call's length comes only after its end, so each call says by itself whether it was counted."""
        ended = PhoneCall.objects.filter(is_counted=False, seconds__isnull=False)
        rows = list(ended.values_list("pk", "clinic", "created_at", "seconds")[:BATCH])
        self.call_ids = [row[0] for row in rows]
        self.has_more |= len(rows) == BATCH
        return [row[1:] for row in rows]

    def _add_message(self, clinic_id: int, at: datetime, chat_id: int, origin: str, kind: str) -> None:
        if origin == Origin.CONTACT:
            self.ledger.note_conversation(clinic_id, at, chat_id)
        if kind != Kind.CALL:
            self.ledger.add(clinic_id, at, **{"messages_received" if origin == Origin.CONTACT else "messages_sent": 1})

    def _add_visit(self, clinic_id: int, at: datetime) -> None:
        self.ledger.add(clinic_id, at, visits=1)

    def _add_request(self, clinic_id: int, at: datetime, read: int, written: int, cost: Any, on_own_key: bool) -> None:
        tokens = read + written
        if on_own_key:
            self.ledger.add(clinic_id, at, own_key_tokens=tokens, own_key_cost=cost or 0)
        else:
            self.ledger.add(clinic_id, at, tokens=tokens, cost=cost or 0, unpriced_tokens=tokens if cost is None else 0)

    def _add_call(self, clinic_id: int, at: datetime, seconds: int) -> None:
        self.ledger.add(clinic_id, at, call_seconds=seconds)


def count_usage(*, settled_after: timedelta = SETTLED_AFTER) -> None:
    """Bring every clinic's totals up to date, and close the months that have ended. Call it before deleting."""
    until = timezone.now() - settled_after
    while True:
        with all_clinics():
            tally = Tally(UsageMark.objects.get_or_create(pk=1)[0], until)
            if not tally.has_more:
                tally.ledger.close_past_months(until)
            if _store(tally) and not tally.has_more:
                return


@transaction.atomic
def _store(tally: Tally) -> bool:
    """Store it unless another count came first. Only this takes a lock, so a long count keeps no writer waiting."""
    mark = tally.mark
    if not UsageMark.objects.filter(counts=mark.counts).update(counts=mark.counts + 1):
        return False
    mark.save(update_fields=["message", "appointment", "model_request"])
    tally.ledger.save()
    PhoneCall.objects.filter(pk__in=tally.call_ids).update(is_counted=True)
    return True


def usage_in(month: date) -> tuple[list[MonthlyUsage], bool]:
    """Each clinic's month up to this moment, and whether it is whole: after an upgrade, counting takes a while."""
    while True:
        mark = _mark()
        with all_clinics():
            tally = Tally(mark, timezone.now())
        closed = list(MonthlyUsage.objects.filter(month=month, is_closed=True))
        if _mark().counts == mark.counts:
            break
    still_open = [row for row in tally.ledger.rows.values() if row.month == month]
    for row in (*closed, *still_open):
        row.clinic_is_deleted = row.clinic_number not in tally.ledger.clinics
    return [*closed, *still_open], not (tally.has_more and still_open)


def _mark() -> UsageMark:
    return UsageMark.objects.first() or UsageMark()


def parse_month(text: str) -> date:
    if not (match := re.fullmatch(r"(2[0-9]{3})-(0[1-9]|1[0-2])", text)):
        raise Refusal(_("Write the month as in 2026-03."), field="month")
    return date(int(match[1]), int(match[2]), 1)
