import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from agents.models import Assistant
from agents.voice.envelope import Envelope
from agents.voice.models import Voice
from agents.voice.speaking import speakable
from channels_app.instances.records import instances
from tenants.models import Clinic
from tests.agents.voice.line import Line
from tests.clock import march
from tests.dashboard.staff import Staff


def extras(node, path="assistant"):
    """Every field that the SDK's models let through without knowing it."""
    if isinstance(node, BaseModel):
        yield from (f"{path}.{name}" for name in node.model_extra or {})
        for name in type(node).model_fields:
            yield from extras(getattr(node, name), f"{path}.{name}")
    for item in node if isinstance(node, list) else ():
        yield from extras(item, path)


def test_the_assistant_passes_the_strict_check_in_each_configuration(aurora, line):
    from vapi.types import CreateAssistantDto  # slow to import

    aurora.service.update(intake="Qual é o endereço?")
    assistants = [line.ring().assistant]
    Clinic.objects.filter(pk=aurora.clinic.pk).update(name="A" * 60, language="en")
    Voice.objects.create(voice_provider="11labs", voice_id="abc", records_calls=True, max_minutes=120)
    assistants += [Line(aurora, "number-2", credential_id="cred-1").ring().assistant]

    assert list(extras(CreateAssistantDto.model_validate({**assistants[0], "serverUrl": "x"}))) == [
        "assistant.serverUrl"
    ]
    for assistant in assistants:
        assert list(extras(CreateAssistantDto.model_validate(assistant))) == []
        assert len(assistant["name"]) <= 40
        assert 10 <= assistant["maxDurationSeconds"] <= 43200
        assert 50 <= assistant["model"]["maxTokens"] <= 10_000
        assert "language" not in assistant["voice"]
        for function in (tool["function"] for tool in assistant["model"]["tools"] if tool["type"] == "function"):
            assert all(
                isinstance(field["type"], str) and "anyOf" not in field
                for field in function["parameters"]["properties"].values()
            )
    plain, tuned = assistants
    assert (plain["artifactPlan"], plain["server"]["url"], plain["server"]["headers"]) == (
        {"recordingEnabled": False},
        line.url,
        line.headers,
    )
    assert (tuned["server"].get("headers"), tuned["server"]["credentialId"]) == (None, "cred-1")
    assert tuned["firstMessage"].startswith("This call is recorded.")
    assert "answer_qual_e_o_endereco" in json.dumps(plain["model"]["tools"])


def test_nothing_about_a_patient_reaches_vapi_from_the_number_alone(aurora, line):
    aurora.book(march(12, 15))
    assert not re.search("Marina|Teles|15:00|1990", json.dumps(line.ring().assistant))


def test_the_clinics_own_words_are_not_run_as_a_template(line):
    Assistant.objects.create(instructions="Diga {{ customer.number }} {% if x %}")
    assert not re.search(r"\{[{%]", line.ring().assistant["model"]["messages"][0]["content"])


def test_a_transfer_is_offered_only_while_the_desk_is_open(line, clock):
    assert {"type": "transferCall"} in line.ring().assistant["model"]["tools"]
    clock.jump_to(march(10, 19))
    assert {"type": "transferCall"} not in line.ring().assistant["model"]["tools"]


def test_a_web_call_finds_its_clinic_by_signed_metadata_alone(aurora, rival, line):
    assistant = aurora.api.get(f"instances/inst_{line.pk}/web-assistant").json()
    theirs = rival.api.get(f"instances/inst_{Line(rival, 'number-2').pk}/web-assistant").json()

    def ask(metadata):
        call = {"id": "web-1", "type": "webCall"}
        tool = {"id": "t", "name": "check_availability", "arguments": {}}
        message = {"type": "tool-calls", "call": call, "assistant": {"metadata": metadata}, "toolCallList": [tool]}
        return line.post({"message": message})

    assert "error" in ask({"balcao": f"{line.pk}:forged"}).json()["results"][0]
    assert ask(theirs["metadata"]).status_code == 401
    assert "starts_at" in ask(assistant["metadata"]).json()["results"][0]["result"]


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("*Quinta, às 14h30*\nConsulta", "Quinta, às duas e meia da tarde. Consulta."),
        ("às 13h ou às 12h15?", "à uma da tarde ou ao meio-dia e 15?"),
        ("até as 9h", "até as nove da manhã."),
        ("Evite café as 8h anteriores", "Evite café as 8h anteriores."),
        ("at 3:00 PM or 3:30 PM", "at 3 PM or 3:30 PM."),
    ],
)
def test_times_are_spoken_in_words(written, spoken):
    assert speakable(written) == spoken


KEYS = (
    "message type call id customer number toolCallList toolWithToolCallList toolCall function name arguments artifact"
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*KEYS.split(), "messages", "role", "cost", "startedAt"]), inner)
    ),
)


@given(JSON)
def test_any_shape_of_body_is_read_without_raising(message):
    envelope = Envelope({"message": message})
    assert all(isinstance(text, str) for text in [envelope.caller, envelope.transcript, *envelope.caller_said])
    assert all(call.id for call in envelope.tool_calls)
    assert (envelope.seconds or 0) >= 0 <= (envelope.cost or 0)


def test_a_lines_form_asks_for_no_address_and_no_token(aurora):
    owner, add = Staff(aurora.owner), "channels_app/instance/add/?provider=vapi"
    owner.save(add, name="linha", phone_number_id="number-9")
    change = f"channels_app/instance/{instances().get().pk}/change/"
    assert "connected after its first call" in owner.press(change.replace("/change/", "/connection/")).text
    instances().get().update(api_key="given by API")
    owner.save(change, transfer_number="11 3000-0101")
    assert {"base_url", "api_key"}.isdisjoint({*owner.form(add), *owner.form(change)})
    assert instances().get().setting("transfer_number") == "+551130000101"
