import sqlite3
from contextlib import ExitStack, closing, contextmanager

import psycopg
import pytest
from django.contrib.contenttypes.models import ContentType
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from channels_app.models import Instance
from scheduling.models import GoogleAccount, LinkedCalendar
from tenants.models import Clinic, Webhook
from tenants.scope import clinic_scope
from tests.fakes.google import CLIENT_ID, CLIENT_SECRET, SCOPE, FakeGoogle
from tests.fakes.receiver import Crm
from tests.running import own_servers
from tests.upgrades.released import ENCRYPTION_KEY, FORMATS, SECRET_KEY, STOPPED_AT


@pytest.fixture(params=FORMATS, ids=str)
def released(request, settings, tmp_path, clock):
    """A released format, with its keys, an empty folder for files, and the clock where it stopped."""
    settings.ENCRYPTION_KEYS, settings.SECRET_KEY = [ENCRYPTION_KEY], SECRET_KEY
    settings.MEDIA_ROOT = tmp_path / "files"
    clock.traveller.move_to(STOPPED_AT)
    return request.param


def _connect_to(name):
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()
    connection.settings_dict["NAME"] = name
    ContentType.objects.clear_cache()


@contextmanager
def _using(name):
    usual = connection.settings_dict["NAME"]
    _connect_to(name)
    try:
        yield
    finally:
        _connect_to(usual)


@pytest.fixture
def blank_database(clock, tmp_path):
    """A database with no tables takes the place of the tests' own. Returns a function that runs a script in it."""
    if connection.vendor == "sqlite":
        path = tmp_path / "blank.sqlite3"
        with _using(path), closing(sqlite3.connect(path)) as direct:
            direct.execute("PRAGMA synchronous=OFF")
            yield direct.executescript
    else:
        with (
            own_servers() as servers,
            psycopg.connect(servers["DATABASE_URL"], autocommit=True) as direct,
            _using(direct.info.dbname),
        ):
            yield direct.execute


@pytest.fixture
def as_it_was_left(released, blank_database):
    blank_database((released.folder / f"{connection.vendor}.sql").read_text())
    for name, data in released.files.items():
        default_storage.save(name, ContentFile(data))


@pytest.fixture
def migrated_database(clock, tmp_path, migrated_servers):
    """A copy of the tests' own empty database takes its place, since a restore replaces the content types."""
    url = migrated_servers.get("DATABASE_URL")
    with _using(url.rpartition("/")[2] if url else tmp_path / "data/balcao.sqlite3"):
        yield


@pytest.fixture
def outside(gateway, clock, settings):
    """Returns a function that enters the used clinic, and points it at a gateway, a CRM and a Google that know it."""
    with Crm(clock) as crm, FakeGoogle() as google, ExitStack() as scope:
        settings.GOOGLE_CLIENT_ID, settings.GOOGLE_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        settings.GOOGLE_BASE_URL = google.url

        def enter():
            scope.enter_context(clinic_scope(Clinic.objects.get(name="Clínica Aurora")))
            number = Instance.objects.get(name="clinica-aurora")
            number.update(base_url=gateway.url)
            gateway.add_instance(number.name, state="open", token=number.token)
            Webhook.objects.update(url=crm.url)
            google.refresh_tokens.add(GoogleAccount.objects.get().refresh_token)
            google.scopes = [f"{SCOPE}events"]
            calendar = google.add_calendar("Consultório", id=LinkedCalendar.objects.get().google_id)
            return crm, calendar

        yield enter
