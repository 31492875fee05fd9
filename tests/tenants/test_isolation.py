"""These walk the model and URL registries, so a new model or route is covered unasked."""

import pytest
from django.apps import apps
from django_scopes import ScopeError

from agents.knowledge.models import UnansweredQuestion
from scheduling.models import Patient, Rating, Service, Trip
from tenants.accounts.keys import revoke_key
from tenants.models import ApiKey, ClinicOwned
from tenants.scope import clinic_scope
from tests.clock import march, outside_any_scope
from tests.helpers import api_calls, error_of
from tests.world import MARINA, Api, WhatsApp

OUR_APPS = ["tenants", "channels_app", "scheduling", "agents", "privacy"]
THE_OPERATORS = {"Clinic", "User", "Gateway", "Install", "SecondFactor", "AttemptCount"}
THE_OPERATORS |= {"OperatorKey", "OperatorRequest", "MonthlyUsage", "UsageMark"}
MODELS = [model for app in OUR_APPS for model in apps.get_app_config(app).get_models()]


def test_every_model_belongs_to_a_clinic_or_is_listed_as_the_operators():
    assert {model.__name__ for model in MODELS if not issubclass(model, ClinicOwned)} == THE_OPERATORS


@pytest.mark.parametrize("model", [model for model in MODELS if issubclass(model, ClinicOwned)])
def test_with_no_clinic_in_scope_nothing_is_read_or_written(model):
    for attempt in (
        lambda: model.objects.count(),
        lambda: model().save(),
        lambda: model.objects.bulk_create([model()]),
    ):
        with pytest.raises(ScopeError):
            outside_any_scope(attempt)


def test_a_scope_of_none_is_refused():
    with pytest.raises(ScopeError), clinic_scope(None):
        pass


def test_no_row_can_be_written_for_or_pointed_at_another_clinic(aurora, rival):
    for attempt in (
        lambda: Service.objects.create(name="S", clinic=rival.clinic),
        lambda: rival.service.update(name="Ours now"),
        lambda: Patient.objects.create(name="P", contact=rival.marina.contact),
        lambda: Patient.objects.bulk_create([Patient(name="P", contact_id=rival.marina.contact_id)]),
        lambda: aurora.marina.update(contact=rival.marina.contact),
    ):
        with pytest.raises(ScopeError):
            attempt()


@pytest.mark.parametrize("key", ["", "blc_wrong", "é"])
def test_every_route_refuses_a_wrong_key(aurora, key):
    calls = list(api_calls(lambda resource: 1))
    assert len(calls) > 20
    for method, path, _ in calls:
        assert error_of(Api(key).send(method, path, {})) == (401, "unauthorized"), (method, path)


def test_a_revoked_key_stops_working(api):
    revoke_key(ApiKey.objects.get())
    assert api.get("patients").status_code == 401


def test_another_clinics_ids_are_not_found_and_its_rows_are_in_no_list(aurora, rival, gateway, clock):
    theirs = WhatsApp(rival.clinic, gateway, clock, "clinica-boreal")
    theirs.write("", messageType="imageMessage", content={"mediaKey": "a2V5"})
    webhook = rival.api.post("webhooks", {"url": gateway.url, "events": ["appointment.*"]}).json()["id"]
    away = {"professional": rival.doctor.pk, "starts_at": march(20, 9), "ends_at": march(20, 10)}
    listed = {
        "instances": f"inst_{theirs.instance.pk}",
        "services": rival.service.pk,
        "professionals": rival.doctor.pk,
        "patients": rival.marina.pk,
        "appointments": rival.book(march(12, 15)).pk,
        "contacts": rival.marina.contact_id,
        "webhooks": webhook,
        "time-off": rival.api.post("time-off", away).json()["id"],
    }
    rows = {
        "documents": {"title": "T", "text": "Temos rampa."},
        "faqs": {"question": "Q?", "answer": "A."},
        "holidays": {"name": "H", "day": "2026-03-25"},
        "rates": {"professional": rival.doctor.pk, "price": "100"},
        "broadcasts": {"text": "Olá", "professional": rival.doctor.pk},
        "waitlist": {"patient": rival.marina.pk, "service": rival.service.pk},
        **{
            resource: {"name": "N"}
            for resource in ("locations", "resources", "health-plans", "labels", "patient-fields")
        },
    }
    listed |= {resource: rival.api.post(resource, body).json()["id"] for resource, body in rows.items()}
    covered = {"service": rival.service.pk, "plan": listed["health-plans"]}
    listed["coverage"] = rival.api.post("coverage", covered).json()["id"]
    rival.api.patch(f"webhooks/{webhook}", {"enabled": False})
    clock.run()
    listed["attention"] = rival.api.get("attention").json()["results"][0]["id"]
    with clinic_scope(rival.clinic):
        listed["unanswered-questions"] = UnansweredQuestion.objects.create(chat=theirs.chat(), text="Q?").pk
        listed["ratings"] = Rating.objects.create(appointment_id=listed["appointments"], answered_at=march(10, 9)).pk
        trip = Trip.objects.create().pk
    image = rival.api.get(f"instances/{listed['instances']}/chats/{MARINA}/messages").json()["results"][-1]
    delivery = rival.api.get(f"webhooks/{webhook}/deliveries").json()["results"][0]
    ids = {
        **listed,
        "trips": trip,
        "chats": MARINA,
        "messages": image["id"],
        "media": image["media"]["id"],
        "deliveries": delivery["id"],
    }

    for method, path, names_a_row in api_calls(ids.get):
        if names_a_row:
            assert aurora.api.send(method, path, {}).status_code == 404, (method, path)
            assert method != "GET" or "web-assistant" in path or rival.api.get(path).status_code == 200, path
    for resource, their_id in listed.items():
        assert their_id not in [row["id"] for row in aurora.api.get(resource).json()["results"]]
    own = WhatsApp(aurora.clinic, gateway, clock, "clinica-aurora").instance
    for inner in (f"messages/{ids['messages']}", f"media/{ids['media']}", f"chats/{MARINA}/messages"):
        assert aurora.api.get(f"instances/inst_{own.pk}/{inner}").status_code == 404

    ours = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    for field in ours:
        body = {**ours, field: ids[f"{field}s"], "starts_at": march(12, 16)}
        assert aurora.api.post("appointments", body).status_code == 404
    days = {"from": "2026-03-12", "to": "2026-03-13"}
    for theirs in ({"services": f"{aurora.service.pk},{rival.service.pk}"}, {"moving": trip}):
        assert aurora.api.get("trips/availability", **days, **theirs).status_code == 404
    assert aurora.api.post("professionals", {"name": "P", "services": [rival.service.pk]}).status_code == 404


def test_one_phone_is_a_separate_contact_at_each_clinic(whatsapp, rival, gateway, clock):
    theirs = WhatsApp(rival.clinic, gateway, clock, "clinica-boreal")
    rival.book(march(12, 15))
    clock.run()
    theirs.staff_write("Oi!")
    assert "Clínica Aurora" in whatsapp.say("oi")
    assert "Não encontrei" in whatsapp.say("2")
