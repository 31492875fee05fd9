"""What staff and the assistant are shown of history, edits, deletions, quotes, places and contact cards."""

import json

import pytest

from channels_app.models import Message
from tests.channels_app.providers.lines import MARINA, jid, on
from tests.fakes import evolution
from tests.fakes.receiver import FakeReceiver


def told(model):
    return json.dumps(model.prompts[-1], ensure_ascii=False)


def chat_page(owner, line):
    return owner.read(f"channels_app/chat/{line.chat().pk}/change/")


@on("codechat", "evolution", "meta")
def test_history_comes_first_as_background_even_when_it_is_synced_late(line, model, owner):
    model.will("Olá!", "Claro.")
    line.say("bom dia")
    line.deliver_file("history" if line.key == "meta" else "history_set")
    assert "Quero marcar um retorno" not in owner.read("channels_app/chat/")
    line.say("pode ser")
    (entry,) = [
        entry for entry in model.prompts[-1] if "um retorno" in entry["content"] and "2026-01-29" in entry["content"]
    ]
    assert "background" in entry["content"]
    for shown in (told(model), chat_page(owner, line)):
        assert shown.index("Quero marcar um retorno") < shown.rindex("bom dia")


@on("codechat")
def test_an_outside_agent_gets_history_in_its_context(line):
    with FakeReceiver() as agent:
        line.api.put(f"{line.path}/agent-hook", {"target": "url", "url": agent.url, "secret": agent.secret})
        line.deliver_file("history_set")
        line.say("oi")
    assert [(entry["origin"], entry["source"], entry["from_me"]) for entry in agent.bodies[0]["context"]] == [
        ("history", "history", False),
        ("history", "history", True),
        ("contact", "contact", False),
    ]


@on("evolution")
def test_of_a_long_sync_the_end_is_kept_and_a_live_copy_is_still_answered(line):
    rows = [evolution.row(jid(MARINA), f"antiga {age}", messageTimestamp=1773147000 - age) for age in range(300)]
    assert line.hear(evolution.event(line.name, "messages.set", rows)) == ""
    assert {message.text for message in Message.objects.all()} == {f"antiga {age}" for age in range(20)}
    assert line.hear(evolution.event(line.name, "messages.upsert", rows[0]))


@on("evolution")
def test_edits_and_deletions_reach_staff_and_the_model(line, model, owner):
    model.will("Olá!", "Certo.", "Certo.")
    line.deliver_file("text_lid_with_phone")
    line.clock.run()
    line.deliver_file("edit")
    line.say("viu?")
    assert "[edited] Bom dia! Tem horário na sexta" in told(model)
    assert "sexta à tarde? edited" in chat_page(owner, line)
    line.deliver_file("delete")
    line.say("esquece")
    assert "has since deleted" in told(model)
    assert "sexta à tarde" not in told(model)
    assert "deleted" in chat_page(owner, line)


@on("evolution")
@pytest.mark.parametrize(
    ("name", "for_the_model", "for_staff"),
    [
        ("location", "[location at -23.55, -46.63] Praça Exemplo", "Rua Exemplo, 10 Open the map"),
        ("contact_card", "Dona Célia +55 11 95555-0104", "Dona Célia +55 11 95555-0104"),
        ("quoted_reply_no_ninth_digit", "[quoting: Tenho sexta às 9h. Serve?]", "Tenho sexta às 9h. Serve?"),
    ],
)
def test_places_cards_and_quotes_reach_staff_and_the_model(line, model, owner, name, for_the_model, for_staff):
    model.will("Certo.")
    line.deliver_file(name)
    line.clock.run()
    assert for_the_model in told(model)
    assert for_staff in owner.read(f"channels_app/chat/{Message.objects.first().chat_id}/change/")


@on("meta")
def test_a_bare_pin_and_a_card_reach_the_model(line, model):
    model.will("Certo.")
    line.deliver(line.message("location", {"latitude": -23.5, "longitude": -46.6}))
    line.hear(line.message("contacts", [{"name": {"formatted_name": "Célia"}, "phones": [{"phone": "+551155550104"}]}]))
    assert all(words in told(model) for words in ("location at -23.5, -46.6", "Célia +551155550104"))
