"""The used installs in formats/, one folder for each released data format.

A folder has the script that made it, the database as SQL for both kinds, the backup that its release wrote, and a
clinic's API key. A new format's script keeps the people, times and keys of the last, which the tests name.
"""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.migrations import RenameField, RenameModel
from django.db.migrations.loader import MigrationLoader

from common.fields import encrypted_fields
from tenants.scope import all_clinics

ENCRYPTION_KEY = "dGhlLWtleS1vZi10aGUtdXBncmFkZS1maXh0dXJlcyE="
SECRET_KEY = "the-secret-key-of-the-upgrade-fixtures"
STOPPED_AT = datetime(2026, 3, 10, 13, 5, tzinfo=UTC)
MARINA = "5511955550101@s.whatsapp.net"
OTAVIO, RITA, DAVI, LIA, NUNO, BIA, IVO, EVA = (f"551195555020{place}@s.whatsapp.net" for place in range(8))
OWNER, MANAGER = "5511955550900@s.whatsapp.net", "5511955550901@s.whatsapp.net"
# Values that a later migration changes on purpose. Each needs a test of what it is for.
REWRITTEN = {("sessions.session", "session_data")}


@dataclass(frozen=True)
class Format:
    folder: Path

    def __str__(self):
        return f"format-{self.folder.name}"

    @property
    def backup(self):
        return self.folder / "backup.zip"

    @property
    def api_key(self):
        return (self.folder / "api-key.txt").read_text().strip()

    @property
    def members(self):
        with ZipFile(self.backup) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    @property
    def files(self):
        return {name.removeprefix("files/"): data for name, data in self.members.items() if name.startswith("files/")}

    @property
    def migrations(self):
        return {tuple(name.split(".")) for name in json.loads(self.members["manifest.json"])["migrations"]}

    @property
    def rows(self):
        """Under the names that later migrations gave to their models and fields."""
        rows = [json.loads(line) for line in self.members["rows.jsonl"].splitlines()]
        for (app, _name), migration in sorted(MigrationLoader(None).disk_migrations.items()):
            for step in migration.operations if (app, migration.name) not in self.migrations else ():
                for row in rows:
                    _follow_rename(row, app, step)
        return rows


FORMATS = [Format(folder) for folder in sorted(Path(__file__).with_name("formats").glob("[0-9]*"))]


def _follow_rename(row, app, step):
    fields = row["fields"]
    if isinstance(step, RenameField) and row["model"] == f"{app}.{step.model_name_lower}" and step.old_name in fields:
        fields[step.new_name] = fields.pop(step.old_name)
    elif isinstance(step, RenameModel) and row["model"] == f"{app}.{step.old_name_lower}":
        row["model"] = f"{app}.{step.new_name_lower}"
    elif isinstance(step, RenameModel) and fields == {"app_label": app, "model": step.old_name_lower}:
        fields["model"] = step.new_name_lower


def differences(released):
    """Each row, value or file of that install which today's code reads otherwise, as (what, then, now)."""
    found = []
    with all_clinics():
        tables = {}
        for row in released.rows:
            model = apps.get_model(row["model"])
            if model not in tables:
                tables[model] = model._base_manager.in_bulk()
            if (today := tables[model].get(row["pk"])) is None:
                found.append((f"{row['model']} {row['pk']}", row["fields"], None))
                continue
            for name, written in row["fields"].items():
                then, now = _then_and_now(model._meta.get_field(name), written, today)
                if then != now and (row["model"], name) not in REWRITTEN:
                    found.append((f"{row['model']} {row['pk']} {name}", then, now))
    for name, then in released.files.items():
        with default_storage.open(name) as file:
            if (now := file.read()) != then:
                found.append((name, then, now))
    return found


def _then_and_now(field, written, row):
    if field.many_to_many:
        return sorted(written), sorted(each.pk for each in field.value_from_object(row))
    is_secret = field in encrypted_fields(type(row))
    return field.from_db_value(written) if is_secret else field.to_python(written), field.value_from_object(row)


def finds_an_old_message(api):
    """Whether the search finds the first thing that Marina wrote."""
    number = next(each["id"] for each in api.get("instances").json()["results"] if each["name"] == "clinica-aurora")
    said = api.get(f"instances/{number}/chats/{MARINA}/messages", origin="contact").json()["results"][-1]
    return said in api.get(f"instances/{number}/chats/search", q=said["text"][:100], limit=200).json()["results"]
