"""A CRM that mirrors the clinic: its events, its polling, its echoes and its generated client."""

import subprocess
import sys
from datetime import date
from importlib import import_module
from pathlib import Path

import httpx
import pytest

from config.wsgi import application
from scheduling.calendars.feed import issue_feed
from scheduling.models import Appointment, Patient
from scheduling.patients.duplicates import merge_patients
from tenants.accounts.keys import issue_key
from tenants.models import ApiKey, Delivery
from tests.clinic_day.people import patient, post_appointment
from tests.clock import march, outside_any_scope
from tests.dashboard.staff import Staff, page_of
from tests.helpers import message_of
from tests.world import set_policy


def sent(kind):
    return [
        each.event_type.partition(".")[2]
        for each in Delivery.objects.filter(event_type__startswith=kind).order_by("pk")
    ]


def test_every_way_of_changing_a_patient_is_announced(aurora, api, crm, whatsapp):
    label = api.post("labels", {"name": "VIP"}).json()["id"]
    new = api.post("patients", {"name": "Teo Braga", "labels": [label]}).json()["id"]
    assert f'"labels": [{label}]' in Delivery.objects.get(event_type="patient.created").body
    Staff(aurora.owner).save(page_of(aurora.marina), email="marina@example.com")
    api.delete(f"labels/{label}")
    api.delete(f"patients/{new}")
    assert sent("patient") == ["created", "updated", "updated", "deleted"]
    set_policy(collect_for_private=["cpf"])
    for words in ("quero marcar sexta às 9h", "529.982.247-25", "sim"):
        whatsapp.say(words)
    assert "52998224725" in Delivery.objects.filter(event_type="patient.updated").latest("pk").body


def test_a_merge_is_announced_and_found_by_polling(aurora, api, crm):
    twin = patient("Marina T. Teles", external_id="C-9")
    gone, visit = twin.pk, aurora.book(march(12, 15), twin)
    Delivery.objects.all().delete()
    merge_patients(twin, into=aurora.marina)
    assert sent("patient") == ["merged", "updated"]
    assert f'"patient": {aurora.marina.pk},' in Delivery.objects.get(event_type="appointment.updated").body
    [removed] = api.get("removed-patients", updated_since=march(10, 10).isoformat()).json()["results"]
    assert (removed["id"], removed["external_id"], removed["merged_into"]) == (gone, "C-9", aurora.marina.pk)
    assert api.get("removed-patients", updated_since=march(10, 11).isoformat()).json()["results"] == []
    for _twice in range(2):
        api.patch(f"appointments/{visit.pk}", {"notes": "Trazer exames"})
    assert sent("appointment") == ["updated", "updated"]


def test_another_clinics_removals_are_not_listed(aurora, rival):
    assert rival.api.delete(f"patients/{rival.marina.pk}").status_code == 204
    assert aurora.api.get("removed-patients").json()["results"] == []


def test_a_price_is_honoured_and_a_wrong_end_or_a_made_up_field_is_refused(aurora):
    assert "would end at 2026-03-12T15:30" in message_of(post_appointment(aurora, march(12, 15), ends_at=march(12, 16)))
    assert "status: It cannot be set" in message_of(post_appointment(aurora, march(12, 15), status="confirmed"))
    assert not Appointment.objects.exists()
    made = post_appointment(aurora, march(12, 15), ends_at=march(12, 15, 30), price="99.90").json()
    assert made["price"] == "99.90"
    assert aurora.api.patch(f"appointments/{made['id']}", {"price": "80"}).json()["price"] == "80.00"
    assert "would end at" in message_of(aurora.api.patch(f"appointments/{made['id']}", {"ends_at": march(12, 17)}))


def test_a_visit_that_was_read_can_be_sent_back_to_move_or_copy_it(aurora, api, clock):
    read = post_appointment(aurora, march(12, 13), overbooking_reason="Urgente").json()
    path = f"appointments/{read['id']}"
    assert "status: It cannot be set" in message_of(api.patch(path, {**read, "status": "confirmed"}))
    assert "only with a new time" in message_of(api.patch(path, {"overbooking_reason": "Outro motivo"}))
    assert "outside the working hours" in message_of(api.patch(path, {**read, "starts_at": march(13, 13)}))
    assert api.post("appointments", {**read, "starts_at": march(16, 9)}).status_code == 201
    clock.shift(minutes=1)
    api.post(f"{path}/confirm")
    assert api.patch(path, {**read, "starts_at": march(13, 9)}).json()["ends_at"] == march(13, 9, 30).isoformat()


def test_any_object_that_was_read_can_be_sent_back_and_a_fixed_field_cannot_be_edited(aurora, api, whatsapp):
    for resource in ("patients", "contacts", "services", "professionals"):
        read = api.get(resource).json()["results"][0]
        assert api.patch(f"{resource}/{read['id']}", read).status_code == 200, resource
        assert "id: It cannot be set" in message_of(api.patch(f"{resource}/{read['id']}", {**read, "id": 999_999}))
    for path in (f"{whatsapp.path}/settings", f"{whatsapp.path}/agent-hook", "clinic/languages"):
        assert api.put(path, api.get(path).json()).status_code == 200, path
    assert api.put(f"{whatsapp.path}/settings", {"sending_suspended": True}).status_code == 400
    assert api.post("patients", {"name": "Teo Braga", "contact": 5}).status_code == 400


def test_a_generated_client_books_a_visit(aurora, api, tmp_path, monkeypatch):
    (tmp_path / "schema.json").write_bytes(api.get("schema", format="json").content)
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    generate = ["generate", "--path", "schema.json", "--config", "config.json", "--fail-on-warning"]
    done = subprocess.run(
        [Path(sys.executable).with_name("openapi-python-client"), *generate],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    monkeypatch.syspath_prepend(tmp_path / "balcao-api-client")
    package, models = import_module("balcao_api_client"), import_module("balcao_api_client.models")

    def call(operation, **arguments):
        module = import_module(f"balcao_api_client.api.{operation.partition('_')[0]}.{operation}")
        return outside_any_scope(module.sync, client=client, **arguments)

    transport = {"transport": httpx.WSGITransport(application)}
    client = package.AuthenticatedClient("http://127.0.0.1", issue_key(ApiKey(name="CRM")), httpx_args=transport)
    day = date(2026, 3, 12)
    slot = call("availability_list", service=aurora.service.pk, from_=day, to=day).results[0]
    new = call("patients_create", body=models.PatientRequest(name="Teo Braga"))
    wanted = {"patient": new.id, "professional": slot.professional, "service": aurora.service.pk}
    booked = call("appointments_create", body=models.BookingRequest(starts_at=slot.starts_at, **wanted))
    assert Appointment.objects.get(pk=booked.id, starts_at=march(12, 9)).patient == Patient.objects.get(
        name="Teo Braga"
    )


@pytest.mark.parametrize("patient_id", ["abc", "9" * 30, "-1"])
def test_a_link_with_no_real_id_opens_an_empty_form(aurora, patient_id):
    owner = Staff(aurora.owner)
    for model in ("waitlistentry", "timeoff", "rate", "appointment", "professional"):
        wrong = dict.fromkeys(("patient", "professional", "service", "services"), patient_id)
        assert owner.get(f"scheduling/{model}/add/", **wrong).status_code == 200, model


def test_a_line_break_in_a_name_leaves_the_calendar_feed_whole(aurora, api, client):
    api.patch(f"professionals/{aurora.doctor.pk}", {"name": "Dra.\nHelena\rPrado"})
    api.patch(f"patients/{aurora.marina.pk}", {"name": "Marina\nTeles"})
    aurora.book(march(12, 15))
    assert b"Dra. Helena Prado" in client.get(issue_feed(aurora.doctor), headers={"Host": "127.0.0.1"}).content
