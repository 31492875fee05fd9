"""Watches PostgreSQL transactions for a lock that is taken out of the documented order."""

import re
import traceback

from django.conf import settings

from channels_app.models import Chat, Instance, Message
from scheduling.models import Appointment, Professional, Resource

ORDER = [model._meta.db_table for model in (Instance, Chat, Professional, Resource, Appointment, Message)]
WRITTEN = re.compile(r'(?:UPDATE|DELETE FROM) "(\w+)"')
INSERTED = re.compile(r'INSERT INTO "(\w+)"')
LOCKED = re.compile(r' FOR (?:NO KEY )?UPDATE(?: OF "(\w+)")?( SKIP LOCKED)?$')
# A subquery's table has an alias, so this finds the outer one.
READ = re.compile(r' FROM "(\w+)"(?! [A-Z]\d)')

breaches = []


def watch_locks(connection, **_signal):
    if connection.vendor == "postgresql" and not any(
        isinstance(each, LockOrder) for each in connection.execute_wrappers
    ):
        # First, because `execute_wrapper` removes the last one when its block ends.
        connection.execute_wrappers.insert(0, LockOrder())


class LockOrder:
    """A database execute wrapper. It sees tables, not rows, so it judges a transaction's first lock in each table."""

    def __init__(self):
        self.held, self.own = set(), set()

    def __call__(self, execute, sql, params, many, context):
        if context["connection"].connection.info.transaction_status.name == "IDLE":
            self.held, self.own = set(), set()
        result = execute(sql, params, many, context)
        if context["cursor"].rowcount > 0 and isinstance(sql, str):
            if inserted := INSERTED.match(sql):
                self.own.add(inserted[1])  # nobody else can hold a new row
            elif written := WRITTEN.match(sql):
                self._lock(written[1], waits=True)
            elif locked := LOCKED.search(sql):
                self._lock(locked[1] or READ.search(sql)[1], waits=not locked[2])
        return result

    def _lock(self, table, *, waits):
        if table not in ORDER or table in self.held:
            return
        later = self.held.intersection(ORDER[ORDER.index(table) + 1 :])
        if later and waits and table not in self.own and (callers := _callers()):
            breaches.append(f"{table} was locked after {', '.join(sorted(later))}, at {callers}")
        self.held.add(table)


def _callers():
    """The product's own lines in the stack. What a test locks by itself has none."""
    root = f"{settings.BASE_DIR}/"
    frames = (frame for frame in traceback.extract_stack() if frame.filename.startswith(root))
    places = (f"{frame.filename.removeprefix(root)}:{frame.lineno}" for frame in frames)
    return " > ".join(place for place in places if not place.startswith((".venv", "tests")))
