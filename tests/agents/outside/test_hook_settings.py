"""The hook's settings, its per-chat rules and its call log."""

from functools import partial

import pytest

from tests.helpers import attention, error_of, message_of, race
from tests.world import MARINA, STRANGER

GROUP = "120363000000000001@g.us"
DEFAULTS = {
    "target": "url",
    "url": "",
    "enabled": False,
    "timeout": "30s",
    "context_messages": 20,
    "groups_enabled": False,
    "human_pause": "30m0s",
    "pause_on_api_send": False,
    "ignore": [],
    "max_replies_per_window": 10,
    "reply_window": "10m0s",
}


@pytest.fixture
def hook(whatsapp, api):
    """The path of a hook that was never set."""
    path = f"{whatsapp.path}/agent-hook"
    assert api.delete(path).status_code == 204
    return path


def test_the_defaults(api, hook):
    assert api.get(hook).json() == {**DEFAULTS, "configured": False, "secret_set": False}
    assert error_of(api.delete(hook)) == (404, "not_found")


@pytest.mark.parametrize(
    ("field", "sent", "read_back"),
    [
        ("target", "builtin", "builtin"),
        ("url", "https://agent.example/hook", "https://agent.example/hook"),
        ("timeout", "1s", "1s"),
        ("timeout", 120, "2m0s"),
        ("context_messages", 0, 0),
        ("context_messages", 100, 100),
        ("groups_enabled", True, True),
        ("human_pause", 0, "0s"),
        ("human_pause", "1h30m", "1h30m0s"),
        ("human_pause", "168h", "168h0m0s"),
        ("pause_on_api_send", True, True),
        ("ignore", ["+55 (11) 95555-0101", MARINA.replace("@", ":3@"), GROUP], [MARINA, GROUP]),
        ("max_replies_per_window", 1000, 1000),
        ("reply_window", "24h", "24h0m0s"),
    ],
)
def test_a_put_changes_only_the_field_sent(api, hook, field, sent, read_back):
    assert api.put(hook, {field: sent}).status_code == 200
    assert api.get(hook).json() == {**DEFAULTS, field: read_back, "configured": True, "secret_set": True}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("target", "other"),
        ("url", "agent.example/hook"),
        ("url", "https://agent.example/" + "a" * 2048),
        ("url", "http://10.0.0.1/"),
        ("secret", "short"),
        ("secret", "s" * 257),
        ("enabled", None),
        ("timeout", "999ms"),
        ("timeout", "2m1s"),
        ("timeout", "soon"),
        ("timeout", 1e300),
        ("timeout", True),
        ("context_messages", 101),
        ("human_pause", "169h"),
        ("human_pause", -1),
        ("ignore", ["123"]),
        ("ignore", [MARINA] * 1001),
        ("max_replies_per_window", 0),
        ("reply_window", "59s"),
        ("colour", "blue"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_value_out_of_range_gets_a_400_that_names_its_field(api, hook, field, value):
    response = api.put(hook, {field: value})
    assert error_of(response) == (400, "validation_failed")
    assert message_of(response).startswith(f"{field}:")
    assert api.get(hook).json()["configured"] is False


def test_enabling_an_outside_agent_needs_its_url(api, hook):
    assert message_of(api.put(hook, {"enabled": True})).startswith("url:")


def test_a_secret_is_returned_only_in_the_answer_that_made_it(api, hook):
    first = api.put(hook, {"timeout": 5})
    assert first["Cache-Control"] == "no-store"
    assert "secret" not in {**api.put(hook, {"timeout": 6}).json(), **api.get(hook).json()}
    assert api.put(hook, {"secret": ""}).json()["secret"] != first.json()["secret"]
    assert "secret" not in api.put(hook, {"secret": "one-of-our-own-choosing"}).json()


def test_a_chats_own_rule_overrides_the_instance(whatsapp, agent):
    whatsapp.set_hook(enabled=False)
    assert whatsapp.set_rule(True, "5511955550101") == {"jid": MARINA, "name": "", "is_group": False, "enabled": True}
    assert (whatsapp.say("oi"), whatsapp.say("oi", by=STRANGER)) == ("Olá!", "")
    whatsapp.set_hook(enabled=True)
    assert whatsapp.set_rule(False)["enabled"] is False
    assert (whatsapp.say("oi"), whatsapp.say("oi", by=STRANGER)) == ("", "Olá!")
    assert whatsapp.set_rule(None)["enabled"] is None
    assert whatsapp.say("oi") == "Olá!"


@pytest.mark.parametrize("body", [{}, {"enabled": "true"}, {"enabled": 1}, {"enabled": True, "until": "x"}])
def test_a_chat_rule_takes_exactly_true_false_or_null(whatsapp, api, body):
    assert api.put(f"{whatsapp.path}/chats/{MARINA}/agent", body).status_code == 400


@pytest.mark.parametrize("rule", [True, None])
def test_true_and_null_end_a_pause(whatsapp, agent, rule):
    whatsapp.staff_write("Oi!")
    assert "paused_until" not in whatsapp.set_rule(rule)
    assert whatsapp.say("oi") == "Olá!"


def test_ruled_and_paused_chats_are_listed_and_rules_outlive_the_hook(whatsapp, api, clock):
    def listed():
        chats = api.get(f"{whatsapp.path}/agent-hook/chats").json()["chats"]
        return [(chat["jid"], chat["enabled"], chat.get("paused_until")) for chat in chats]

    whatsapp.staff_write("Oi!")
    whatsapp.set_rule(False, STRANGER)
    whatsapp.write("oi", by="5511955550188@s.whatsapp.net")
    assert listed() == [(MARINA, None, "2026-03-10T13:32:00Z"), (STRANGER, False, None)]
    clock.shift(minutes=31)
    api.delete(f"{whatsapp.path}/agent-hook")
    assert listed() == [(STRANGER, False, None)]


@pytest.mark.parametrize(("count", "expected"), [(0, []), (1, ["três"]), (3, ["dois", "Olá!", "três"])])
def test_context_messages(whatsapp, agent, count, expected):
    whatsapp.set_hook(context_messages=count)
    for text in ("um", "dois", "três"):
        whatsapp.say(text)
    assert [entry["text"] for entry in agent.bodies[-1]["context"]] == expected


def test_groups_are_answered_only_when_enabled_and_never_for_an_ignored_sender(whatsapp, agent, gateway):
    assert whatsapp.say("oi", by=GROUP, keyParticipant=MARINA) == ""
    whatsapp.set_hook(groups_enabled=True, ignore=[STRANGER])
    assert whatsapp.say("oi", by=GROUP, keyParticipant=STRANGER) == ""
    assert whatsapp.say("oi", by=GROUP, keyParticipant=MARINA) == "Olá!"
    (request,) = agent.bodies
    assert (request["chat"]["is_group"], request["message"]["sender"], gateway.sent[0].to) == (True, MARINA, GROUP)


@pytest.mark.parametrize(
    ("listed", "writes_as"),
    [
        ("5531985550102", {"by": "553185550102@s.whatsapp.net"}),
        ("553185550102", {"by": "5531985550102@s.whatsapp.net"}),
        ("100000000000101@lid", {"keyLid": "100000000000101@lid"}),
    ],
)
def test_an_ignored_number_is_ignored_under_any_of_its_addresses(whatsapp, agent, listed, writes_as):
    whatsapp.set_hook(ignore=[listed])
    assert (whatsapp.say("oi", **writes_as), agent.requests, attention()) == ("", [], [])


def test_a_human_pause_of_zero_turns_the_pause_off(whatsapp, agent):
    whatsapp.set_hook(human_pause=0)
    whatsapp.staff_write("Oi!")
    assert whatsapp.say("oi") == "Olá!"


@pytest.mark.parametrize(("pauses", "expected"), [(False, "Olá!"), (True, "")])
def test_pause_on_api_send(whatsapp, agent, clock, pauses, expected):
    whatsapp.set_hook(pause_on_api_send=pauses)
    assert (whatsapp.say("oi"), whatsapp.say("oi")) == ("Olá!", "Olá!")  # its own replies never pause it
    whatsapp.api_send("Aqui é do financeiro")
    clock.run()
    assert whatsapp.say("oi") == expected


def test_the_call_log(whatsapp, api, agent):
    agent.will({"reply": "Olá!", "actions": [{"type": "mark_read"}]}, (500, {}))
    whatsapp.say("oi")
    whatsapp.say("oi")
    answered, failed = whatsapp.calls()
    assert api.get(f"{whatsapp.path}/messages/{answered['reply_id']}").json()["text"] == "Olá!"
    assert answered["id"].startswith("agc_")
    assert (answered["chat"], answered["message_id"]) == (MARINA, agent.bodies[0]["message"]["id"])
    assert (answered["status"], answered["replied"], answered["actions"]) == ("ok", True, ["mark_read"])
    assert (failed["status"], failed["reason"], failed["http_status"], failed["reply_id"]) == (
        "failed",
        "http_error",
        500,
        None,
    )
    assert api.get(f"{whatsapp.path}/agent-hook/calls", limit=1).json() == {"calls": [failed]}
    assert api.get(f"{whatsapp.path}/agent-hook/calls", limit=201).status_code == 400


def test_an_agent_that_replaces_the_receptionist_is_given_its_secret(whatsapp):
    assert whatsapp.set_hook(target="url", url="https://agent.invalid/")["secret"].startswith("whsec_")


def test_changes_made_at_the_same_instant_all_stand_and_make_one_secret(whatsapp, api):
    path = f"{whatsapp.path}/agent-hook"
    api.delete(path)
    changes = {"context_messages": 1, "groups_enabled": True, "max_replies_per_window": 2, "timeout": "5s"}
    answers = race(*(partial(api.put, path, {name: value}) for name, value in changes.items()))
    assert sorted("secret" in answer.json() for answer in answers) == [False, False, False, True]
    assert changes.items() <= api.get(path).json().items()
