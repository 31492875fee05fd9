import gc
from contextvars import ContextVar
from functools import cache
from itertools import compress

import pytest
import time_machine
from django.db import connection, transaction
from django.db.backends.signals import connection_created
from django.template import Template
from django.test import TransactionTestCase
from django.utils import translation
from hypothesis import settings as hypothesis_settings

from tenants.scope import clinic_scope
from tests import lock_order
from tests.clock import START, SteppedClock
from tests.fakes.codechat import FakeCodeChat
from tests.fakes.model import KEY, FakeModel
from tests.fakes.receiver import Crm, FakeReceiver
from tests.running import own_servers
from tests.world import Browser, WhatsApp, make_clinic

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
connection_created.connect(lock_order.watch_locks)


@cache
def tables_and_whether_each_has_rows():
    tables = sorted(set(connection.introspection.django_table_names()) - {"django_content_type"})
    return tables, "SELECT " + ", ".join(f'EXISTS (SELECT 1 FROM "{table}")' for table in tables)


def empty_tables(test_case):
    """Django's own flush takes longer than most tests. Content types stay, as no test changes them."""
    tables, query = tables_and_whether_each_has_rows()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(query)
        for table in compress(tables, cursor.fetchone()):
            cursor.execute(f'DELETE FROM "{table}"')
        cursor.execute("DELETE FROM tenants_change")  # triggers have just noted those deletions


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    yield
    # Run the tests that start the product first. They are the longest, and left for last would keep one worker busy
    # while the others idle.
    items.sort(key=lambda item: "clock" in item.fixturenames or "tmp_path" not in item.fixturenames)


def pytest_collection_finish():
    TransactionTestCase._fixture_teardown = empty_tables
    # On SQLite, a new connection reads the schema and prepares every statement again.
    TransactionTestCase._should_reload_connections = lambda _: connection.vendor != "sqlite"
    # Freeze the imported modules, or the garbage collector walks them again and again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _record_only_outermost_templates(django_test_environment):
    """For `response.context`, the client would copy the context of each of a page's hundreds of parts."""
    recording, is_inside = Template._render, ContextVar("is_inside_a_template", default=False)

    def render(template, context):
        if is_inside.get():
            return template.nodelist.render(context)
        token = is_inside.set(True)
        try:
            return recording(template, context)
        finally:
            is_inside.reset(token)

    Template._render = render


@pytest.fixture(autouse=True)
def _forget_language():
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def _keep_the_lock_order():
    yield
    breaches, lock_order.breaches[:] = lock_order.breaches[:], []
    assert breaches == []


@pytest.fixture
def migrated_servers(tmp_path, transactional_db):
    """For a product in `tmp_path`: a copy of the tests' own empty database, which saves it migrating one."""
    (tmp_path / "data").mkdir()
    if connection.vendor == "sqlite":
        connection.cursor().execute("VACUUM INTO %s", [str(tmp_path / "data/balcao.sqlite3")])
    else:
        connection.close()
        connection.close_pool()
    with own_servers(template=connection.settings_dict["NAME"]) as servers:
        yield servers


@pytest.fixture
def clock(transactional_db):
    """Real commits, since wake-ups and locks depend on them; and a clock that moves only when told to."""
    with time_machine.travel(START, tick=False) as traveller:
        clock = SteppedClock(traveller)
        yield clock
        clock.connection.release()


@pytest.fixture
def rival(clock):
    """A second clinic with the same names and phones, which must never show through."""
    return make_clinic("Clínica Boreal")


@pytest.fixture
def aurora(clock, rival):
    """The clinic under test. The test's own queries run in its scope; requests and tasks do not."""
    example = make_clinic("Clínica Aurora")
    with clinic_scope(example.clinic):
        yield example


@pytest.fixture
def api(aurora):
    return aurora.api


@pytest.fixture
def client():
    return Browser()


@pytest.fixture
def gateway():
    with FakeCodeChat() as fake:
        yield fake


@pytest.fixture
def whatsapp(aurora, gateway, clock):
    return WhatsApp(aurora.clinic, gateway, clock, "clinica-aurora", aurora.api)


@pytest.fixture
def model(settings, monkeypatch):
    """The operator's model."""
    monkeypatch.setattr("agents.llm.client.FIRST_PAUSE", 0)
    monkeypatch.setattr("agents.llm.apis.dialects._learnt", {})
    with FakeModel() as fake:
        settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = f"{fake.url}/v1", KEY
        yield fake


@pytest.fixture
def agent(whatsapp):
    """An outside agent that answers the number, with "Olá!" unless it has a script."""
    with FakeReceiver(otherwise={"reply": "Olá!"}) as fake:
        whatsapp.set_hook(target="url", url=fake.url, secret=fake.secret)
        yield fake


@pytest.fixture
def crm(api, clock):
    """A system that is subscribed to every event."""
    with Crm(clock) as fake:
        fake.id = api.post("webhooks", {"url": fake.url, "events": ["*"], "secret": fake.secret}).json()["id"]
        yield fake
