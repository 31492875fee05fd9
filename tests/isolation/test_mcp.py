"""Every tool in the registry. One with a new id or a new required argument fails here until it has a value below."""

import json

import pytest

from agents.llm.tool_loop import MAX_CALLS_PER_ROUND
from agents.models import Proposal
from agents.staff.tools import CHANGES, LOOKUPS
from channels_app.models import Contact, Instance
from scheduling.models import Appointment, Patient, Professional, Service
from tenants.accounts.keys import issue_key
from tenants.accounts.staff import change_role
from tenants.models import ApiKey, Role
from tenants.scope import clinic_scope
from tests.clock import march
from tests.dashboard.staff import Staff, hire
from tests.fakes.model import call as tool_call
from tests.isolation.routes import all_of, shows_the_rival, walks
from tests.world import Api

TOOLS = {tool.name: tool for tool in (*LOOKUPS, *CHANGES.values())}
MODELS = {f"{model._meta.model_name}_id": model for model in (Appointment, Contact, Patient, Professional, Service)}
VALUES = {"date": "2026-03-13", "date_from": "2026-03-13", "time": "10:00", "text": "Olá"}


def ids_of(tool):
    return [name for name in tool.model_fields if name.endswith("_id")]


def arguments(tool, rows, query="Zebedeu"):
    others = [name for name, field in tool.model_fields.items() if field.is_required() or name == "query"]
    ids = {name: rows[MODELS[name]].pk for name in ids_of(tool)}
    return {name: {**VALUES, "query": query}[name] for name in others if name not in ids} | ids


def call(api, name, arguments, **more):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments, **more}}
    headers = {"Accept": "application/json, text/event-stream"}
    return api.client.post("/mcp", json.dumps(body), "application/json", headers=headers)


def is_refused(response):
    return response.json()["result"]["isError"]


@walks("mcp")
def test_no_tool_takes_or_finds_what_is_another_clinics(aurora, rival, ours, theirs):
    before = all_of(rival)
    for name, tool in TOOLS.items():
        own, foreign = arguments(tool, ours), arguments(tool, theirs)
        for given in [foreign, *({**own, field: foreign[field]} for field in ids_of(tool))]:
            answer = call(aurora.api, name, given)
            assert not shows_the_rival(answer), (name, given)
            # A list takes ids as filters.
            assert not ids_of(tool) or is_refused(answer) or '"appointments":[]' in answer.text, (name, given)
        assert [call(Api(key), name, foreign).status_code for key in ("", "blc_wrong")] == [401, 401]
    assert (all_of(rival), Proposal.objects.count()) == (before, 0)

    for name, tool in TOOLS.items():
        answer = call(rival.api, name, arguments(tool, theirs))
        assert not is_refused(answer), answer.text
        assert shows_the_rival(answer) or '"free_times":[{' in answer.text, answer.text


def test_a_limited_key_has_only_the_tools_and_rows_of_its_limit(aurora, ours):
    other_number = Instance.objects.create(name="other", base_url="http://own.invalid")
    reader = Api(issue_key(ApiKey(name="Reader", can_write=False)))
    of_another_number = Api(issue_key(ApiKey(name="One number", only_instance=other_number.pk)))
    for name, tool in TOOLS.items():
        given = arguments(tool, ours, query="Amanda")
        assert is_refused(call(reader, name, given)) == (name in CHANGES), name
        answer = call(of_another_number, name, given)
        assert is_refused(answer) or '"contacts":[]' in answer.text, name
    assert not Proposal.objects.exists()


def results_for(member, rows, model, clock):
    """What the staff assistant's model is told when, in one turn, it calls every tool for this person."""
    given = {name: arguments(tool, rows, query="Marina") for name, tool in TOOLS.items()}
    calls = [tool_call(name, **given[name])["tool_calls"][0] for name in TOOLS]
    rounds = range(0, len(calls), MAX_CALLS_PER_ROUND)
    model.will(*({"tool_calls": calls[first : first + MAX_CALLS_PER_ROUND]} for first in rounds), "Pronto.")
    Staff(member.user).press("staff-assistant/", text="Faça tudo")
    clock.run()
    assert not model.script, "A change was read back, which ends the turn"
    return dict(zip(TOOLS, (each["content"] for each in model.prompts[-1] if each["role"] == "tool"), strict=True))


def test_a_lower_role_gets_from_the_same_tools_only_what_the_role_may_have(aurora, whatsapp, model, clock):
    appointment = aurora.book(march(13, 15), notify=False)
    rows = {
        type(row): row for row in (appointment, aurora.marina, aurora.marina.contact, aurora.doctor, aurora.service)
    }
    reader, colleague = hire(aurora, "reader", Role.READ_ONLY), hire(aurora, "caio")
    change_role(colleague, Role.PROFESSIONAL, Professional.objects.create(name="Dr. Caio").pk)

    for name, result in results_for(reader, rows, model, clock).items():
        assert ("error" in json.loads(result)) == (name in CHANGES), name
    for name, result in results_for(colleague, rows, model, clock).items():
        assert not any(word in result for word in ("Marina", "Helena", "95555")), name
        assert not ids_of(TOOLS[name]) or "error" in json.loads(result) or '"appointments": []' in result, name
    assert not Proposal.objects.exists()


@pytest.fixture
def their_request(rival, theirs):
    """A desktop agent has asked to cancel a visit."""
    call(rival.api, "cancel_appointment", {"appointment_id": theirs[Appointment].pk})
    with clinic_scope(rival.clinic):
        return Proposal.objects.get()


@walks("admin/staff-assistant/requests/<int:pk>/")
def test_only_its_clinics_front_desk_agrees_to_an_agents_request(client, aurora, rival, theirs, owner, their_request):
    lower = [hire(rival, role, Role.READ_ONLY) for role in ("reader", "doctor")]
    with clinic_scope(rival.clinic):
        change_role(lower[1], Role.PROFESSIONAL, theirs[Professional].pk)
    path, before = f"staff-assistant/requests/{their_request.pk}/", all_of(rival)

    for staff in (owner, *(Staff(member.user) for member in lower)):
        assert staff.press(path, turn="on").status_code == 404
    assert owner.press(path, turn="on", _clinic=rival.clinic.pk).status_code == 403
    assert client.post(f"/admin/{path}", {"turn": "on"}).url.startswith("/admin/login/")
    assert not shows_the_rival(owner.get("staff-assistant/aside/"))
    yes = {"confirm": {"action": "accept", "content": {"confirm": True}}}
    answer = call(
        aurora.api, their_request.tool, their_request.arguments, requestState=str(their_request.pk), inputResponses=yes
    )
    assert "not the call that was read back" in answer.text
    assert all_of(rival) == before

    Staff(hire(rival, "paula").user).press(path, turn="on")
    with clinic_scope(rival.clinic):
        assert not Appointment.objects.get(pk=theirs[Appointment].pk).is_active
