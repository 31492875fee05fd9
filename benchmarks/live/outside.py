"""A CodeChat gateway and a model on one event loop, light enough to share two cores with the product."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, Self
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web

from benchmarks.live.deployment import free_port
from benchmarks.stand_in import completion
from tests.fakes.model import between_notes

HANG_SECONDS = 16  # longer than the product waits for a gateway
LONGEST_OUTAGE_SECONDS = 120
OWN_ADDRESS = "551130000000@s.whatsapp.net"
_serials = count()


def new_token() -> str:
    """A word that marks one message. The model repeats it, so a reply shows what it answers."""
    return "zq" + "".join(chr(ord("a") + int(digit)) for digit in str(next(_serials))) + "x"


def tokens_in(text: str) -> list[str]:
    return [word for word in text.split() if word.startswith("zq")]


def unanswered(messages: list[dict[str, Any]]) -> str:
    """What the patient has written since anything was said to them."""
    return between_notes(messages[-1]["content"])[-2].strip()


def acknowledge(messages: list[dict[str, Any]]) -> dict[str, Any]:
    return {"content": " ".join(["Recebi", *tokens_in(unanswered(messages))])}


@dataclass(frozen=True)
class Number:
    name: str
    webhook_path: str
    provider: str = "codechat"
    webhook_token: str = ""

    @classmethod
    def of(cls, instance: Any) -> Self:
        return cls(instance.name, urlsplit(instance.webhook_url).path, instance.provider, instance.webhook_token)


@dataclass(frozen=True)
class Delivered:
    at: float
    id: str
    text: str


class Outside:
    def __init__(self, *, model_seconds: float) -> None:
        self.port, self.model_seconds = free_port(), model_seconds
        self.url = f"http://127.0.0.1:{self.port}"
        self.think: Callable[[list[dict[str, Any]]], dict[str, Any]] = acknowledge
        # Each fault may give a status to answer with. For a send, 0 means to take the message and never answer.
        self.send_fault: Callable[[], int | None] = lambda: None
        self.model_fault: Callable[[], int | None] = lambda: None
        self.on_model_call: Callable[[int, str], None] = lambda _process, _text: None
        # Set it to a list to keep them.
        self.model_requests: list[dict[str, Any]] | None = None
        self.hung: set[str] = set()
        # The numbers that get an echo and two receipts for each send, as from a real gateway.
        self.receipts_to: dict[str, Number] = {}
        self.receipts: set[asyncio.Task[None]] = set()
        self.refusals = self.over_the_rate = 0
        # The messages delivered, by number and phone.
        self.delivered: dict[tuple[str, str], list[Delivered]] = defaultdict(list)
        self.history: dict[str, list[dict[str, Any]]] = defaultdict(list)

    @asynccontextmanager
    async def serving(self, product_url: str) -> AsyncIterator[Self]:
        app = web.Application()
        self._add_routes(app.router)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", self.port, backlog=1024).start()
        limits = {"connector": aiohttp.TCPConnector(limit=500), "timeout": aiohttp.ClientTimeout(60)}
        try:
            async with aiohttp.ClientSession(product_url, **limits) as self.client:  # type: ignore[arg-type]
                yield self
        finally:
            await runner.cleanup()

    def _add_routes(self, router: web.UrlDispatcher) -> None:
        router.add_post("/v1/chat/completions", self._model)
        router.add_route("*", "/{group}/{route}/{name}", self._gateway)

    def written(self, number: Number, phone: str, text: str, *, by_staff: bool = False) -> dict[str, Any]:
        """The gateway's row for a message that someone has just typed."""
        return self._store(number.name, f"3A{next(_serials):018}", phone, text, from_me=by_staff)

    async def tell(self, number: Number, row: dict[str, Any], event: str = "messages.upsert") -> float:
        """Post the webhook until the product acknowledges it, or CodeChat's until it is over the rate. Return when."""
        return await self._post(number, self._webhook(number, row, event))

    async def wait_after(self, number: Number, phone: str, text: str) -> float:
        """Write, and return the seconds until the next message reaches that phone."""
        heard, started = self.delivered[number.name, phone], time.time()
        before = len(heard)
        await self.tell(number, self.written(number, phone, text))
        async with asyncio.timeout(LONGEST_OUTAGE_SECONDS):
            while len(heard) == before:
                await asyncio.sleep(0.02)
        return heard[before].at - started

    def _webhook(self, number: Number, row: dict[str, Any], event: str) -> dict[str, Any]:
        return {"event": event, "instance": {"name": number.name, "ownerJid": OWN_ADDRESS}, "data": row}

    async def _post(self, number: Number, body: dict[str, Any]) -> float:
        headers = {"X-Webhook-Secret": number.webhook_token}
        give_up_at = time.time() + LONGEST_OUTAGE_SECONDS
        while time.time() < give_up_at:
            with suppress(aiohttp.ClientError, TimeoutError):
                async with self.client.post(number.webhook_path, json=body, headers=headers) as response:
                    await response.read()
                    self.over_the_rate += response.status == 429
                    # CodeChat never repeats, so only a catch-up can bring this one in.
                    if response.status == 200 or (response.status, number.provider) == (429, "codechat"):
                        return time.time()
            self.refusals += 1
            await asyncio.sleep(1)
        raise TimeoutError("The product never acknowledged a webhook.")

    def _store(self, name: str, key: str, phone: str, text: str, *, from_me: bool) -> dict[str, Any]:
        row = {"keyId": key, "keyFromMe": from_me, "keyRemoteJid": phone, "messageTimestamp": int(time.time())}
        row["id"] = len(self.history[name]) + 1
        self.history[name].append({**row, "messageType": "conversation", "content": {"text": text}})
        return self.history[name][-1]

    async def _model(self, request: web.Request) -> web.Response:
        body = json.loads(await request.read())
        messages = body["messages"]
        if self.model_requests is not None:
            self.model_requests.append(body)
        self.on_model_call(int(request.headers["Authorization"].split()[1]), unanswered(messages))
        await asyncio.sleep(self.model_seconds)
        status = self.model_fault()
        return web.json_response({} if status else completion(self.think(messages)), status=status or 200)

    async def _gateway(self, request: web.Request) -> web.Response:
        name, body = request.match_info["name"], json.loads(await request.read() or "{}")
        if name in self.hung:
            await asyncio.sleep(HANG_SECONDS)
            return web.json_response({}, status=504)
        match request.match_info["route"]:
            case "sendText":
                return await self._send(name, body["options"]["messageId"], body["number"], body["textMessage"]["text"])
            case "updatePresence" | "readMessages":
                return web.json_response({})
            case "fetchInstance":
                return web.json_response({"Whatsapp": {"connection": {"state": "open"}}, "ownerJid": OWN_ADDRESS})
            case "whatsappNumbers":
                return web.json_response([{"exists": True, "jid": f"{body['numbers'][0]}@s.whatsapp.net"}])
            case "findMessages":
                return web.json_response({"messages": {"records": self._page_of_history(name, body)}})
        raise web.HTTPNotFound

    def _page_of_history(self, name: str, query: dict[str, Any]) -> list[dict[str, Any]]:
        phone, size = query.get("where", {}).get("keyRemoteJid"), query["offset"]
        rows = (row for row in reversed(self.history[name]) if phone in (None, row["keyRemoteJid"]))
        return list(islice(rows, size * (query["page"] - 1), size * query["page"]))

    async def _send(self, name: str, key: str, phone: str, text: str) -> web.Response:
        if status := self.send_fault():
            return web.json_response({}, status=status)
        self.delivered[name, phone].append(Delivered(time.time(), key, text))
        row = self._store(name, key, phone, text, from_me=True)
        if status == 0:
            await asyncio.sleep(HANG_SECONDS)
        if name in self.receipts_to:
            self.receipts.add(asyncio.create_task(self._report(self.receipts_to[name], row)))
        return web.json_response(row, status=201)

    async def _report(self, number: Number, row: dict[str, Any]) -> None:
        await self.tell(number, row, "send.message")
        for status in ("DELIVERY_ACK", "READ"):
            await asyncio.sleep(1)
            await self.tell(number, {"id": row["keyId"], "status": status}, "messages.update")
