"""The months that are still open, in memory, and which of them a clinic's moment falls in."""

from collections import defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal

from django.db.models import Max

from agents.reselling.models import MonthlyUsage, month_after
from tenants.models import Clinic

# Leaves time for the report of a call that began in the month's last minutes.
CLOSES_AFTER = timedelta(hours=1)

Key = tuple[int, date]


class Ledger:
    def __init__(self) -> None:
        self.clinics = Clinic.objects.only("name", "timezone", "created_at").in_bulk()
        self.rows = {(row.clinic_number, row.month): row for row in MonthlyUsage.objects.filter(is_closed=False)}
        closed = MonthlyUsage.objects.filter(is_closed=True).values_list("clinic_number").annotate(Max("month"))
        self._first_open = {clinic_id: month_after(month) for clinic_id, month in closed}
        self._new_chats: dict[Key, set[int]] = defaultdict(set)
        self._changed: set[Key] = set()

    def add(self, clinic_id: int, at: datetime, **amounts: int | Decimal) -> None:
        row = self._row_to_change(self._key(clinic_id, at))
        for figure, amount in amounts.items():
            setattr(row, figure, getattr(row, figure) + amount)

    def note_conversation(self, clinic_id: int, at: datetime, chat_id: int) -> None:
        self._new_chats[self._key(clinic_id, at)].add(chat_id)

    def complete(self, now: datetime) -> None:
        """Count each conversation once, and give every clinic each of its months, used or not, under today's name."""
        for key, chats in self._new_chats.items():
            row = self._row_to_change(key)
            row.chats = list(chats.union(row.chats))
            row.conversations = len(row.chats)
        for clinic in self.clinics.values():
            month, last = self._key(clinic.pk, clinic.created_at)[1], now.astimezone(clinic.zone).date()
            while month <= last:
                known = self.rows.get((clinic.pk, month))
                if known is None or (known.name, known.timezone) != (clinic.name, clinic.timezone):
                    row = self._row_to_change((clinic.pk, month))
                    row.name, row.timezone = clinic.name, clinic.timezone
                month = month_after(month)

    def close_past_months(self, now: datetime) -> None:
        for key, row in self.rows.items():
            if row.ends_at + CLOSES_AFTER <= now:
                row.is_closed, row.chats = True, []
                self._changed.add(key)

    def save(self) -> None:
        for key in self._changed:
            self.rows[key].save()

    def _key(self, clinic_id: int, at: datetime) -> Key:
        """What comes too late for a closed month, as after a change of time zone, goes to the first open one."""
        month = at.astimezone(self.clinics[clinic_id].zone).date().replace(day=1)
        return clinic_id, max(month, self._first_open.get(clinic_id, month))

    def _row_to_change(self, key: Key) -> MonthlyUsage:
        if key not in self.rows:
            clinic = self.clinics[key[0]]
            self.rows[key] = MonthlyUsage(
                clinic_number=clinic.pk, month=key[1], name=clinic.name, timezone=clinic.timezone
            )
        self._changed.add(key)
        return self.rows[key]
