"""A number that gets more than its rate refuses the rest, and loses none of it. The rates here are tiny, for speed."""

from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest
from django.core.cache import cache
from django.db import transaction
from redis import RedisError

from channels_app.inbound import floods
from channels_app.inbound.backlog import note_start
from channels_app.instances import after_flood
from channels_app.instances.health import never_catch_up
from channels_app.models import Chat, ConnectionState, Contact, Message
from channels_app.providers.events import Connection
from channels_app.providers.meta.adapter import Meta
from channels_app.providers.registry import provider_for
from common import rates
from scheduling.broadcasts.pace import LARGEST_BATCH, LOOKS_A_MINUTE
from tenants.attention import open_items, resolve
from tests.channels_app.providers.lines import MARINA, on
from tests.channels_app.providers.test_sms import sms  # noqa: F401
from tests.clock import march
from tests.fakes import meta
from tests.helpers import count_queries, error_of
from tests.world import make_clinic

gateways = on("codechat", "evolution")
serials = count(1)
NEIGHBOUR = "5511977770001"


@pytest.fixture(autouse=True)
def _tiny_rates(monkeypatch):
    for name in ("ANYONE", "STRANGERS", "ONE_CONTACT", "PRESSING"):
        monkeypatch.setattr(floods, name, replace(getattr(floods, name), per_minute=1, burst=1, drawn_together=1))
    monkeypatch.setattr("channels_app.instances.after_flood.BATCH", 1)
    for name, value in {"PAGE_SIZE": 2, "MAX_PAGES": 2, "EARLIEST_PAGES": 2}.items():
        monkeypatch.setattr(f"channels_app.providers.baileys.history.{name}", value)
    cache.clear()
    yield
    cache.clear()


def stranger():
    return f"55119666{next(serials):05}"


def write(line, text, by=None, **data):
    """The gateway stores the message, if it has a history, and posts its webhook once."""
    body = line.text(text, by or stranger(), **data)
    if line.key == "codechat":
        body["data"]["id"] = next(serials)
        line.fake.history.append(body["data"])
    elif line.key == "evolution":
        line.fake.stored.append(body["data"])
    return line.post(body).status_code


def flood(line, size, *, seconds_apart=0):
    line.api.put(f"{line.path}/agent-hook", {"enabled": False})
    statuses = []
    for place in range(size):
        statuses.append(write(line, f"oferta {place}"))
        line.clock.shift(seconds=seconds_apart)
    return statuses


def received():
    return list(Message.objects.filter(origin="contact").order_by("pk").values_list("text", flat=True))


def flood_items():
    return open_items().filter(kind="flooded")


def reminders(line):
    return sum("Lembrete" in text for text in line.fake.texts())


def pass_minutes(clock, minutes):
    clock.jump_to(clock.now + timedelta(minutes=minutes))
    clock.run(minutes=2)


def test_the_rate_for_contacts_is_far_above_the_fastest_list():
    assert floods.CONTACTS.per_minute >= 5 * LOOKS_A_MINUTE * LARGEST_BATCH


@pytest.mark.parametrize(("line", "seconds_apart"), [("codechat", 0), ("evolution", 1)], indirect=["line"])
def test_all_that_was_refused_is_fetched_in_order_a_batch_at_a_time(line, clock, seconds_apart):
    assert flood(line, 14, seconds_apart=seconds_apart) == [200] * 2 + [429] * 12
    assert "Algumas mensagens" in flood_items().get().detail
    line.instance.update(due_at=clock.now)
    clock.beat()
    assert len(received()) == 2 + 1, "One batch, while the flood may be going on"
    pass_minutes(clock, 2)
    assert received() == [f"oferta {place}" for place in range(14)]
    assert not line.instance.is_behind
    assert "Já passou" in flood_items().get().detail


@on("codechat")
def test_the_turns_of_a_fetched_batch_do_not_start_together(line, clock, monkeypatch):
    monkeypatch.setattr("channels_app.instances.after_flood.BATCH", 20)
    monkeypatch.setattr("channels_app.providers.baileys.history.PAGE_SIZE", 50)
    flood(line, 22)
    line.api.put(f"{line.path}/agent-hook", {"enabled": True})
    clock.shift(seconds=10)
    after_flood.recover(provider_for(line.instance))
    starts = sorted(Chat.objects.filter(messages__text__regex=r"oferta 1\d").values_list("due_at", flat=True))
    assert len(starts) == 10
    assert starts[-1] - starts[0] > timedelta(seconds=1)


@gateways
def test_patients_staff_and_receipts_get_through_a_flood(line, clock):
    line.say("oi")
    assert flood(line, 3)[-1] == 429
    assert [write(line, "bom dia", MARINA) for _ in range(2)] == [200, 429], "One contact cannot take all the room"
    line.deliver(line.echo(line.sent[0]))
    line.deliver(line.status(line.sent[0], "read"))
    line.deliver(line.staff_text("Oi, Marina!"))
    assert list(Message.objects.exclude(origin="contact").order_by("pk").values_list("origin", "status")) == [
        ("agent", "read"),
        ("human", "sent"),
    ]


@on("codechat")
@pytest.mark.parametrize("text", ["SAIR", "estou com dor no peito e falta de ar"])
def test_an_opt_out_or_an_emergency_gets_through(line, text):
    flood(line, 3)
    assert write(line, text) == 200


@on("codechat")
def test_an_older_opt_in_that_is_fetched_later_does_not_undo_an_opt_out(line, clock):
    flood(line, 3)
    phone = stranger()
    assert write(line, "START", phone) == 429
    clock.shift(seconds=1)
    assert write(line, "SAIR", phone) == 200
    pass_minutes(clock, 2)
    assert "START" in received()
    assert Contact.objects.get(phone=f"+{phone}").opted_out_at


@on("codechat")
def test_what_could_not_be_fetched_is_never_refused(line, clock):
    flood(line, 3)
    assert write(line, "só o LID", keyRemoteJid=None, keyLid="100000000000001@lid") == 200
    assert write(line, "atrasada", at=clock.now - timedelta(minutes=2)) == 200
    assert line.post(line.text("sem número de linha", stranger())).status_code == 200
    clock.shift(minutes=16)  # with no reading of the history
    assert flood(line, 3) == [200] * 3


@on("wts")
def test_a_provider_that_may_not_repeat_has_no_rate(line):
    assert flood(line, 4) == [200] * 4


@on("codechat")
def test_only_authentic_webhooks_count_and_a_refusal_takes_two_queries(line, client):
    for _ in range(3):
        assert (
            client.post(f"/webhooks/{line.instance.pk}/wrong", line.text("oi"), "application/json").status_code == 403
        )
    assert flood(line, 3) == [200, 200, 429]
    with count_queries() as queries:
        assert error_of(line.post(line.text("oi", stranger(), id=1))) == (429, "rate_limited")
    assert len(queries) == 2


@on("codechat")
@pytest.mark.parametrize(("wrote", "expected"), [("SAIR", 0), ("obrigada", 1)])
def test_notices_wait_through_a_restart_and_an_unreadable_history(aurora, line, clock, monkeypatch, wrote, expected):
    aurora.book(march(12, 15), notify=False)
    clock.jump_to(march(11, 14, 55))
    flood(line, 3)
    write(line, "SAIR")  # which uses up the room for opt-outs
    assert [write(line, text, MARINA) for text in ("oi", wrote)] == [200, 429]
    with monkeypatch.context() as broken:
        broken.setitem(line.fake.ROUTES, ("POST", "chat/findMessages"), lambda *_: (500, {}))
        clock.lose_wakeups()
        note_start()
        clock.jump_to(march(11, 16))
        assert reminders(line) == 0
    pass_minutes(clock, 2)
    assert wrote in received()
    assert reminders(line) == expected


@on("codechat")
@pytest.mark.parametrize(
    ("room", "writer", "wrote", "meanwhile", "afterwards"),
    [
        (9, NEIGHBOUR, "obrigada", 1, 1),
        (9, MARINA, "obrigada", 0, 1),
        (9, MARINA, "SAIR", 0, 0),
        (0, NEIGHBOUR, "obrigada", 0, 1),
    ],
)
def test_a_notice_waits_only_if_a_refusal_may_hide_its_patients_opt_out(
    aurora, line, clock, monkeypatch, room, writer, wrote, meanwhile, afterwards
):
    monkeypatch.setattr(floods, "CONTACTS", replace(floods.CONTACTS, per_minute=1, burst=room or 1))
    aurora.book(march(12, 15), notify=False)
    Contact.objects.create(phone=f"+{NEIGHBOUR}")
    clock.jump_to(march(11, 14, 55))
    flood(line, 3)
    write(line, "SAIR")  # which uses up the room for opt-outs
    if not room:
        floods.CONTACTS.admits(line.instance.pk)
    assert [write(line, text, writer) for text in ("oi", wrote)][-1] == 429
    with monkeypatch.context() as broken:
        broken.setitem(line.fake.ROUTES, ("POST", "chat/findMessages"), lambda *_: (500, {}))
        clock.jump_to(march(11, 16))
        assert reminders(line) == meanwhile
    pass_minutes(clock, 2)
    pass_minutes(clock, 2)
    assert reminders(line) == afterwards


@on("codechat")
def test_a_flood_holds_notices_until_what_it_fetched_has_had_its_turn(aurora, line, clock):
    aurora.book(march(12, 15), notify=False)
    flood(line, 3)
    assert [write(line, text, MARINA) for text in ("oi", "bom dia")] == [200, 429]
    line.api.put(f"{line.path}/agent-hook", {"enabled": True})
    clock.shift(minutes=2)
    for _ in range(3):
        line.instance.refresh_from_db()
        after_flood.recover(provider_for(line.instance))
    assert "bom dia" in received()
    assert Contact.objects.get(phone=f"+{MARINA}").has_unread_refusals
    pass_minutes(clock, 2)
    assert not Contact.objects.get(phone=f"+{MARINA}").has_unread_refusals


@on("codechat")
def test_a_held_notice_does_not_go_by_another_number(aurora, line, sms, clock, monkeypatch):  # noqa: F811
    aurora.book(march(12, 15), notify=False)
    clock.jump_to(march(11, 14, 55))
    flood(line, 3)
    assert [write(line, text, MARINA) for text in ("oi", "bom dia")] == [200, 429]
    Contact.objects.filter(phone=f"+{MARINA}").update(preferred_channel="sms")
    with monkeypatch.context() as broken:
        broken.setitem(line.fake.ROUTES, ("POST", "chat/findMessages"), lambda *_: (500, {}))
        clock.jump_to(march(11, 16))
        assert reminders(sms) == 0
    pass_minutes(clock, 2)
    pass_minutes(clock, 2)
    assert reminders(sms) == 1


@on("codechat")
def test_staff_are_told_once_for_each_flood(line, clock):
    flood(line, 3)
    resolve(flood_items())
    clock.shift(seconds=15)
    assert write(line, "mais uma") == 429
    pass_minutes(clock, 2)
    assert not flood_items().exists()
    assert flood(line, 3)[-1] == 429
    pass_minutes(clock, 2)
    assert (len(received()), flood_items().count()) == (7, 1)


@on("codechat")
def test_what_is_erased_during_a_flood_stays_erased(line, clock):
    flood(line, 3)
    erased = Message.objects.filter(text="oferta 0")
    with transaction.atomic():
        never_catch_up(erased)
        erased.delete()
    pass_minutes(clock, 2)
    pass_minutes(clock, 2)
    assert received() == ["oferta 1", "oferta 2"]


@on("codechat")
def test_the_rate_holds_while_redis_is_down(line, monkeypatch):
    class Down:
        def get(self, *_):
            raise RedisError

    monkeypatch.setattr(rates, "cache", Down())
    assert flood(line, 3) == [200, 200, 429]


@on("codechat")
def test_tokens_drawn_together_are_all_spent_and_the_rate_refills(line, clock, monkeypatch):
    monkeypatch.setattr(floods, "ANYONE", replace(floods.ANYONE, per_minute=2, burst=2, drawn_together=2))
    for _ in range(2):
        assert flood(line, 4) == [200, 200, 200, 429]
        clock.shift(minutes=1)


@on("meta")
def test_a_meta_body_is_repeated_until_all_is_stored_and_another_clinic_does_not_wait(line, open_line, clock):
    other_clinic = make_clinic("Clínica Celeste")
    other = open_line("meta", other_clinic.api, name="celeste", phone_number_id="200000000000099")
    ours = meta.change(messages=[meta.message(stranger(), "text", {"body": f"oferta {n}"}) for n in range(4)])
    theirs = meta.change("messages", "200000000000099", messages=[meta.message(MARINA, "text", {"body": "oi"})])
    body = meta.envelope(ours, theirs)
    assert line.post(body).status_code == 429
    assert len(other.api.get(f"{other.path}/chats").json()["results"]) == 1
    for status in (429, 200):
        clock.shift(minutes=1)
        assert line.post(body).status_code == status
    assert len(received()) == 4
    pass_minutes(clock, 10)
    assert line.instance.unread_since
    pass_minutes(clock, 10)
    assert not line.instance.unread_since


@on("meta")
def test_a_flood_with_no_history_to_read_ends_while_its_number_is_down(line, clock, monkeypatch):
    assert flood(line, 3)[-1] == 429
    monkeypatch.setattr(Meta, "connection", lambda _self: Connection(ConnectionState.CLOSED))
    line.instance.update(due_at=clock.now)
    pass_minutes(clock, 20)
    assert line.instance.is_down
    assert not line.instance.unread_since, "Or no deadline would ever reach staff"
