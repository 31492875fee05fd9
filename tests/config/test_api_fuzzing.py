"""Schemathesis on every operation: no server error, and no answer that the schema does not describe."""

import os
import socket
from itertools import pairwise

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.generation import GenerationMode
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from config.api_urls import router
from config.wsgi import application
from tenants.accounts.keys import issue_key
from tenants.models import ApiKey
from tests.clock import march, outside_any_scope
from tests.dashboard.rows import scheduling_rules
from tests.world import MARINA

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
RESOURCES = sorted({prefix.partition("/")[0] for prefix, _, _ in router.registry})


@pytest.fixture(autouse=True)
def _no_network(monkeypatch, gateway):
    """Generated bodies hold made-up addresses, and none but the stand-in gateway's may be looked up or called."""
    resolve = socket.getaddrinfo

    def only_the_gateway(host, port, **options):
        if f"http://{host}:{port}" != gateway.url:
            raise socket.gaierror
        return resolve(host, port, **options)

    monkeypatch.setattr("common.http.getaddrinfo", only_the_gateway)


@pytest.fixture
def real_ids(aurora, whatsapp, api, clock):
    """A row for each kind of id, so that generated requests get past the 404."""
    webhook = api.post("webhooks", {"url": "https://crm.example/", "events": ["*"], "enabled": False}).json()["id"]
    whatsapp.post_file("image_caption.json")
    appointment = aurora.book(march(10, 15))
    clock.run()
    image = api.get(f"{whatsapp.path}/chats/{MARINA}/messages", origin="contact").json()["results"][0]
    away = {"professional": aurora.doctor.pk, "starts_at": march(20, 9), "ends_at": march(20, 10)}
    rules = scheduling_rules("Regra", aurora.doctor, aurora.service, aurora.marina)
    ruled = ["locations", "health-plans", "resources", "imports", "rates", "coverage", "hours", "holidays", "waitlist"]
    return {
        **{resource: row.pk for resource, row in zip(ruled, rules, strict=False)},
        "instances": f"inst_{whatsapp.instance.pk}",
        "chats": MARINA,
        "messages": image["id"],
        "media": image["media"]["id"],
        "webhooks": webhook,
        "deliveries": api.get(f"webhooks/{webhook}/deliveries").json()["results"][0]["id"],
        "attention": api.get("attention").json()["results"][0]["id"],
        "contacts": aurora.marina.contact_id,
        "time-off": api.post("time-off", away).json()["id"],
        "appointments": appointment.pk,
        "services": aurora.service.pk,
        "professionals": aurora.doctor.pk,
        "patients": aurora.marina.pk,
        "labels": api.post("labels", {"name": "VIP"}).json()["id"],
        "patient-fields": api.post("patient-fields", {"name": "Peso", "kind": "number"}).json()["id"],
    }


def aim_at_real_rows(case, ids):
    parts = case.operation.path.split("/")
    for resource, part in pairwise(parts):
        if part.startswith("{"):
            case.path_parameters[part[1:-1]] = str(ids[resource])
    for values in (case.body, case.query):
        if isinstance(values, dict):
            values.update({name: ids[f"{name}s"] for name in ("patient", "professional", "service") if name in values})
    if isinstance(case.body, dict) and "to" in case.body:
        case.body["to"] = MARINA


@pytest.mark.parametrize("resource", RESOURCES)
def test_no_server_error_and_no_schema_mismatch(real_ids, resource):
    def app(environ, start_response):
        return outside_any_scope(application, environ, start_response)

    schema = schemathesis.openapi.from_wsgi("/v1/schema?format=json", app).include(path_regex=f"^/v1/{resource}")
    headers = {"Authorization": f"Bearer {issue_key(ApiKey(name='Fuzz', requests_per_minute=10**6))}"}
    # Removals last, so that the others still have their rows.
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=lambda one: one.method == "delete")
    assert operations

    for operation in operations:
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=["generate"])
        @given(cases, st.integers(0, 3))
        def check(case, unaimed):
            if unaimed != 3:
                aim_at_real_rows(case, real_ids)
            if case.query:
                case.query.pop("wait", None)  # no worker runs here, so it would only wait out its timeout
            case.call_and_validate(headers=headers, checks=CHECKS)

        check()
