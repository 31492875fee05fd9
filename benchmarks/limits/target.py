"""A clinic on the running product, reached as its CRM, its gateway and its owner reach it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import unescape
from itertools import count
from typing import Any

import httpx2

from benchmarks.speech import Clinic
from tests.fakes.codechat import FakeCodeChat, upsert
from tests.fakes.speech import FakeSpeech
from tests.running import Product, wait_for

MEGABYTE = 2**20
REQUEST_SECONDS = 5
BACKGROUND_SECONDS = 30
IN_ENGLISH = "from tenants.models import Clinic; Clinic.objects.update(language='en')"


@dataclass
class Trial:
    name: str
    # An HTTP status, or words that staff then read.
    expected: int | str
    attempt: Callable[[], int | str]
    seconds: float = REQUEST_SECONDS


class Target(Clinic):
    def __init__(self, product: Product, gateway: FakeCodeChat, speech: FakeSpeech) -> None:
        super().__init__(product, gateway, speech.url)
        product.manage("shell", "-c", IN_ENGLISH)
        unpaced = {"unsafe_pacing": True, "min_interval_ms": 0, "jitter_ms": 0, "max_per_minute": 600}
        self.api("PUT", f"{self.path}/settings", unpaced)
        self.speech, self.http, self.phones = speech, product.http, count(5511955560000)
        self.owner = {name: self.api.made[name] for name in ("username", "password")}
        self.submit("login/", self.owner)

    def request(self, method: str, path: str, content: bytes = b"", key: str = "", **options: Any) -> int:
        headers = {"Authorization": f"Bearer {key or self.api.made['api_key']}", "Content-Type": "application/json"}
        headers |= options.pop("headers", {})
        return self.http.request(method, path, content=content, headers=headers, **options).status_code

    def submit(self, path: str, fields: dict[str, str], **options: Any) -> httpx2.Response:
        """Post an admin form."""
        if "csrftoken" not in self.http.cookies:
            self.http.get("/admin/login/")
        hidden = {"csrfmiddlewaretoken": self.http.cookies["csrftoken"], "_clinic": self.api.made["id"]}
        return self.http.post(f"/admin/{path}", data={**hidden, **fields}, follow_redirects=True, **options)

    def page(self, path: str) -> str:
        return unescape(self.http.get(path).text)

    def hear(self, text: str, file: bytes = b"", **data: Any) -> str:
        """Deliver a message from a new phone. Once it is answered, return the admin's address of its conversation."""
        phone = next(self.phones)
        self.api("POST", "patients", {"name": "Bruna Reis", "phone": f"+{phone}"})
        jid = f"{phone}@s.whatsapp.net"
        body = upsert("aurora", jid, text, **data)
        self.gateway.files = {body["data"]["keyId"]: file}
        assert self.http.post(self.number["webhook_url"], json=body).status_code == 200
        wait_for(lambda: self.gateway.texts(jid), BACKGROUND_SECONDS)
        return re.findall(r"/admin/channels_app/chat/\d+/", self.page(f"/admin/channels_app/chat/list/?q={phone}"))[0]


def finding(words: str, text: str) -> str:
    return words if words in text else "something else"
