import pytest
from django.db import connection, transaction

from tenants.models import Delivery
from tests.clock import march
from tests.helpers import attention, error_of, message_of
from tests.world import MARINA


def types(crm):
    crm.clock.run(seconds=1)
    return [body["type"] for body in crm.bodies]


def test_the_envelope_and_its_headers(whatsapp, crm, clock):
    whatsapp.set_hook(enabled=False)
    whatsapp.write("oi")
    clock.run()
    (request,) = crm.requests
    envelope = request.json
    assert envelope.pop("data")["text"] == "oi"
    assert envelope == {
        "id": request.headers["X-LiteZap-Event-Id"],
        "type": request.headers["X-LiteZap-Event-Type"],
        "version": 1,
        "instance_id": f"inst_{whatsapp.instance.pk}",
        "timestamp": 1773147720000,
    }


def test_each_message_event_fires_once_however_often_the_gateway_repeats_itself(whatsapp, crm):
    whatsapp.set_hook(enabled=False)
    whatsapp.gateway.instances["clinica-aurora"].state = "close"
    for name in ("text", "edit", "delete", "reaction", "human_from_whatsapp_web", "connection_logged_out"):
        whatsapp.post_file(f"{name}.json")
        whatsapp.post_file(f"{name}.json")
    assert types(crm) == [
        *(f"message.{name}" for name in ("received", "edited", "revoked", "reaction", "sent")),
        "instance.status",
    ]
    _, edited, revoked, reaction, sent, status = (body["data"] for body in crm.bodies)
    assert "sexta" in edited["text"]
    assert "text" not in revoked
    assert reaction["text"] == "👍"
    assert (sent["source"], sent["chat"], status["state"]) == ("device", MARINA, "logged_out")


def test_every_change_of_a_visit_fires_one_event_that_names_its_author(aurora, api, whatsapp, crm, clock):
    api.patch(f"webhooks/{crm.id}", {"events": ["appointment.*"]})
    for text in ("oi", "1", "1", "sim"):
        whatsapp.say(text)
    path = f"appointments/{api.get('appointments').json()['results'][0]['id']}"
    api.patch(path, {"starts_at": march(10, 15)})
    for verb in ("confirm", "confirm", "no-show", "complete"):
        assert api.post(f"{path}/{verb}").status_code == 200
    api.post(f"appointments/{aurora.book(march(12, 9)).pk}/cancel")
    assert [name.partition(".")[2] for name in types(crm)] == [
        *("created", "rescheduled", "confirmed", "no_show", "completed", "created", "cancelled")
    ]
    created, moved = (body["data"] for body in crm.bodies[:2])
    assert (created["changed_by"], created["patient_phone"], moved["changed_by"]) == (
        "assistant",
        "+5511955550101",
        "api",
    )
    assert (moved["id"], moved["previous_starts_at"]) == (created["id"], created["starts_at"])


def test_an_event_and_its_change_are_stored_together_or_not_at_all(aurora, crm):
    def disk_full(execute, sql, *rest):
        if sql.startswith('INSERT INTO "tenants_delivery"'):
            raise OSError
        return execute(sql, *rest)

    with connection.execute_wrapper(disk_full), pytest.raises(OSError):  # noqa: PT011
        aurora.book(march(12, 9))
    with transaction.atomic():
        aurora.book(march(12, 9))
        transaction.set_rollback(True)
    assert (aurora.marina.appointments.count(), types(crm)) == (0, [])


def test_another_clinics_changes_are_not_announced(rival, crm):
    rival.book(march(12, 9))
    assert types(crm) == []


def test_retries_start_at_a_second_and_double(aurora, crm, clock):
    times = []
    crm.will(*[lambda body: times.append(clock.now.timestamp()) or (503, {})] * 4)
    aurora.book(march(12, 9))
    clock.run()
    assert [round(moment - times[0]) for moment in times] == [0, 1, 3, 7]
    assert (len({body["id"] for body in crm.bodies}), Delivery.objects.get().status) == (1, "delivered")


def test_after_a_day_it_fails_reaches_staff_can_be_replayed_and_is_kept_thirty_days(aurora, api, whatsapp, crm, clock):
    api.patch(f"webhooks/{crm.id}", {"events": ["appointment.created"]})
    crm.otherwise = (500, {})
    aurora.book(march(20, 9))
    for _ in range(45):
        clock.beat()
        if due_at := Delivery.objects.get().due_at:
            assert (due_at - clock.now).total_seconds() <= 3600
            clock.traveller.move_to(due_at)
    (failed,) = api.get(f"webhooks/{crm.id}/deliveries", status="failed").json()["results"]
    assert (failed["attempts"], failed["last_status_code"], failed["event"]["type"]) == (35, 500, "appointment.created")
    assert attention() == ["webhook_failed"]

    crm.otherwise = (200, {})
    assert api.post(f"webhooks/{crm.id}/deliveries/{failed['id']}/retry").status_code == 202
    clock.run()
    assert Delivery.objects.get().status == "delivered"
    for days, kept in ((29, 1), (2, 0)):
        clock.shift(days=days)
        clock.beat()
        assert Delivery.objects.count() == kept


def test_a_paused_webhook_keeps_its_events_and_a_rotated_secret_signs_them(aurora, api, crm, clock):
    api.patch(f"webhooks/{crm.id}", {"enabled": False})
    aurora.book(march(12, 9))
    clock.beat()
    assert crm.requests == []
    crm.secret = api.patch(f"webhooks/{crm.id}", {"enabled": True, "secret": ""}).json()["secret"]
    assert types(crm) == ["appointment.created"]
    assert "secret" not in api.get(f"webhooks/{crm.id}").json()


def test_an_address_that_has_become_private_is_not_called(aurora, crm, settings):
    settings.PRIVATE_HOSTS_ALLOWED = []
    aurora.book(march(12, 9))
    assert types(crm) == []
    assert "PRIVATE_HOSTS_ALLOWED" in Delivery.objects.get().last_error


def test_event_names_are_checked(api):
    def subscribe(*events):
        return api.post("webhooks", {"url": "https://crm.example/hook", "events": events})

    assert subscribe("message.*", "call.received", "agent.lead").json()["secret"].startswith("whsec_")
    assert message_of(subscribe("message.recieved")) == "events: Unknown event: message.recieved"
    assert error_of(subscribe()) == (400, "validation_failed")
