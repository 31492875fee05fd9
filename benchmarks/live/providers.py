"""Evolution and Meta beside the stand-in CodeChat. All three share its records and its faults."""

import asyncio
import time
from typing import Any
from uuid import uuid4

from aiohttp import web

from benchmarks.live.outside import OWN_ADDRESS, Delivered, Number, Outside
from channels_app.models import Instance
from tests.fakes import evolution, meta


class ThreeProviders(Outside):
    def __init__(self, *, model_seconds: float) -> None:
        super().__init__(model_seconds=model_seconds)
        self.numbers: dict[str, Number] = {}

    def move_to(self, provider: str, instance: Instance) -> None:
        """Put a number that was made for CodeChat on this provider. On Meta its name becomes its id."""
        if provider != "codechat":
            instance.update(provider=provider, gateway=None, base_url=f"{self.url}/{provider}/api", api_key="key")
        if provider == "meta":
            number_id = str(2 * 10**14 + instance.pk)
            instance.update(name=number_id, phone_number_id=number_id, is_on_gateway=False)
        self.numbers[instance.name] = Number.of(instance)

    def _add_routes(self, router: web.UrlDispatcher) -> None:
        router.add_route("*", "/evolution/api/{group}/{route}/{name}", self._evolution)
        router.add_get("/meta/api/{name}", self._meta_status)
        router.add_post("/meta/api/{name}/messages", self._meta)
        super()._add_routes(router)

    def _webhook(self, number: Number, row: dict[str, Any], event: str) -> dict[str, Any]:
        if number.provider == "codechat":
            return super()._webhook(number, row, event)
        if number.provider == "evolution":
            return {**evolution.event(number.name, event, _as_evolution_row(row)), "sender": OWN_ADDRESS}
        jid, text, written_at = row["keyRemoteJid"], row["content"]["text"], row["messageTimestamp"]
        digits, stamp = jid.partition("@")[0], {"id": f"wamid.{row['keyId']}", "timestamp": str(written_at)}
        if row["keyFromMe"]:
            echo = meta.message(OWN_ADDRESS.partition("@")[0], "text", {"body": text}, to=digits, **stamp)
            return meta.envelope(meta.change("smb_message_echoes", number.name, message_echoes=[echo]))
        written = meta.message(digits, "text", {"body": text}, **stamp)
        return meta.envelope(meta.change("messages", number.name, messages=[written]))

    async def _evolution(self, request: web.Request) -> web.Response:
        number = self.numbers[request.match_info["name"]]
        if request.match_info["route"] == "findMessages":
            rows = self._page_of_history(number.name, await request.json())
            return web.json_response({"messages": {"records": [_as_evolution_row(row) for row in rows]}})
        if request.match_info["route"] != "sendText":
            return web.json_response({"instance": {"instanceName": number.name, "state": "open"}})
        body = await request.json()
        row = evolution.row(body["number"], body["text"], from_me=True)
        sent = Delivered(time.time(), row["key"]["id"], body["text"])
        echo = {**evolution.event(number.name, "send.message", row), "sender": OWN_ADDRESS}
        return self._carry(request, number, body["number"], sent, row, echo)

    async def _meta_status(self, request: web.Request) -> web.Response:
        return web.json_response({"status": "CONNECTED"})

    async def _meta(self, request: web.Request) -> web.Response:
        number, body = self.numbers[request.match_info["name"]], await request.json()
        if "to" not in body:  # a read receipt, or typing
            return web.json_response({"success": True})
        sent = Delivered(time.time(), f"wamid.{uuid4().hex}", _words_of(body))
        status = {"id": sent.id, "status": "sent", "biz_opaque_callback_data": body["biz_opaque_callback_data"]}
        echo = meta.envelope(meta.change("messages", number.name, statuses=[status]))
        phone = f"{body['to'].lstrip('+')}@s.whatsapp.net"
        return self._carry(request, number, phone, sent, {"messages": [{"id": sent.id}]}, echo)

    def _carry(
        self, request: web.Request, number: Number, phone: str, sent: Delivered, answer: Any, echo: dict[str, Any]
    ) -> web.Response:
        """Deliver a send, or fail it. One whose answer is lost is still echoed."""
        if status := self.send_fault():
            return web.json_response({}, status=status)
        self.delivered[number.name, phone].append(sent)
        self._store(number.name, sent.id, phone, sent.text, from_me=True)
        if status == 0 and request.transport:
            request.transport.abort()
            self.receipts.add(asyncio.create_task(self._echo(number, echo)))
        return web.json_response(answer)

    async def _echo(self, number: Number, body: dict[str, Any]) -> None:
        await self._post(number, body)


def _as_evolution_row(row: dict[str, Any]) -> dict[str, Any]:
    facts = {"id": row["keyId"], "from_me": row["keyFromMe"], "messageTimestamp": row["messageTimestamp"]}
    return evolution.row(row["keyRemoteJid"], row["content"]["text"], **facts)


def _words_of(body: dict[str, Any]) -> str:
    """What the patient reads, with buttons as the numbered lines that they stand for."""
    if body["type"] == "text":
        return body["text"]["body"]
    buttons = meta.options_of(body["interactive"]) if body["interactive"]["type"] == "button" else []
    lines = (f"{place}. {button['title']}" for place, button in enumerate(buttons, 1))
    return "\n".join([body["interactive"]["body"]["text"], *lines])
