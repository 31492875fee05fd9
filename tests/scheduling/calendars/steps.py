from urllib.parse import parse_qsl, urlsplit

import httpx2

from scheduling.models import MirroredEvent
from tenants.attention import open_items
from tests.clock import march
from tests.dashboard.staff import Forms, words

OVERVIEW = "scheduling/professionalcalendars/"
CALLBACK = "scheduling/googleaccount/callback/"


def consent(staff):
    """Press "Connect", and return what Google sends the browser back with."""
    fields = Forms(staff.get().text).by_id["buttons"]
    consent_page = staff.browser.post("/admin/scheduling/googleaccount/connect/", fields).url
    back = urlsplit(httpx2.get(consent_page, trust_env=False).headers["Location"])
    assert back.path == f"/admin/{CALLBACK}"
    return dict(parse_qsl(back.query))


def connect(staff):
    return staff.read(CALLBACK, **consent(staff))


def page_of(professional, action="change"):
    return f"{OVERVIEW}{professional.pk}/{action}/"


def choose(staff, professional, calendar, *, busy=()):
    chosen = {"appointments": calendar.id if calendar else "", "busy": [each.id for each in busy]}
    return words(staff.submit(page_of(professional), **chosen))


def decide(staff, action):
    return words(staff.press(f"scheduling/mirroredevent/{MirroredEvent.objects.get().pk}/{action}/"))


def wait(clock, minutes=1):
    for _ in range(minutes):
        clock.shift(seconds=61)
        clock.beat()


def google_items():
    return sorted(open_items().filter(kind__startswith="google").values_list("kind", flat=True))


def offered(example, day=12):
    """The local times on offer that day."""
    date = march(day, 0).date().isoformat()
    slots = example.api.get("availability", service=example.service.pk, **{"from": date, "to": date}).json()["results"]
    return {slot["starts_at"][11:16] for slot in slots}
