"""The main job through real web, worker and beat, over HTTP, on the real clock."""

from datetime import datetime, timedelta

import pytest

from tests.clock import SAO_PAULO
from tests.fakes.codechat import GLOBAL_KEY, upsert
from tests.fakes.model import KEY, FakeModel, call
from tests.running import Product, wait_for
from tests.world import MARINA

# The product's clock cannot be moved, so its rows are: the first reminder is made due now.
MAKE_DUE = """
from django.utils import timezone
from scheduling.models import Reminder
from tenants.models import Clinic
from tenants.scope import all_clinics
Clinic.objects.update(quiet_from="00:00", quiet_until="00:00")
with all_clinics():
    Reminder.objects.filter(kind="first_reminder").update(due_at=timezone.now())
"""


@pytest.fixture
def model():
    with FakeModel() as fake:
        yield fake


@pytest.fixture
def product(tmp_path, migrated_servers, model):
    with Product(tmp_path, OPENAI_BASE_URL=f"{model.url}/v1", OPENAI_API_KEY=KEY, **migrated_servers) as running:
        yield running


def test_a_patient_books_across_a_restart_and_beat_reminds_her(product, gateway, model):
    api = product.new_clinic("Clínica Aurora")
    service = api("POST", "services", {"name": "Consulta", "duration_minutes": 30})["id"]
    hours = [{"weekday": 3, "start": "14:00", "end": "18:00"}]
    api("POST", "professionals", {"name": "Dra. Helena", "services": [service], "hours": hours})
    api("POST", "patients", {"name": "Marina Teles", "phone": "+5511955550101"})
    gateway.add_instance("aurora", state="open")
    instance = api("POST", "instances", {"name": "aurora", "base_url": gateway.url, "api_key": GLOBAL_KEY})
    api("POST", f"instances/{instance['id']}/connect")
    api("PUT", f"instances/{instance['id']}/agent-hook", {"enabled": True, "target": "builtin"})
    api("PUT", f"instances/{instance['id']}/settings", {"debounce_ms": 50})

    def say(text, **data):
        before = len(gateway.sent)
        product.http.post(
            gateway.instances["aurora"].webhook["url"], json=upsert("aurora", MARINA, text, **data)
        ).raise_for_status()
        return wait_for(lambda: gateway.texts()[before:])[0]

    # A voice note is answered this soon only if the media queue has a worker.
    assert "Não consegui ouvir" in say("", messageType="audioMessage", content={"mediaKey": "a2V5"})

    today = datetime.now(SAO_PAULO).date()
    thursday = str(today + timedelta(days=10 - today.weekday()))
    model.will(call("find_times", date_from=thursday, date_to=thursday, time_from="12:00"))
    assert ". 15h\n" in say("tem horário quinta à tarde?")
    assert "Posso marcar" in say("pode ser às 15h")

    assert product.stop() == 0
    product.start()
    assert "está marcado" in say("sim")
    assert [appointment["starts_at"] for appointment in api("GET", "appointments")["results"]] == [
        f"{thursday}T15:00:00-03:00"
    ]
    assert len(model.requests) == 1

    product.manage("shell", "-c", MAKE_DUE)
    wait_for(lambda: "Lembrete" in gateway.texts()[-1])

    product.http.post(instance["webhook_url"], content="{", headers={"Content-Type": "application/json"})
    secret = instance["webhook_url"].rpartition("/")[2]
    wait_for(lambda: "/[secret]" in product.output)
    assert product.output.count("Password:") == 1
    assert [leak for leak in (secret, "quinta", "5511955550101", "ERROR") if leak in product.output] == []
