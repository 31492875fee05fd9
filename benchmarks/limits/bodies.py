"""Body size, JSON depth, text length, date ranges and request rate."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import urlencode

from benchmarks.limits.target import BACKGROUND_SECONDS, MEGABYTE, Target, Trial
from tests.fakes import meta, twilio

LONGEST_TEXT = 65_536
WEBHOOK_MEGABYTES = {"codechat": 1, "evolution": 4, "meta": 4, "wts": 1, "vapi": 4}
HARD_TEXTS = {
    "one letter": "a",
    "short words": "a b ",
    "short clauses": "a,b.",
    "the rules' own words": "nao quero mais dor no muito forte vou me parar de receber ",
    "a letter that unfolds to 18": "\ufdfa",
    "spaces": " ",
}
RATE = 100
SLOW_KEY = f"""
from tenants.accounts.keys import issue_key
from tenants.models import ApiKey, Clinic
from tenants.scope import clinic_scope
with clinic_scope(Clinic.objects.latest("pk")):
    print(issue_key(ApiKey(name="Slow", requests_per_minute={RATE})))
"""


def padded(size: int, **body: Any) -> bytes:
    return json.dumps(body).encode().ljust(size)


def nested(depth: int) -> bytes:
    return b'{"a":' * depth + b"0" + b"}" * depth


def crowded(size: int, field: str = "a", item: str = "{}", **body: Any) -> bytes:
    """A body of this size that is nearly all one list."""
    start = json.dumps({**body, field: []})[:-2]
    return (start + ",".join([item] * ((size - len(start) - 2) // (len(item) + 1))) + "]}").encode()


def trials(target: Target) -> Iterator[Trial]:
    for part in (_api, _webhooks, _sms, _texts, _dates, _rates):
        yield from part(target)


def _api(target: Target) -> Iterator[Trial]:
    def post(name: str, expected: int, path: str, body: bytes) -> Trial:
        return Trial(name, expected, partial(target.request, "POST", path, body))

    messages, text = f"/v1/{target.path}/messages", {"to": "5511955550101", "type": "text", "text": "Oi"}
    yield post("API body of 1 MB", 201, "/v1/patients", padded(MEGABYTE, name="Ana Lima"))
    yield post("API body of 40 MB", 413, "/v1/patients", padded(40 * MEGABYTE, name="Ana Lima"))
    yield post("API body nested 100,000 deep", 400, "/v1/patients", nested(100_000))
    yield post("API number of a million digits", 400, "/v1/patients", b'{"name":' + b"9" * 10**6 + b"}")
    yield post("API list of 300,000 ids", 400, "/v1/professionals", crowded(600_000, "services", "1", name="Dr. Rui"))
    yield post("message body of 24 MB", 202, messages, padded(24 * MEGABYTE, **text))
    yield post("message body of 40 MB", 413, messages, padded(40 * MEGABYTE, **text))
    yield post("message body of 8 million objects", 400, messages, crowded(24 * MEGABYTE, **text))
    yield post("message with 300,000 bad mentions", 400, messages, crowded(900_000, "mentions", "{}", **text))
    yield post("message text of 64 KB", 202, messages, padded(0, **{**text, "text": "a" * LONGEST_TEXT}))
    yield post("message text of 20 MB", 400, messages, padded(0, **{**text, "text": "a" * 20 * MEGABYTE}))
    yield Trial("API query of 20,000 fields", 400, partial(target.request, "GET", "/v1/patients?" + "a&" * 20_000))
    mcp = partial(target.request, "POST", "/mcp", headers={"Accept": "application/json, text/event-stream"})
    ping = padded(MEGABYTE, jsonrpc="2.0", id=1, method="ping")
    yield Trial("MCP body of 1 MB", 200, partial(mcp, ping), BACKGROUND_SECONDS)  # the first call loads the SDK
    yield Trial("MCP body of 40 MB", 413, partial(mcp, padded(40 * MEGABYTE)))
    yield Trial("MCP body nested 100,000 deep", 400, partial(mcp, nested(100_000)))
    yield Trial("admin form of 40 MB", 400, lambda: target.submit("login/", {"a": "a" * 40 * MEGABYTE}).status_code)


def _number(target: Target, provider: str, **settings: str) -> dict[str, Any]:
    place = {} if provider == "vapi" else {"base_url": target.gateway.url, "api_key": twilio.TOKEN}
    return target.api("POST", "instances", {"name": f"limits-{provider}", "provider": provider, **place, **settings})


def _webhooks(target: Target) -> Iterator[Trial]:
    for provider, megabytes in WEBHOOK_MEGABYTES.items():
        number = _number(
            target, provider, **({"phone_number_id": meta.NUMBER_ID} if provider in ("meta", "vapi") else {})
        )
        post = partial(target.request, "POST", number["webhook_url"], headers=number["webhook_headers"])
        for name, expected, body in [
            (f"of {megabytes} MB", 200, padded(megabytes * MEGABYTE)),
            ("of 40 MB", 413, padded(40 * MEGABYTE)),
            ("nested 64 deep", 200, nested(64)),
            ("nested 100,000 deep", 400, nested(100_000)),
            ("of 300,000 objects", 200, crowded(900_000, "data")),
        ]:
            yield Trial(f"{provider} webhook {name}", expected, partial(post, body))


def _sms(target: Target) -> Iterator[Trial]:
    url = _number(target, "twilio", phone_number_id="+12025550199", account_sid=twilio.ACCOUNT)["webhook_url"]
    for name, expected, form in [
        ("of 1 MB", 200, {"a": "a" * (MEGABYTE - 2)}),
        ("of 40 MB", 413, {"a": "a" * 40 * MEGABYTE}),
        ("of 100,000 fields", 400, dict.fromkeys(map(str, range(100_000)), "a")),
    ]:
        headers = {"X-Twilio-Signature": twilio.signature(url, form)}
        post = partial(target.request, "POST", url, urlencode(form).encode(), headers=headers)
        yield Trial(f"twilio webhook {name}", expected, post)


def _texts(target: Target) -> Iterator[Trial]:
    def answered(text: str) -> str:
        target.hear(text)
        return "answered"

    for name, piece in HARD_TEXTS.items():
        text = ("oi " + piece * LONGEST_TEXT)[: LONGEST_TEXT - 2] + "oi"
        yield Trial(f"patient's text of 65,536 characters: {name}", "answered", partial(answered, text))
    yield Trial("patient's text of a million characters", "answered", partial(answered, "bom dia " * 125_000))


def _dates(target: Target) -> Iterator[Trial]:
    service, doctor, patient = (
        target.api("GET", name)["results"][0]["id"] for name in ("services", "professionals", "patients")
    )
    ever = "from=0001-01-01&to=9999-12-31"
    for name, expected, path in [
        ("free times over 10,000 years", 200, f"/v1/availability?service={service}&{ever}&limit=20000"),
        ("visits over 10,000 years", 200, f"/v1/appointments?{ever}"),
        ("agenda of the year 9999", 200, "/admin/scheduling/appointment/agenda/events/?span=week&day=9999-12-31"),
        ("page of 200 rows", 200, "/v1/patients?limit=200"),
        ("page of a million rows", 400, "/v1/patients?limit=1000000"),
    ]:
        yield Trial(name, expected, partial(target.request, "GET", path))
    appointment = {"service": service, "professional": doctor, "patient": patient}
    free = target.api("GET", "availability", service=service, to="9999-12-31", **{"from": "2000-01-01"})["results"]
    series = {**appointment, "starts_at": free[-1]["starts_at"], "weeks": 10**6}
    away = {"professional": doctor, "starts_at": "2100-01-01T00:00Z", "ends_at": "9000-01-01T00:00Z"}
    for name, expected, path, body in [
        ("series of a million weeks", 400, "appointments/series", series),
        ("visit in the year 9999", 400, "appointments", {**appointment, "starts_at": "9999-12-31T23:30-03:00"}),
        ("time off for 6,900 years", 400, "time-off", away),
    ]:
        yield Trial(name, expected, partial(target.request, "POST", f"/v1/{path}", padded(0, **body)))


def _rates(target: Target) -> Iterator[Trial]:
    key = target.product.manage("shell", "-c", SLOW_KEY).split()[-1]

    def worst_of(requests: int) -> int:
        return max(target.request("GET", "/v1/services", key=key) for _ in range(requests))

    yield Trial(f"{RATE} requests on a key for {RATE} a minute", 200, partial(worst_of, RATE), BACKGROUND_SECONDS)
    yield Trial(f"{RATE * 5} more", 429, partial(worst_of, RATE * 5), BACKGROUND_SECONDS)
