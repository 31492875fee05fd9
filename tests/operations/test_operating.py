"""What an operator relies on: logs, metrics, the deployment check, object storage, and backups."""

import json
import logging
import subprocess
from io import StringIO
from zipfile import ZipFile

import pytest
from cryptography.fernet import Fernet
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection

from channels_app.models import Media
from common.logs import DiscreetFormatter
from tests.fakes.codechat import GLOBAL_KEY, upsert
from tests.fakes.s3 import FakeS3
from tests.running import Product, own_servers, wait_for
from tests.world import MARINA

PDF = {"base64": "JVBERi0xLjQgcHJlcGFybw==", "file_name": "preparo.pdf"}


@pytest.fixture
def log():
    lines, handler = [], logging.Handler()
    handler.emit = lambda record: lines.append(DiscreetFormatter().format(record))
    logging.root.addHandler(handler)
    yield lines
    logging.root.removeHandler(handler)


def test_one_trace_runs_from_the_webhook_to_the_send_even_when_a_sweep_carries_it(whatsapp, clock, log):
    trace = whatsapp.post(whatsapp.body("oi, sou a Marina"))["X-Trace-Id"]
    clock.lose_wakeups()
    clock.shift(seconds=10)
    clock.beat()
    whatsapp.api.get(f"{whatsapp.path}/chats/5511955550199@s.whatsapp.net/messages")
    traced = [line["event"] for line in map(json.loads, log) if line["trace_id"] == trace]
    assert traced == ["message.stored", "message.stored", "turn.ended", "send.attempted"]
    assert "Not Found" in log[-1]
    assert [word for word in ("Marina", "95555", whatsapp.instance.webhook_secret) if word in "".join(log)] == []


def test_metrics_need_their_token_and_show_how_late_each_queue_is(whatsapp, client, clock, settings):
    assert client.get("/metrics").status_code == 404
    settings.METRICS_TOKEN = "scrape"
    assert client.get("/metrics", headers={"Authorization": "Bearer other"}).status_code == 401
    whatsapp.write("oi")
    clock.shift(seconds=62.5)
    figures = client.get("/metrics", headers={"Authorization": "Bearer scrape"}).text
    assert 'balcao_queue_oldest_due_seconds{queue="chat"} 60.0' in figures
    assert 'balcao_queue_due{queue="message"} 0.0' in figures
    assert client.get("/readyz").status_code == 200


def test_a_process_with_the_wrong_encryption_key_is_not_ready(whatsapp, client, settings, monkeypatch):
    settings.ENCRYPTION_KEYS = [Fernet.generate_key().decode()]
    answer = client.get("/readyz")
    assert answer.status_code == 503
    assert "ENCRYPTION_KEYS" in answer.text
    monkeypatch.setattr("operations.management.commands.setup.call_command", lambda *_, **__: None)  # it is migrated
    call_command("setup", stdout=StringIO(), stderr=(warning := StringIO()))
    assert "ENCRYPTION_KEYS does not open" in warning.getvalue()


def test_a_database_that_can_store_nothing_more_is_not_ready(whatsapp, client):
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # the error of a full disk, at the file's present size
            cursor.execute("VACUUM")
            stop, restore = "PRAGMA max_page_count = 1", "PRAGMA max_page_count = 1073741823"
        else:
            stop, restore = "SET default_transaction_read_only = on", "RESET default_transaction_read_only"
        cursor.execute(stop)
        try:
            answer = client.get("/readyz")
        finally:
            cursor.execute(restore)
    assert answer.status_code == 503
    assert "disk" in answer.text
    assert client.get("/readyz").status_code == 200
    assert not Session.objects.exists()


def test_pages_forbid_scripts_from_elsewhere_and_inline(client, clock):
    assert "script-src 'self' 'unsafe-eval';" in client.get("/admin/login/")["Content-Security-Policy"] + ";"


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    product = Product(tmp_path, PUBLIC_BASE_URL="https://balcao.example")
    assert "no issues" in product.manage("check", "--deploy", "--fail-level", "WARNING")


def test_files_can_live_in_object_storage(whatsapp, clock, settings):
    with FakeS3() as s3:
        options = {"bucket_name": "files", "endpoint_url": s3.url, "access_key": "a", "secret_key": "b"}
        storage = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {**options, "proxies": {}}}
        settings.STORAGES = {**settings.STORAGES, "default": storage}
        whatsapp.say("oi")
        sent = whatsapp.api_send(type="document", media=PDF).json()
        clock.run()
        assert list(s3.objects.values()) == [b"%PDF-1.4 preparo"]
        assert whatsapp.gateway.sent[-1].body["attachment"][1] == b"%PDF-1.4 preparo"
        served = whatsapp.api.get(sent["media"]["url"].removeprefix("/v1/"))
        assert b"".join(served.streaming_content) == b"%PDF-1.4 preparo"
        Media.objects.get().message.delete()
        assert s3.objects == {}


def rows_in(backup):
    """A backup's rows, less what always differs: secrets are encrypted anew, and beat's tables follow the clock."""
    rows = [json.loads(line) for line in ZipFile(backup).read("rows.jsonl").splitlines()]
    for row in rows:
        row["fields"] = {name: value for name, value in row["fields"].items() if not str(value).startswith("gAAAA")}
    return [row for row in rows if not row["model"].startswith("django_celery_beat")]


def test_an_embedded_install_moves_whole_to_another_database(tmp_path, gateway, transactional_db):
    (tmp_path / "old/data").mkdir(parents=True)
    if connection.vendor == "sqlite":  # a copy saves migrating one
        connection.cursor().execute("VACUUM INTO %s", [str(tmp_path / "old/data/balcao.sqlite3")])
    with Product(tmp_path / "old", DATABASE_URL="", REDIS_URL="") as old:
        api = old.new_clinic("Clínica Aurora")
        gateway.add_instance("aurora", state="open")
        number = (
            "instances/"
            + api("POST", "instances", {"name": "aurora", "base_url": gateway.url, "api_key": GLOBAL_KEY})["id"]
        )
        api("POST", f"{number}/connect")
        api("PUT", f"{number}/agent-hook", {"enabled": True, "target": "builtin"})
        api("PUT", f"{number}/settings", {"debounce_ms": 0, "min_interval_ms": 1000, "jitter_ms": 0})
        webhook = gateway.instances["aurora"].webhook["url"].removeprefix(old.url)
        old.http.post(webhook, json=upsert("aurora", MARINA, "oi"))
        file = api("POST", f"{number}/messages", {"to": MARINA, "type": "document", "media": PDF})["media"]["url"]
        wait_for(lambda: len(gateway.sent) == 2)
        removed = api("POST", "patients", {"name": "Otávio Reis"})["id"]
        key = {"Authorization": f"Bearer {api.made['api_key']}"}
        old.http.delete(f"/v1/patients/{removed}", headers=key).raise_for_status()
    old.manage("backup", tmp_path / "old.zip")
    assert GLOBAL_KEY.encode() not in ZipFile(tmp_path / "old.zip").read("rows.jsonl")

    with own_servers() as servers:
        with pytest.raises(subprocess.CalledProcessError) as refused:
            Product(tmp_path, **servers).manage("restore", tmp_path / "old.zip")
        assert "ENCRYPTION_KEYS" in refused.value.stderr
        new = Product(tmp_path, ENCRYPTION_KEYS=(tmp_path / "old/data/encryption.key").read_text(), **servers)
        new.manage("restore", tmp_path / "old.zip", "--moving")
        new.manage("backup", tmp_path / "new.zip")
        assert rows_in(tmp_path / "new.zip") == rows_in(tmp_path / "old.zip")
        with new:
            assert new.http.post("/v1/patients", json={"name": "Rita Melo"}, headers=key).json()["id"] > removed
            assert new.http.get(file, headers=key).content == b"%PDF-1.4 preparo"
            new.http.post(webhook, json=upsert("aurora", MARINA, "2")).raise_for_status()
            wait_for(lambda: len(gateway.sent) == 3)
