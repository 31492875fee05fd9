import pytest

from tests.clock import march
from tests.helpers import error_of, message_of


def ids(response):
    return [row["id"] for row in response.json()["results"]]


@pytest.fixture
def book(aurora):
    names = {"patient": aurora.marina.pk, "professional": aurora.doctor.pk, "service": aurora.service.pk}
    return lambda starts_at, **more: aurora.api.post("appointments", {**names, "starts_at": starts_at, **more})


def test_a_crms_own_ids_are_stored_searchable_and_unique(api, book, rival):
    rival.api.post("patients", {"name": "Outra", "external_id": "P-1"})
    patient = api.post("patients", {"name": "Otávio Brandão", "phone": "31985550102", "external_id": "P-1"}).json()[
        "id"
    ]
    appointment = book(march(12, 9), external_id="A-1").json()["id"]
    for search in ({"external_id": "P-1"}, {"phone": "+55 31 8555-0102"}, {"name": "brand"}):
        assert ids(api.get("patients", **search)) == [patient]
    assert ids(api.get("appointments", external_id="A-1")) == [appointment]
    assert error_of(api.post("patients", {"name": "Outro", "external_id": "P-1"})) == (409, "conflict")
    assert message_of(book(march(12, 10), external_id="A-1")).startswith("external_id:")


def test_after_downtime_a_crm_lists_what_changed_in_order_of_change(api, book, clock):
    first, untouched, last = (book(march(12, hour)).json()["id"] for hour in (9, 10, 11))
    clock.shift(minutes=5)
    since = clock.now.isoformat()
    api.post(f"appointments/{last}/cancel")
    clock.shift(minutes=1)
    api.patch(f"appointments/{first}", {"starts_at": march(11, 9)})
    page = api.get("appointments", updated_since=since, limit=1)
    assert ids(page) + ids(api.get("appointments", updated_since=since, cursor=page.json()["next_cursor"])) == [
        last,
        first,
    ]
    assert ids(api.get("patients", updated_since=since)) == []
    assert ids(api.get("appointments")) == [first, untouched, last]


def test_a_bulk_import_can_skip_confirmations_and_patients_are_still_reminded(whatsapp, book, clock):
    book(march(12, 15), notify=False)
    clock.jump_to(march(11, 15))
    assert ["Lembrete" in text for text in whatsapp.sent] == [True]


def test_a_status_that_makes_no_sense_is_refused(api, book):
    path = f"appointments/{book(march(12, 9)).json()['id']}"
    assert "has not come yet" in message_of(api.post(f"{path}/no-show"))
    assert api.post(f"{path}/confirm").json()["status"] == "confirmed"
    assert api.patch(path, {"starts_at": march(12, 10)}).json()["status"] == "booked"
    api.post(f"{path}/cancel")
    assert error_of(api.post(f"{path}/confirm")) == (409, "conflict")


def test_only_a_patient_with_no_appointments_can_be_removed(aurora, api, book):
    book(march(12, 9))
    assert error_of(api.delete(f"patients/{aurora.marina.pk}")) == (409, "conflict")
    assert api.delete(f"patients/{api.post('patients', {'name': 'Engano'}).json()['id']}").status_code == 204


def test_what_needs_attention_can_be_listed_and_resolved(whatsapp, api):
    whatsapp.say("atendente")
    (item,) = ids(api.get("attention", kind="handoff"))
    assert api.post(f"attention/{item}/resolve").json()["resolved_at"]
    assert (ids(api.get("attention")), ids(api.get("attention", open="false"))) == ([], [item])


def test_time_off_with_a_mistyped_year_is_refused(aurora, api):
    body = {"professional": aurora.doctor.pk, "starts_at": "0226-03-20T09:00:00Z", "ends_at": march(20, 10)}
    assert message_of(api.post("time-off", body)) == "starts_at: Check the year."
