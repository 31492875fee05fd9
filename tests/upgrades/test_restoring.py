"""Backups of every released format, restored by today's code. Also those that must be refused."""

import json
import re
from io import StringIO
from zipfile import ZipFile

import pytest
from cryptography.fernet import Fernet
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from dashboard.totals import triggers
from operations.backups.schema import applied_migrations
from operations.version import VERSION
from scheduling.models import Reservation
from tenants.models import OperatorKey, User
from tenants.scope import all_clinics
from tests.running import Product
from tests.upgrades.released import ENCRYPTION_KEY, differences, finds_an_old_message
from tests.world import Api


def manage(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output, stderr=output)
    return output.getvalue()


def refusal(*arguments):
    with pytest.raises(CommandError) as refused:
        manage(*arguments)
    return str(refused.value)


def rewritten(released, path, changes):
    """A copy of its backup in which these members differ, or with None are left out."""
    with ZipFile(path, "w") as archive:
        for name, data in {**released.members, **changes}.items():
            if data is not None:
                archive.writestr(name, data)
    return path


def manifest(released, **changes):
    return {"manifest.json": json.dumps({**json.loads(released.members["manifest.json"]), **changes})}


def check_overlaps_are_refused():
    with all_clinics(), pytest.raises(IntegrityError, match="reservation_no_overlap"):
        Reservation.objects.exclude(seat=None).update(starts_at="2026-03-11T12:00Z", ends_at="2026-03-11T13:00Z")


def test_a_backup_restores_into_a_blank_database_that_its_refusals_left_blank(
    released, blank_database, tmp_path, settings, monkeypatch
):
    def save_half(name, content):
        (path := settings.MEDIA_ROOT / name).parent.mkdir(parents=True)
        path.write_bytes(content.read(3))
        raise OSError(28, "No space left on device")

    newer = manifest(released, migrations=["tenants.0001_initial", "tenants.9999_later"])
    assert "A newer release made this backup" in refusal("restore", rewritten(released, tmp_path / "newer.zip", newer))
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "save", save_half)
        assert "No space left on device. Nothing was restored." in refusal("restore", released.backup)
    assert connection.introspection.table_names() == []

    assert "go on from where they stopped" in manage("restore", released.backup, "--moving")
    assert differences(released) == []
    assert triggers.are_installed()
    manage("migrate", "--check")
    api = Api(released.api_key)
    assert finds_an_old_message(api)
    removed = max(patient["id"] for patient in api.get("patients").json()["results"]) + 1
    assert api.post("patients", {"name": "Teo Braga"}).json()["id"] > removed
    check_overlaps_are_refused()

    assert "already has data" in refusal("restore", released.backup)


def test_a_migrated_database_takes_a_backup_once_it_has_the_right_keys(released, migrated_database, settings):
    before = applied_migrations()
    settings.ENCRYPTION_KEYS = [Fernet.generate_key().decode()]
    assert "ENCRYPTION_KEYS" in refusal("restore", released.backup)

    settings.ENCRYPTION_KEYS = [ENCRYPTION_KEY]
    manage("restore", released.backup, "--moving")
    assert differences(released) == []
    assert applied_migrations() == before
    assert triggers.are_installed()
    check_overlaps_are_refused()


def test_an_install_migrated_before_the_squash_is_backed_up_and_restored_whole(released, migrated_database, tmp_path):
    before = applied_migrations()
    for squashed in MigrationLoader(None).replacements:
        MigrationRecorder(connection).record_unapplied(*squashed)
    key = OperatorKey.objects.create(name="Faturamento")  # format 1 has no such table
    manage("backup", tmp_path / "monday.zip")
    OperatorKey.objects.all().delete()

    manage("restore", tmp_path / "monday.zip")
    assert OperatorKey.objects.get() == key
    assert applied_migrations() == before


def test_an_install_that_stopped_among_the_squashed_migrations_is_refused(released, migrated_database, tmp_path):
    MigrationRecorder(connection).record_unapplied("tenants", "0019_google_clash")
    for command in [("setup",), ("backup", tmp_path / "monday.zip"), ("restore", released.backup)]:
        assert re.match("This database .* unreleased .* lacks tenants.0019_google_clash", refusal(*command))
    partial = rewritten(released, tmp_path / "partial.zip", manifest(released, migrations=applied_migrations()))
    assert "This backup comes from an unreleased version" in refusal("restore", partial)


def test_an_install_with_only_its_operator_is_not_overwritten(released):
    User.objects.create_superuser("operator")
    assert "already has data" in refusal("restore", released.backup)
    assert User.objects.get().username == "operator"


def test_a_damaged_zip_is_refused_with_the_cause(released, tmp_path):
    whole, path = released.backup.read_bytes(), tmp_path / "damaged.zip"
    stored = rewritten(released, path, {}).read_bytes()
    for data, cause in [
        (b"", "cannot be read as a zip"),
        (b"name,phone\n", "cannot be read as a zip"),
        (whole[: len(whole) // 2], "may have been cut short"),
        (whole[:60] + bytes(200) + whole[260:], "or it is damaged"),
        (stored.replace(b"Marina Teles", b"Marina Telez"), "rows.jsonl does not match its checksum"),
    ]:
        path.write_bytes(data)
        assert cause in refusal("restore", path)
    for changes, cause in [
        ({"manifest.json": None}, "it has no manifest.json"),
        ({"rows.jsonl": None}, "it has no rows.jsonl"),
        (manifest(released, files=["1/lost"]), "it has no files/1/lost"),
        ({"manifest.json": "{"}, "manifest.json cannot be understood"),
        ({"manifest.json": "[]"}, "manifest.json cannot be understood"),
    ]:
        assert cause in refusal("restore", rewritten(released, path, changes))
    assert "No such file" in refusal("restore", tmp_path / "absent.zip")


def test_damaged_rows_are_refused_and_none_stays(released, blank_database, tmp_path):
    lines = released.members["rows.jsonl"].splitlines(keepends=True)
    without_clinics = [line for line in lines if b'"tenants.clinic"' not in line]
    for rows, cause in [([*lines[:2], b'{"model": '], "line 3 of rows.jsonl"), (without_clinics, "lacks a row")]:
        path = rewritten(released, tmp_path / "damaged.zip", {"rows.jsonl": b"".join(rows)})
        assert cause in refusal("restore", path)
    assert connection.introspection.table_names() == []


def test_an_install_is_backed_up_as_it_stands_before_the_new_release_migrates(
    released, as_it_was_left, tmp_path, monkeypatch
):
    monkeypatch.setattr("operations.backups.writing.ROWS_AT_ONCE", 50)
    manage("backup", tmp_path / "before.zip")
    with ZipFile(tmp_path / "before.zip") as archive:
        written = json.loads(archive.read("manifest.json"))
        assert len(archive.read("rows.jsonl").splitlines()) == len(released.rows)
    assert written["migrations"] == json.loads(released.members["manifest.json"])["migrations"]
    assert sorted(written["files"]) == sorted(released.files)
    assert (tmp_path / "before.zip").stat().st_mode & 0o777 == 0o600


def test_a_failed_backup_leaves_no_file_and_harms_no_other(released, as_it_was_left, tmp_path, settings, monkeypatch):
    folder = tmp_path / "backups"
    assert "No such file or directory" in refusal("backup", folder / "monday.zip")
    folder.mkdir()
    (folder / "sunday.zip").write_bytes(b"an earlier backup")
    assert "already exists" in refusal("backup", folder / "sunday.zip")

    def fail(name):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(default_storage, "open", fail)
    assert "Input/output error" in refusal("backup", folder / "monday.zip")
    settings.ENCRYPTION_KEYS = [Fernet.generate_key().decode()]
    assert "ENCRYPTION_KEYS" in refusal("backup", folder / "monday.zip")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"sunday.zip": b"an earlier backup"}


def test_a_database_with_no_tables_is_not_backed_up(blank_database, tmp_path):
    assert "The database is empty" in refusal("backup", tmp_path / "monday.zip")


@pytest.mark.parametrize("argument", ["--version", "version"])
def test_the_command_prints_our_version(tmp_path, argument):
    assert Product(tmp_path).manage(argument) == f"balcao {VERSION}\n"
