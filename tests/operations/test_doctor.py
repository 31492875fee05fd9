import json
from contextlib import suppress
from io import StringIO

import pytest
from cryptography.fernet import Fernet
from django.core.management import CommandError, call_command
from django.db import connections

from agents.voice.models import PhoneCall, Voice
from channels_app.models import Contact
from scheduling.models import AlertRecipient
from tenants.models import Clinic
from tests.agents.voice.line import Line
from tests.clock import outside_any_scope
from tests.dashboard.staff import Staff, hire, words
from tests.fakes.model import PASSES_THE_CHECK
from tests.fakes.receiver import FakeFiles
from tests.fakes.server import FakeServer
from tests.running import free_port
from tests.world import Browser

VAPI_ID = "3f2b8c1e-5d47-4a90-b1c3-7e6f5a4d3c2b"


class Proxy(FakeServer):
    """Stands at the public address, and passes each request to the product."""

    def handle(self, request):
        try:
            options = {"headers": dict(request.headers), "query_params": request.query}
            response = Browser().generic(request.method, request.path, request.raw, "application/json", **options)
            return response.status_code, response.content
        finally:
            connections.close_all()


@pytest.fixture
def healthy(aurora, whatsapp, model, clock, settings):
    with Proxy() as proxy:
        settings.PUBLIC_BASE_URL = proxy.url
        Clinic.objects.filter(pk=aurora.clinic.pk).update(owner_phone="+5511987654321")
        model.will(*PASSES_THE_CHECK)
        clock.beat()
        yield Line(aurora, VAPI_ID)


def problems(example):
    out = StringIO()
    with suppress(CommandError):
        outside_any_scope(call_command, "doctor", "--json", clinic=example.clinic.pk, stdout=out)
    return {each["check"]: each["text"] for each in json.loads(out.getvalue()) if each["level"] == "bad"}


def test_a_healthy_clinic_passes_and_the_test_call_leaves_nothing(aurora, healthy):
    outside_any_scope(call_command, "doctor", clinic=aurora.clinic.pk, stdout=(out := StringIO()))
    assert "a test call got its assistant and a tool's answer" in out.getvalue()
    assert (PhoneCall.objects.count(), Contact.objects.count(), healthy.instance.state) == (0, 1, "unknown")


def test_each_fault_is_named(aurora, healthy, gateway, model, clock, settings):
    Clinic.objects.filter(pk=aurora.clinic.pk).update(owner_phone="+12025550143")
    healthy.instance.update(phone_number_id="demo-phone-1")
    Voice.objects.create(answers_calls=False)
    gateway.instances["clinica-aurora"].state = "close"
    model.key = "another"
    clock.shift(minutes=2)
    found = problems(aurora)
    assert set(found) == {"owner_contact", "phone_number_id", "test_call", "connection", "model", "background_work"}
    assert "placeholder" in found["owner_contact"]
    assert "refused the key" in found["model"]
    settings.ENCRYPTION_KEYS = [Fernet.generate_key().decode()]
    assert "encryption_keys" in problems(aurora)


def test_an_address_that_leads_elsewhere_or_nowhere_is_a_problem(aurora, healthy, settings, model):
    with FakeFiles(200, {"status": "ok"}) as impostor:
        settings.PUBLIC_BASE_URL = impostor.url
        assert "something other than this install" in problems(aurora)["public_address"]
    settings.PUBLIC_BASE_URL = f"http://127.0.0.1:{free_port()}"
    model.will(*PASSES_THE_CHECK)
    assert set(problems(aurora)) == {"public_address", "test_call"}


def test_the_owner_runs_it_in_the_admin(aurora, clock, settings):
    settings.PUBLIC_BASE_URL = f"http://127.0.0.1:{free_port()}"
    AlertRecipient.objects.create(name="Dona", channel="email", address="owner@example.com")
    page = words(Staff(aurora.owner).press("doctor/"))
    for finding in (
        "no owner's or on-call phone",
        "owner@example.com is a placeholder",
        "no Twilio number",
        "Beat is not",
    ):
        assert finding in page
    assert Staff(hire(aurora, "paula").user).press("doctor/").status_code == 403
