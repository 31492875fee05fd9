"""Indexes for a search by any part of a name or phone. SQLite has none of this kind, and reads the clinic's rows."""

from typing import Any

from django.db.backends.base.schema import BaseDatabaseSchemaEditor

SEARCHED = {
    "patient_name_parts": ("scheduling_patient", "folded_name"),
    "contact_name_parts": ("channels_app_contact", "folded_name"),
    "contact_phone_parts": ("channels_app_contact", "phone"),
}


def install(apps: Any, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        for name, (table, column) in SEARCHED.items():
            # `fastupdate` is off, because each search would have to read through its pending list.
            editor.execute(f"CREATE INDEX {name} ON {table} USING gin ({column} gin_trgm_ops) WITH (fastupdate = off)")
