"""The database notes each change to a row that a total may have counted, whatever code makes it.

Receiving, answering and sending a message fire none of these: a new message is dated today, which is never stored,
and a tally stores nothing about a message's sending while it is in the queue.
"""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from tenants.models import Change, DayTotal
from tenants.models.totals import Topic

PREFIX = "note_change_"
VISIT, PATIENT = "scheduling_appointment", "scheduling_patient"


class Watch(NamedTuple):
    """In its SQL, `{row}` is the row before or after the change."""

    table: str
    columns: str
    # Each topic, and the time that it goes by.
    moments: dict[Topic, str]
    # Where those times are, if not in the row itself.
    source: str = ""
    # Which insertions are noted, if any, and which updates and deletions.
    if_new: str = ""
    if_old: str = "TRUE"


def _visits_of_phone(contact_id: str) -> str:
    return f"FROM {VISIT} WHERE patient_id IN (SELECT id FROM {PATIENT} WHERE contact_id = {contact_id})"


OF_ITS_VISITS = {Topic.VISITS: "starts_at", Topic.BOOKINGS: "created_at"}
WATCHES = [
    Watch(
        VISIT,
        "patient_id professional_id service_id health_plan_id location_id source status price"
        " starts_at ends_at in_arrival_order confirmed_at created_at",
        {Topic.VISITS: "{row}.starts_at"},
        if_new="NEW.starts_at < NEW.created_at",
    ),
    Watch(VISIT, "patient_id source status price created_at", {Topic.BOOKINGS: "{row}.created_at"}),
    Watch(
        "scheduling_importedvisit",
        "appointment_id status",
        {Topic.VISITS: "starts_at"},
        f"FROM {VISIT} WHERE id = {{row}}.appointment_id",
        if_new="TRUE",
    ),
    Watch(PATIENT, "contact_id", OF_ITS_VISITS, f"FROM {VISIT} WHERE patient_id = {{row}}.id"),
    Watch("channels_app_contact", "is_test", OF_ITS_VISITS, _visits_of_phone("{row}.id")),
    Watch("agents_agentcall", "message_id reply_id created_at", {Topic.CALLS: "{row}.created_at"}),
    Watch("agents_modelusage", "input_tokens output_tokens cost created_at", {Topic.MODEL_USE: "{row}.created_at"}),
    Watch("channels_app_message", "chat_id origin kind is_private created_at", {Topic.MESSAGES: "{row}.created_at"}),
    Watch(
        "channels_app_message",
        "sent_at due_at",
        {Topic.MESSAGES: "{row}.created_at"},
        if_old="OLD.due_at IS NULL AND OLD.origin = 'agent'",
    ),
    Watch(
        "scheduling_recipient",
        "broadcast_id outcome contact_id message_id queued_at",
        {Topic.MESSAGES: "{row}.queued_at"},
        "WHERE {row}.queued_at IS NOT NULL",
        if_old="OLD.queued_at IS NOT NULL",
    ),
    Watch(
        "scheduling_recipient",
        "broadcast_id outcome contact_id queued_at",
        {Topic.BOOKINGS: "created_at"},
        _visits_of_phone("{row}.contact_id"),
        if_old="OLD.queued_at IS NOT NULL",
    ),
]


def before_migrating(plan: Any = None, **signal: Any) -> None:
    """SQLite cannot rebuild a table that another's trigger names, nor PostgreSQL alter a watched column."""
    if plan:
        remove()


def after_migrating(**signal: Any) -> None:
    if are_installed():
        return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return  # they name the columns of this release
    with transaction.atomic(), connection.cursor() as cursor:
        remove()
        for _name, statements in _triggers():
            for statement in statements:
                cursor.execute(statement)


def are_installed() -> bool:
    return _installed() == dict(_triggers()).keys()


@transaction.atomic
def remove() -> None:
    """The totals go too, since nothing would say which of them are outdated."""
    drop = "DROP TRIGGER {}" if connection.vendor == "sqlite" else "DROP FUNCTION {} CASCADE"
    with connection.cursor() as cursor:
        for name in _installed():
            cursor.execute(drop.format(name))
        if DayTotal._meta.db_table in connection.introspection.table_names():
            cursor.execute(f"DELETE FROM {DayTotal._meta.db_table}")


def _installed() -> set[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)")
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}


def _triggers() -> Iterator[tuple[str, list[str]]]:
    """Each one's name, which is a digest of what it does, and the statements that make it."""
    differs = "IS NOT" if connection.vendor == "sqlite" else "IS DISTINCT FROM"
    for watch in WATCHES:
        columns = watch.columns.split()
        changed = " OR ".join(f"OLD.{column} {differs} NEW.{column}" for column in columns)
        yield _trigger(watch, f"UPDATE OF {', '.join(columns)}", f"{watch.if_old} AND ({changed})", ["OLD", "NEW"])
        yield _trigger(watch, "DELETE", watch.if_old, ["OLD"])
        if watch.if_new:
            yield _trigger(watch, "INSERT", watch.if_new, ["NEW"])


def _trigger(watch: Watch, event: str, condition: str, rows: list[str]) -> tuple[str, list[str]]:
    notes = " UNION ".join(
        f"SELECT {row}.clinic_id, '{topic}', {moment} {watch.source}".format(row=row)
        for row in rows
        for topic, moment in watch.moments.items()
    )
    when = f"AFTER {event} ON {watch.table} FOR EACH ROW WHEN ({condition})"
    action = f"INSERT INTO {Change._meta.db_table} (clinic_id, topic, at) {notes};"
    name = PREFIX + sha256(f"{when} {action}".encode()).hexdigest()[:12]
    if connection.vendor == "sqlite":
        return name, [f"CREATE TRIGGER {name} {when} BEGIN {action} END"]
    return name, [
        f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {action} RETURN NULL; END$$",
        f"CREATE TRIGGER {name} {when} EXECUTE FUNCTION {name}()",
    ]
