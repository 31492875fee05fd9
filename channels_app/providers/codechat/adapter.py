"""CodeChat (code-chat-br/whatsapp-api 1.3.7), a self-hosted gateway that acts as a linked device."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import httpx2
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import ConnectionState, Kind, Message
from channels_app.providers.baileys.errors import (
    check_name,
    key_refused,
    link_lost,
    name_taken,
    not_connected,
    not_on_whatsapp,
)
from channels_app.providers.baileys.events import read_connection, with_own_address
from channels_app.providers.baileys.history import SETTLES_IN, earliest_rows, events_since, rows_back_to
from channels_app.providers.base import (
    FILE_TIMEOUT,
    STATE_TIMEOUT,
    Provider,
    ProviderError,
    TryLater,
    safe_to_repeat,
)
from channels_app.providers.codechat.events import read_events, read_row
from channels_app.providers.codechat.sends import carries_our_id, send_request
from channels_app.providers.events import Connection, Event, Written
from channels_app.providers.reading import dig, first, id_at, text_at

EVENTS = {
    "messagesUpsert": True,
    "sendMessage": True,
    "messagesUpdated": True,
    "connectionUpdated": True,
    "qrcodeUpdated": True,
    "callUpsert": True,
    "messagesSet": False,  # it would post the phone's whole history in one body
}
TIMEOUT = 15
TYPING_TIMEOUT = 2


class CodeChat(Provider):
    key = "codechat"
    label = "CodeChat"
    sendable = {Kind.TEXT, Kind.LOCATION, Kind.CONTACT, Kind.REACTION, *Kind.with_files()}
    is_gateway = shows_typing = keeps_our_ids = can_catch_up = True
    removes_reactions = False
    check_every = timedelta(minutes=1)  # often, because CodeChat never repeats a failed webhook

    def parse(self, body: dict[str, Any]) -> list[Event]:
        check_name(self.instance, text_at(body, "instance", "name"))
        return with_own_address(self.instance, id_at(body, "instance", "ownerJid"), read_events(body))

    def can_recover(self, event: Written) -> bool:
        # The history omits LIDs, and a gateway that stores nothing gives no row number.
        is_listed = "row" in event.content.details and bool(event.party.phone or event.party.is_group)
        # One that reached the gateway late may be listed where a catch-up under way has already looked.
        return is_listed and event.at > timezone.now() - SETTLES_IN / 2

    def connect(self) -> Connection:
        self._create_or_recover()
        self._call("PUT", "webhook/set", {"enabled": True, "url": self.instance.webhook_url, "events": EVENTS})
        response = self._request("GET", "instance/connect")
        if response.status_code == 400:  # already connected
            return self.connection()
        return Connection(ConnectionState.CONNECTING, qr_code=text_at(self.read(response), "code", limit=2000))

    def connection(self) -> Connection:
        answer = self._call("GET", "instance/fetchInstance", timeout=STATE_TIMEOUT)
        found = read_connection(dig(answer, "Whatsapp", "connection"), id_at(answer, "ownerJid"))
        return found or Connection(ConnectionState.CLOSED)

    def missed_events(self, since: datetime) -> list[Event]:
        rows = rows_back_to(since, partial(self._call, "POST", "chat/findMessages"))
        return events_since(since, rows, self.instance, read_row, from_us=["keyFromMe"])

    def earliest_events(self, since: datetime) -> tuple[list[Event], datetime | None]:
        rows, rest_from = earliest_rows(since, partial(self._call, "POST", "chat/findMessages"))
        return events_since(since, rows, self.instance, read_row, from_us=["keyFromMe"]), rest_from

    def find_address(self, phone: str) -> str:
        # CodeChat guesses the ninth digit for a bare Brazilian number, and mangles a bare foreign one.
        number = phone[1:] if phone.startswith("+55") else f"{phone[1:]}@s.whatsapp.net"
        with safe_to_repeat():
            found = first(self._call("POST", "chat/whatsappNumbers", {"numbers": [number]}))
        if not (dig(found, "exists") and id_at(found, "jid")):
            raise self._not_on_whatsapp()
        return id_at(found, "jid")

    def send(self, message: Message, address: str) -> str:
        route, request = send_request(message, address)
        timeout = FILE_TIMEOUT if "files" in request else TIMEOUT
        return (
            id_at(self.read(self._request("POST", route, timeout=timeout, **request)), "keyId") or message.provider_id
        )

    def sent_as(self, message: Message, address: str) -> str | None:
        if not carries_our_id(message):
            return None
        answer = self._call("POST", "chat/findMessages", {"where": {"keyRemoteJid": address}, "offset": 50, "page": 1})
        records = dig(answer, "messages", "records")
        if not isinstance(records, list) or not records:
            return None  # this gateway may keep no history
        return message.provider_id if any(dig(record, "keyId") == message.provider_id for record in records) else ""

    def show_typing(self, address: str) -> None:
        self._call("PATCH", "chat/updatePresence", {"number": address, "presence": "composing"}, TYPING_TIMEOUT)

    def mark_read(self, messages: Sequence[Message]) -> None:
        # CodeChat validates `ids` but reads `messageId`. Given an empty list, it would mark every message read.
        if rows := [message.details["row"] for message in messages if "row" in message.details]:
            self._call("PATCH", "chat/readMessages", {"ids": rows, "messageId": rows})

    def download(self, locator: str, max_bytes: int) -> bytes:
        options = {"params": {"binary": "true"}, "extensions": {"max_bytes": max_bytes}, "timeout": FILE_TIMEOUT}
        response = self._request("POST", "chat/mediaData", json=json.loads(locator), **options)
        if not response.is_success:
            raise self.error(response)
        return response.content

    def _create_or_recover(self) -> None:
        # On a shared gateway, the description is what proves which clinic made an instance.
        mark = f"Balcao clinic {self.instance.clinic.uid}"
        body = {"instanceName": self.instance.name, "description": mark}
        response = self._http("POST", "instance/create", self._global_key(), json=body)
        if response.status_code in (400, 403):
            query = {"instanceName": self.instance.name}
            found = first(self.read(self._http("GET", "instance/fetchInstances", self._global_key(), params=query)))
            if self.instance.gateway_id and dig(found, "description") != mark:
                raise name_taken()
        else:
            found = self.read(response)
        token = text_at(found, "Auth", "token")
        if not token:
            raise ProviderError(_("The gateway's answer has no token. Is this a CodeChat address?"))
        self.instance.update(token=token)

    def _global_key(self) -> dict[str, str]:
        return {"apikey": (self.instance.gateway or self.instance).api_key}

    def _call(self, method: str, route: str, body: Any = None, timeout: float = TIMEOUT) -> Any:
        return self.read(self._request(method, route, json=body, timeout=timeout))

    def _request(self, method: str, route: str, **options: Any) -> httpx2.Response:
        def attempt(credential: dict[str, str]) -> httpx2.Response:
            return self._http(method, f"{route}/{self.instance.name}", credential, **options)

        if not self.instance.token:
            if self.instance.gateway_id:  # the operator's key would open any clinic's instance of this name
                raise not_connected()
            return attempt(self._global_key())
        response = attempt({"Authorization": f"Bearer {self.instance.token}"})
        if response.status_code in (401, 403):
            self._refresh_token()
            response = attempt({"Authorization": f"Bearer {self.instance.token}"})
        return response

    def _refresh_token(self) -> None:
        route, body = f"instance/refreshToken/{self.instance.name}", {"oldToken": self.instance.token}
        with safe_to_repeat():
            token = text_at(self.read(self._http("PUT", route, self._global_key(), json=body)), "token")
        self.instance.update(token=token or self.instance.token)

    def _http(self, method: str, route: str, headers: dict[str, str], **options: Any) -> httpx2.Response:
        return self.request(method, f"{self.instance.base_url}/{route}", headers=headers, **options)

    def error(self, response: httpx2.Response) -> ProviderError:
        status = response.status_code
        if "Connection Closed" in response.text or "Timed Out" in response.text:
            return link_lost()
        if status in (401, 403):
            return key_refused()
        if status == 400 and "not connected" in response.text:
            return not_connected()
        if status == 400 and '"exists"' in response.text:
            return self._not_on_whatsapp()
        return super().error(response)

    def _not_on_whatsapp(self) -> ProviderError:
        # The gateway gives the same answer when its look-up fails because the socket is down.
        try:
            is_open = self.connection().state == ConnectionState.OPEN
        except ProviderError as error:
            return TryLater(str(error))
        if is_open:
            return not_on_whatsapp()
        return not_connected()
