"""Every provider in the registry. A new one fails here until `MESSAGES` says how it words and proves a message."""

import json
from urllib.parse import urlencode

import pytest
from django.conf import settings

from agents.voice.assistant import METADATA_NAME, signer
from agents.voice.models import PhoneCall
from channels_app.models import Instance, Message
from channels_app.providers.base import Provider
from channels_app.providers.registry import PROVIDERS, provider_for
from tenants.scope import clinic_scope
from tests.fakes import codechat, evolution, meta, twilio, wts
from tests.isolation.routes import all_of, walks
from tests.world import MARINA, Browser

DIGITS = MARINA.partition("@")[0]


def add_number(example, provider, base_url):
    """Add a number whose names and secrets all differ between the clinics."""
    pk = example.clinic.pk
    with clinic_scope(example.clinic):
        number = Instance(provider=provider, name=f"{provider}{pk}", base_url=base_url, api_key=f"key{pk}")
        number.phone_number_id = "" if provider == "wts" else f"2000{pk}"
        number.set_setting("app_secret", f"secret{pk}")
        number.save()
    return number


# A patient's message to each provider's `number`.
MESSAGES = {
    "codechat": lambda number, api: codechat.upsert(number.name, MARINA, "Oi"),
    "evolution": lambda number, api: evolution.event(number.name, "messages.upsert", evolution.row(MARINA, "Oi")),
    "meta": lambda number, api: meta.envelope(
        meta.change(number_id=number.phone_number_id, messages=[meta.message(DIGITS, "text", {"body": "Oi"})])
    ),
    "wts": lambda number, api: api.event(DIGITS, "Oi"),
    "twilio": lambda number, api: {
        "MessageSid": next(twilio.sids),
        "From": f"+{DIGITS}",
        "To": number.phone_number_id,
        "Body": "Oi",
    },
    # Vapi and Try it have a webhook address, and take no message at it.
    "vapi": lambda number, api: {},
    "tryit": lambda number, api: {},
}


def deliver(path, body, proven_by):
    raw, kind, headers = json.dumps(body).encode(), "application/json", provider_for(proven_by).webhook_headers
    if proven_by.provider == "meta":
        headers = meta.signature(raw, proven_by.setting("app_secret"))
    if proven_by.provider == "twilio":
        raw, kind = urlencode(body), "application/x-www-form-urlencoded"
        headers = {"X-Twilio-Signature": twilio.signature(settings.PUBLIC_BASE_URL + path, body, proven_by.api_key)}
    return Browser().post(path, raw, kind, headers=headers)


@pytest.fixture
def wts_api():
    """WTS alone is asked something while its webhook is read."""
    with wts.FakeWts() as fake:
        yield fake


@walks("webhooks/<int:instance_id>/<str:secret>")
def test_no_providers_webhook_writes_to_another_clinic(client, aurora, rival, wts_api):
    for provider in PROVIDERS:
        key = provider.key
        ours, theirs = (add_number(example, key, wts_api.url) for example in (aurora, rival))
        body, before = MESSAGES[key](theirs, wts_api), all_of(rival)
        our_address, their_address = (f"/webhooks/{each.pk}/{each.webhook_secret}" for each in (ours, theirs))

        for secret in (ours.webhook_secret, "none"):
            path = f"/webhooks/{theirs.pk}/{secret}"
            assert deliver(path, body, theirs).status_code == 403, key
            handshake = {"hub.mode": "subscribe", "hub.verify_token": theirs.webhook_token, "hub.challenge": "1"}
            assert client.get(path, handshake).status_code == 403, key
        if provider.authenticate is not Provider.authenticate:  # the address is then not enough
            assert deliver(their_address, body, ours).status_code in (401, 403), key
        deliver(our_address, body, ours)  # refused, or taken as our own
        assert all_of(rival) == before, key

        assert deliver(their_address, body, theirs).status_code == 200, key
        with clinic_scope(rival.clinic):
            assert Message.objects.filter(chat__instance=theirs, text="Oi").exists() == bool(body), key


@walks("webhooks/vapi/<int:instance_id>")
def test_no_call_is_taken_for_another_clinics_line(client, aurora, rival):
    ours, theirs = (add_number(example, "vapi", "") for example in (aurora, rival))

    def ring(line, secret, names_the_line):
        call = {"id": f"call-{len(names_the_line)}", "customer": {"number": f"+{DIGITS}"}, **names_the_line}
        body = {"message": {"type": "assistant-request", "call": call}}
        return client.post(f"/webhooks/vapi/{line.pk}", body, "application/json", headers={"X-Vapi-Secret": secret})

    by_number = {"phoneNumberId": theirs.phone_number_id}
    on_the_web = {"type": "webCall", "metadata": {METADATA_NAME: signer().sign(str(theirs.pk))}}
    before = all_of(rival)
    for named in (by_number, on_the_web):
        for line, secret in [(theirs, ours.webhook_token), (theirs, ""), (ours, ours.webhook_token)]:
            assert ring(line, secret, named).status_code == 401
    assert (all_of(rival), PhoneCall.objects.count()) == (before, 0)
    for named in (by_number, on_the_web):
        assert "Boreal" in ring(theirs, theirs.webhook_token, named).text
