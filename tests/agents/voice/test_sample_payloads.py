import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from agents.voice.models import CallStep, PhoneCall, Voice
from scheduling.models import Appointment
from tenants.scope import clinic_scope
from tests.agents.voice.line import Line, proposal_in
from tests.dashboard.staff import Staff
from tests.helpers import booked
from tests.mangling import mangled, stuck_chats
from tests.world import PAYLOADS, WhatsApp, make_clinic

NUMBER_ID = "00000000-0000-4000-8000-000000000"
FILES = sorted(path.name for path in (PAYLOADS / "vapi").glob("*.json"))


class Office:
    """A clinic with a phone line and a WhatsApp number."""

    def __init__(self, example, ending, gateway, clock, **settings):
        self.example, self.line = example, Line(example, NUMBER_ID + ending, **settings)
        self.whatsapp = WhatsApp(example.clinic, gateway, clock, f"number-{ending}")

    def post(self, name, *replacements):
        body = (PAYLOADS / "vapi" / name).read_text()
        for old, new in replacements:
            body = body.replace(old, new)
        response = self.line.post(body)
        assert response.status_code == 200
        return response.json()


@pytest.fixture
def us(clock, gateway):
    clock.traveller.move_to(datetime(2027, 3, 8, 14, tzinfo=UTC))
    example = make_clinic("Example Clinic", timezone="America/New_York", language="en")
    with clinic_scope(example.clinic):
        yield Office(example, "101", gateway, clock, transfer_number="(202) 555-0188")


@pytest.fixture
def brazil(clock, gateway):
    clock.traveller.move_to(datetime(2027, 3, 8, 14, tzinfo=UTC))
    example = make_clinic("Clínica Exemplo")
    with clinic_scope(example.clinic):
        yield Office(example, "102", gateway, clock)


def test_an_assistant_request_gets_the_clinics_assistant_or_a_polite_error(us, gateway):
    before = len(gateway.requests)
    assistant = us.post("assistant_request.json")["assistant"]
    assert (assistant["name"], assistant["transcriber"]["language"], len(gateway.requests)) == (
        "Example Clinic",
        "en-US",
        before,
    )
    assert us.post("assistant_request.json", (NUMBER_ID + "101", "unknown"))["error"].startswith("Sorry")
    Voice.objects.create(answers_calls=False)
    assert list(us.post("assistant_request.json")) == ["error"]


def test_two_withheld_callers_share_nothing_and_get_no_text(brazil, clock):
    for call_id in ("202", "299"):
        assistant = brazil.post("assistant_request_withheld_caller.json", ('000202"', f'000{call_id}"'))["assistant"]
        assert assistant["transcriber"]["language"] == "pt-BR"
    clock.jump_to(clock.now + timedelta(hours=3))
    calls = list(PhoneCall.objects.all())
    assert (len({call.contact for call in calls}), [call.contact.phone for call in calls]) == (2, ["", ""])
    assert ({call.outcome for call in calls}, brazil.whatsapp.sent) == ({"dropped"}, [])


def test_a_call_in_both_lists_runs_once_and_gives_times_at_the_new_offset(us):
    [result] = us.post("tool_calls_object_arguments.json")["results"]
    assert (result["toolCallId"], result["name"]) == ("call_example_01", "check_availability")
    assert "Monday, March 15 at 9 AM (Dra. Helena). [starts_at=2027-03-15T09:00:00-04:00 " in result["result"]
    assert (result["result"].count("starts_at="), CallStep.objects.count()) == (3, 1)


def test_string_arguments_book_once_after_the_yes_and_the_completed_call_gets_no_text_back(brazil, clock):
    first = brazil.post("tool_calls_string_arguments.json")
    assert (brazil.post("tool_calls_string_arguments.json"), booked()) == (first, [])
    agreed = [
        ("call_example_02", "call_example_yes"),
        ("book_appointment", "confirm_change"),
        (
            '\\"patient_name\\": \\"Conceição Araújo\\"',
            f'\\"proposal_id\\": \\"{proposal_in(first["results"][0]["result"])}\\"',
        ),
    ]
    assert brazil.post("tool_calls_string_arguments.json", *agreed) == brazil.post(
        "tool_calls_string_arguments.json", *agreed
    )
    appointment = Appointment.objects.get()
    assert (appointment.patient.name, appointment.starts_at) == (
        "Conceição Araújo",
        datetime.fromisoformat("2027-03-15T09:30-03:00"),
    )

    brazil.post("end_of_call_completed.json")
    clock.jump_to(clock.now + timedelta(hours=1))
    call = PhoneCall.objects.get()
    assert (call.outcome, call.seconds, call.cost) == ("completed", 67, Decimal("0.14"))
    assert "Sou a Conceição Araújo" in call.chat.messages.get().text
    assert ["está marcado" in text for text in brazil.whatsapp.sent] == [True]


def test_a_mixed_batch_gets_one_entry_each_in_order(us):
    results = us.post("tool_calls_flat_mixed_batch.json")["results"]
    assert [(each["toolCallId"][-2:], "error" in each) for each in results] == [
        ("03", False),
        ("04", True),
        ("05", True),
    ]
    assert booked() == []


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("status_update_ended_setup_failed.json", "missed"),
        ("end_of_call_hung_up_in_greeting.json", "missed"),
        ("end_of_call_dropped.json", "dropped"),
    ],
)
def test_a_missed_or_dropped_call_is_stored_and_gets_one_text_back(us, clock, name, outcome):
    for _repeat in range(2):
        us.post(name)
        if "status" in name:
            us.post("end_of_call_hung_up_in_greeting.json", ("000206", "000205"))
        clock.jump_to(clock.now + timedelta(minutes=40))
    call = PhoneCall.objects.get()
    assert (call.outcome, ["could not finish your call" in text for text in us.whatsapp.sent]) == (outcome, [True])
    if outcome == "dropped":
        assert "anything next Monday?" in Staff(us.example.owner).read(f"agents/phonecall/{call.pk}/change/")


def test_a_transfer_goes_to_the_desk_and_never_to_the_line_itself(us, clock):
    assert us.post("transfer_destination_request.json")["destination"]["number"] == "+12025550188"
    assert list(us.post("transfer_destination_request.json", ("+12025550100", "+12025550188"))) == ["error"]
    clock.shift(hours=12)
    assert "take a message" in us.post("transfer_destination_request.json")["error"]


def test_every_body_is_refused_without_this_clinics_credential(brazil, us):
    secret = us.line.headers["X-Vapi-Secret"]
    for name in FILES:
        body = (PAYLOADS / "vapi" / name).read_text()
        ours, theirs = (us, brazil) if NUMBER_ID + "101" in body else (brazil, us)
        attempts = [ours.line.post(body, headers) for headers in ({}, {"X-Vapi-Secret": "é"}, theirs.line.headers)]
        assert [response.status_code for response in [*attempts, theirs.line.post(body)]] == [401] * 4, name
    assert PhoneCall.objects.count() == 0
    request = (PAYLOADS / "vapi" / "assistant_request.json").read_text()
    assert us.line.post(request, {"Authorization": f"Bearer {secret}"}).status_code == 200
    us.line.instance.update(webhook_token="")
    assert us.line.post(request, {"X-Vapi-Secret": ""}).status_code == 401


def test_mangled_bodies_never_give_a_server_error_or_a_call_left_open(us, clock):
    texts = [(PAYLOADS / "vapi" / name).read_text().replace(NUMBER_ID + "102", NUMBER_ID + "101") for name in FILES]
    for body in mangled([json.loads(text) for text in texts] * 5):
        assert us.line.post(json.dumps(body)).status_code == 200
    clock.jump_to(clock.now + timedelta(hours=3))
    assert PhoneCall.objects.count() > 30
    assert (PhoneCall.objects.filter(outcome="under_way").count(), stuck_chats()) == (0, [])
