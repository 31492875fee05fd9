"""Schemathesis on every operation: no server error, and no answer that the schema does not describe."""

import os
import re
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

from agents.models import UnansweredQuestion
from config.api_urls import router
from config.wsgi import application
from scheduling.booking.trips import Placement, book_trip
from scheduling.models import Source
from tenants.accounts.keys import issue_key
from tenants.models import ApiKey, OperatorKey
from tests.clinic_day.people import service
from tests.clock import march, outside_any_scope
from tests.dashboard.rows import scheduling_rules
from tests.world import MARINA, Api

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
ONE_ROW = {name: f"{name}s" for name in ("patient", "professional", "service", "location", "label", "trip")}
ONE_ROW |= {"health_plan": "health-plans", "plan": "health-plans", "moving": "trips"}
ROWS = {name: name for name in ("services", "professionals", "resources", "labels")} | {"plans": "health-plans"}
# For each kind of field, the values that code is likeliest to choke on.
EXTREMES = {
    "date-time": ["9999-12-31T23:59:59", "0001-01-01T00:00:00", "9999-12-31T23:59:59-12:00", "9998-12-31T23:59:59"],
    "date": ["9999-12-31", "0001-01-01"],
    "text": ["\ud800"],
}
RESOURCES = sorted({prefix.partition("/")[0] for prefix, _, _ in router.registry} | {"operator"})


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
    exam = service("Ultrassom", aurora.doctor)
    both = [Placement(aurora.service, aurora.doctor, march(19, 9)), Placement(exam, aurora.doctor, march(19, 10))]
    return {
        "clinics": aurora.clinic.pk,
        "trips": book_trip(both, patient=aurora.marina, by=Source.STAFF)[0].trip_id,
        "documents": api.post("documents", {"title": "Regras", "text": "Temos rampa."}).json()["id"],
        "faqs": api.post("faqs", {"question": "Tem rampa?", "answer": "Sim."}).json()["id"],
        "unanswered-questions": UnansweredQuestion.objects.create(chat=whatsapp.chat(), text="Tem wi-fi?").pk,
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
        "broadcasts": api.post("broadcasts", {"text": "Olá", "professional": aurora.doctor.pk}).json()["id"],
        "labels": api.post("labels", {"name": "VIP"}).json()["id"],
        "patient-fields": api.post("patient-fields", {"name": "Peso", "kind": "number"}).json()["id"],
    }


def with_real_ids(values, ids):
    """In place, at any depth."""
    for each in values if isinstance(values, list) else ():
        with_real_ids(each, ids)
    for name, value in values.items() if isinstance(values, dict) else ():
        if name in ONE_ROW and value is not None:
            values[name] = ids[ONE_ROW[name]]
        elif name in ROWS and isinstance(value, list):
            values[name] = [ids[ROWS[name]]][: len(value)]
        else:
            with_real_ids(value, ids)


def aim_at_real_rows(case, ids):
    parts = case.operation.path.split("/")
    for resource, part in pairwise(parts):
        if part.startswith("{"):
            case.path_parameters[part[1:-1]] = str(ids[resource])
    for values in (case.body, case.query):
        with_real_ids(values, ids)
    if isinstance(case.body, dict) and "to" in case.body:
        case.body["to"] = MARINA


@pytest.mark.parametrize("resource", RESOURCES)
def test_no_server_error_and_no_schema_mismatch(real_ids, resource):
    def app(environ, start_response):
        return outside_any_scope(application, environ, start_response)

    schema = schemathesis.openapi.from_wsgi("/v1/schema?format=json", app).include(path_regex=f"^/v1/{resource}")
    key = (OperatorKey if resource == "operator" else ApiKey)(name="Fuzz", requests_per_minute=10**6)
    headers = {"Authorization": f"Bearer {issue_key(key)}"}
    # Removals last, so that the others still have their rows.
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=lambda one: one.method == "delete")
    assert operations
    statuses = []

    for operation in operations:
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=["generate"])
        @given(cases, st.integers(0, 7))
        def check(case, unaimed):
            if unaimed != 7:
                aim_at_real_rows(case, real_ids)
            if case.query:
                case.query.pop("wait", None)  # no worker runs here, so it would only wait out its timeout
            status = case.call_and_validate(headers=headers, checks=CHECKS).status_code
            if case.method != "DELETE":  # which finds its row only once
                statuses.append(status)

        check()
    assert statuses.count(404) < len(statuses) / 3


def test_no_far_year_or_half_a_character_in_any_field_is_a_server_error(real_ids, api):
    schema, tried = api.get("schema", format="json").json(), 0
    crm, operator = (Api(issue_key(kind(name="Fuzz", requests_per_minute=10**6))) for kind in (ApiKey, OperatorKey))

    def resolved(part):
        part = next(iter(part.get("allOf") or part.get("oneOf") or [part]))
        return resolved(schema["components"]["schemas"][part["$ref"].rpartition("/")[2]]) if "$ref" in part else part

    def kind_of(field):
        return field.get("format") if field.get("format") in EXTREMES else "text" * ("string" in field.get("type", ""))

    def usual(name, field):
        plain = {"date-time": "2026-03-17T10:00", "date": "2026-03-17", "text": MARINA if name == "to" else "text"}
        return real_ids[ONE_ROW[name]] if name in ONE_ROW else plain.get(kind_of(field), 2)

    for template, methods in schema["paths"].items():
        path = re.sub(r"([\w-]+)/\{\w+}", lambda part: f"{part[1]}/{real_ids[part[1]]}", template).removeprefix("/v1/")
        caller = operator if path.startswith("operator/") else crm
        for method, operation in methods.items():
            body = resolved(
                operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            )
            query = [each for each in operation.get("parameters", []) if each["in"] == "query"]
            fields = {each["name"]: each["schema"] for each in query} if method == "get" else body.get("properties", {})
            fields = {name: resolved(field) for name, field in fields.items()}
            needed = [*body.get("required", []), *(each["name"] for each in query if each.get("required"))]
            base = {name: usual(name, fields[name]) for name in needed}
            for name, field in fields.items():
                for value in EXTREMES.get(kind_of(field), ()) if (method, kind_of(field)) != ("get", "text") else ():
                    values, tried = {**base, name: value}, tried + 1
                    answer = (
                        caller.get(path, **values) if method == "get" else caller.send(method.upper(), path, values)
                    )
                    assert answer.status_code < 500, (method, path, name, value)
    assert tried > 150
