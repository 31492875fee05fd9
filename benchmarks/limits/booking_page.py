"""Holds, codes and requests on the booking page. Visitors differ by the address that a proxy would report."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from typing import Any

import httpx2

from benchmarks.limits.target import BACKGROUND_SECONDS, MEGABYTE, Target, Trial
from tests.fakes import twilio
from tests.fakes.codechat import GLOBAL_KEY, upsert
from tests.running import wait_for

# Only ever the text of a header. The limits do not tell private or reserved addresses apart.
addresses = (f"11.0.{number // 250}.{number % 250 + 1}" for number in count())
phones = (f"+55119555{number:05}" for number in count(70_000))
TWO_FUTURE_VISITS = """
from tenants.scope import clinic_scope
with clinic_scope(Clinic.objects.get(pk={})):
    Assistant.objects.update_or_create(defaults=dict(max_future_visits=2))
"""


class Page:
    """A new clinic's page, with a doctor who works all day, every day."""

    def __init__(self, target: Target, clinic: str, **number: str) -> None:
        self.http, self.api = target.http, target.product.new_clinic(clinic)
        self.service = self.api("POST", "services", {"name": "Consulta", "duration_minutes": 30})["id"]
        hours = [{"weekday": day, "start": "08:00", "end": "18:00"} for day in range(7)]
        self.api("POST", "professionals", {"name": "Dra. Helena", "services": [self.service], "hours": hours})
        if number:
            self.number = self.api("POST", "instances", number)
            self.api("POST", f"instances/{self.number['id']}/connect")
        self.url = self.api("PUT", "booking-page", {"enabled": True})["url"]
        self.times, self.secrets = iter(self.free()), count()

    def free(self) -> list[str]:
        first = datetime.now(UTC).date() + timedelta(days=2)
        days = {"from": str(first), "to": str(first + timedelta(days=40))}
        results = self.api("GET", "availability", service=self.service, **days)["results"]
        return [
            f"{each['professional']}-{datetime.fromisoformat(each['starts_at']).timestamp():.0f}" for each in results
        ]

    def post(self, url: str, address: str = "", **fields: str) -> httpx2.Response:
        return self.http.post(url, data=fields, headers={"X-Forwarded-For": address or next(addresses)})

    def ask(self, address: str = "", phone: str = "") -> httpx2.Response:
        secret = f"{self.api.made['id']:020x}{next(self.secrets):020x}"
        fields = {"secret": secret, "terms": "/", "name": "Bruna Reis", "phone": phone or next(phones)}
        return self.post(f"{self.url}?at={next(self.times)}", address, **fields)


def _accepted(tries: int, attempt: Callable[[], httpx2.Response], status: int = 302) -> str:
    """Anything but acceptance or a 429 shows in the result."""
    statuses = Counter(attempt().status_code for _ in range(tries))
    accepted, _refused = statuses.pop(status, 0), statuses.pop(429, 0)
    return f"{accepted} accepted" + "".join(f", {times} got {other}" for other, times in statuses.items())


def _trial(name: str, allowed: int, tries: int, attempt: Callable[[], httpx2.Response], **options: Any) -> Trial:
    counted = partial(_accepted, tries, attempt, **options)
    return Trial(f"booking page: {tries} {name}", f"{allowed} accepted", counted, 2 * BACKGROUND_SECONDS)


def trials(target: Target) -> Iterator[Trial]:
    for part in (_holds, _proved, _codes, _requests):
        yield from part(target)


def _holds(target: Target) -> Iterator[Trial]:
    target.gateway.add_instance("holds", state="open")
    page = Page(target, "Holds", name="holds", base_url=target.gateway.url, api_key=GLOBAL_KEY)
    free, sent = len(page.free()), len(target.gateway.sent)
    yield _trial("bookings by one visitor", 10, 20, partial(page.ask, next(addresses)))
    yield Trial("booking page: times of that day held", 3, lambda: free - len(page.free()))
    yield _trial("bookings for one phone", 8, 20, partial(page.ask, phone=next(phones)))
    yield _trial("bookings by as many visitors", 200 - 10 - 8, 250, page.ask)
    yield Trial("booking page: times of the clinic held", 20, lambda: free - len(page.free()))
    yield Trial("booking page: WhatsApp messages sent meanwhile", 0, lambda: len(target.gateway.sent) - sent)

    def last_view(tries: int) -> int:
        """The count starts again each minute, so it takes over twice the limit to be sure of passing it."""
        visitor = {"X-Forwarded-For": next(addresses)}
        statuses = (page.http.get(f"{page.url}?plan=1", headers=visitor).status_code for _ in range(tries))
        return next((status for status in statuses if status != 200), 200)

    yield Trial("booking page: 240 views by one visitor", 200, partial(last_view, 240), BACKGROUND_SECONDS)
    yield Trial("booking page: 500 views by one visitor", 429, partial(last_view, 500), BACKGROUND_SECONDS)
    yield Trial(
        "booking page: a form of 2 MB", 400, lambda: page.post(f"{page.url}?at=1", name="a" * 2 * MEGABYTE).status_code
    )


def _proved(target: Target) -> Iterator[Trial]:
    """One real phone, which sends each of its codes."""
    target.gateway.add_instance("proved", state="open")
    page = Page(target, "Proved", name="proved", base_url=target.gateway.url, api_key=GLOBAL_KEY)
    target.product.manage("shell", "-c", TWO_FUTURE_VISITS.format(page.api.made["id"]))
    phone, free, outcomes = next(phones), len(page.free()), list[httpx2.Response]()

    def book() -> None:
        booking = page.ask(phone=phone).headers["Location"]
        code = re.findall(r"WEB-\w+", page.http.get(booking).text)[0]
        page.http.post(page.number["webhook_url"], json=upsert("proved", f"{phone[1:]}@s.whatsapp.net", code))
        wait_for(lambda: not re.search('data-ms="[12]000"', page.http.get(booking).text))  # those of a page that waits
        outcomes.append(page.http.get(booking, follow_redirects=True))

    def taken() -> int:
        for _ in range(8):
            book()
        return free - len(page.free())

    def move() -> httpx2.Response:
        url = f"{outcomes[0].url.path}/move?at={next(page.times)}"
        return page.post(url, **dict(re.findall(r'name="(seen|terms)" value="([^"]*)"', page.http.get(url).text)))

    name = "booking page: times that 8 proved bookings of one phone take, where it may have 2 visits"
    yield Trial(name, 2 + 3, taken, 2 * BACKGROUND_SECONDS)
    yield _trial("moves of one visit", 5, 10, move)


def _codes(target: Target) -> Iterator[Trial]:
    with twilio.FakeTwilio() as carrier:
        account = {"base_url": carrier.url, "api_key": twilio.TOKEN, "account_sid": twilio.ACCOUNT}
        page = Page(target, "Codes", provider="twilio", phone_number_id=twilio.NUMBER, **account)
        page.api("PUT", "booking-page", {"texts_per_day": 20})

        def guess() -> int:
            booking = page.ask().headers["Location"]
            code = re.findall(r"\d{6}", wait_for(carrier.texts)[0])[0]
            for typed in (*"12345", code):
                page.post(booking, do="check", code=typed)
            return len(page.api("GET", "appointments")["results"])

        def texted() -> int:
            wait_for(lambda: len(carrier.sent) >= 20, BACKGROUND_SECONDS)
            return len(carrier.sent)

        yield Trial("booking page: visits booked by the right code after five wrong ones", 0, guess)
        yield _trial("codes by SMS for one phone", 5, 10, partial(page.ask, phone=next(phones)))
        yield _trial("codes by SMS for one visitor", 10, 20, partial(page.ask, next(addresses)))
        yield _trial("codes by SMS, where the clinic allows 20 a day", 20 - 1 - 5 - 10, 30, page.ask)
        yield Trial("booking page: texts sent", 20, texted, BACKGROUND_SECONDS)


def _requests(target: Target) -> Iterator[Trial]:
    page = Page(target, "Requests")
    yield _trial("requests for one phone", 3, 10, partial(page.ask, phone=next(phones)))
    yield _trial("requests by one visitor", 5, 10, partial(page.ask, next(addresses)))
    yield _trial("requests by as many visitors", 30 - 3 - 5, 50, page.ask)
