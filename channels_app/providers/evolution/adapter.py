"""Evolution API 2.3.7, a self-hosted gateway that acts as a linked device."""

import base64
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import httpx2
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from channels_app.models import ConnectionState, ContactAlias, Kind, Message, Origin
from channels_app.providers.baileys.content import person
from channels_app.providers.baileys.errors import (
    check_name,
    key_refused,
    link_lost,
    name_taken,
    not_connected,
    not_on_whatsapp,
)
from channels_app.providers.baileys.events import read_connection, with_own_address
from channels_app.providers.baileys.history import earliest_rows, events_since, rows_back_to
from channels_app.providers.base import (
    FILE_TIMEOUT,
    MEGABYTE,
    STATE_TIMEOUT,
    Blocked,
    Incoming,
    NotAuthentic,
    Provider,
    ProviderError,
    TryLater,
    safe_to_repeat,
)
from channels_app.providers.events import Amended, Called, Connection, Event, Written
from channels_app.providers.evolution.events import read_events, read_row
from channels_app.providers.evolution.own_sends import CLOCK_DRIFT, as_echoes, is_copy_of
from channels_app.providers.files import file_of, shown_name
from channels_app.providers.reading import dig, first, id_at, items, text_at

SECRET_HEADER = "X-Webhook-Secret"
# Not MESSAGES_SET, which is the phone's whole history in one body.
EVENTS = [
    *("MESSAGES_UPSERT", "SEND_MESSAGE", "MESSAGES_UPDATE", "MESSAGES_EDITED", "MESSAGES_DELETE"),
    *("CONNECTION_UPDATE", "QRCODE_UPDATED", "CALL"),
]
TYPING_MS = 3000
# The gateway answers only once the typing has ended, and goes on with it if we do not wait.
TYPING_TIMEOUT = 0.3


class Evolution(Provider):
    key = "evolution"
    label = "Evolution API"
    licence_notice = gettext_lazy("This number uses Evolution API (github.com/EvolutionAPI/evolution-api).")
    sendable = {Kind.TEXT, Kind.REACTION, Kind.IMAGE, Kind.VIDEO, Kind.AUDIO, Kind.DOCUMENT}
    is_gateway = shows_typing = can_catch_up = repeats_webhooks = True
    max_webhook_bytes = 4 * MEGABYTE
    check_every = timedelta(minutes=1)  # a gateway that has stopped cannot tell us so

    @property
    def webhook_headers(self) -> dict[str, str]:
        return {SECRET_HEADER: self.instance.webhook_token}

    def authenticate(self, incoming: Incoming) -> None:
        if not constant_time_compare(incoming.headers.get(SECRET_HEADER, ""), self.instance.webhook_token):
            raise NotAuthentic(f"The {SECRET_HEADER} header is missing or wrong.")

    def parse(self, body: dict[str, Any]) -> list[Event]:
        check_name(self.instance, text_at(body, "instance"))
        events = with_own_address(self.instance, id_at(body, "sender"), read_events(body))
        return [self._with_phone(event) for event in events]

    def _with_phone(self, event: Event) -> Event:
        """Give an event that shows only a LID its phone, if the gateway has ever seen the two together.

        Version 2.3.7 writes the phone over the LID in its webhooks, and keeps both only in the messages that it stores.
        """
        if not isinstance(event, Written | Amended | Called) or (isinstance(event, Written) and event.is_history):
            return event
        party = event.party
        if party is None or party.phone or party.is_group:
            return event
        if ContactAlias.objects.filter(value=party.alias).exclude(contact__phone="").exists():
            return event
        query = {"where": {"key": {"remoteJid": party.alias}}, "offset": 50, "page": 1}
        with suppress(ProviderError):  # a later receipt can still join the two contacts
            for record in items(self._call("chat/findMessages", query, timeout=STATE_TIMEOUT), "messages", "records"):
                both = person(id_at(record, "key", "remoteJid"), id_at(record, "key", "remoteJidAlt"), name=party.name)
                if both and both.phone and both.alias == party.alias and both.address != self.instance.own_address:
                    return replace(event, party=both)
        return event

    def connect(self) -> Connection:
        self._create_or_recover()
        webhook = {"enabled": True, "url": self.instance.webhook_url, "headers": self.webhook_headers}
        self._call("webhook/set", {"webhook": {**webhook, "byEvents": False, "base64": False, "events": EVENTS}})
        answer = self.read(self._request("GET", "instance/connect"))
        if dig(answer, "error"):
            raise ProviderError(_("The gateway could not start pairing. Try again."))
        code = text_at(answer, "code", limit=2000)
        return read_connection(dig(answer, "instance")) or Connection(ConnectionState.CONNECTING, qr_code=code)

    def connection(self) -> Connection:
        answer = self.read(self._request("GET", "instance/connectionState", timeout=STATE_TIMEOUT))
        return read_connection(dig(answer, "instance")) or Connection(ConnectionState.CLOSED)

    def missed_events(self, since: datetime) -> list[Event]:
        return self._events_in(self._rows_back_to(since), since)

    def earliest_events(self, since: datetime) -> tuple[list[Event], datetime | None]:
        rows, rest_from = earliest_rows(since, partial(self._call, "chat/findMessages"))
        # With none since then, the older rows show whether it stores any.
        return self._events_in(rows or self._rows_back_to(since), since), rest_from

    def _events_in(self, rows: list[Any], since: datetime) -> list[Event]:
        instance = self.instance
        if not rows and Message.objects.filter(instance=instance, origin=Origin.CONTACT).exists():
            raise ProviderError("The gateway stores no messages, so its history shows nothing of what was missed.")
        listed_before = set(instance.caught_up_ids)  # these are skipped, so they need no look-up
        events = [
            event if isinstance(event, Written) and event.provider_id in listed_before else self._with_phone(event)
            for event in events_since(since, rows, instance, read_row, from_us=["key", "fromMe"])
        ]
        return as_echoes(instance, events)

    def sent_as(self, message: Message, address: str) -> str | None:
        """Never "": the gateway stores a send only after it went, and a second one would reach the phone as well."""
        rows = self._rows_back_to((message.sent_at or message.created_at) - CLOCK_DRIFT)
        events = (event for event in map(read_row, rows) if isinstance(event, Written))
        ids = [event.provider_id for event in events if is_copy_of(message, event)]
        # An earlier message may have had the same words.
        taken = Message.objects.filter(instance=self.instance, provider_id__in=ids).exclude(pk=message.pk)
        return min(set(ids) - set(taken.values_list("provider_id", flat=True)), key=ids.index, default=None)

    def _rows_back_to(self, since: datetime) -> list[Any]:
        return rows_back_to(since, partial(self._call, "chat/findMessages"))

    def find_address(self, phone: str) -> str:
        with safe_to_repeat():
            found = first(self._call("chat/whatsappNumbers", {"numbers": [phone[1:]]}))
        if not (dig(found, "exists") and id_at(found, "jid")):
            raise not_on_whatsapp()
        return id_at(found, "jid")

    def send(self, message: Message, address: str) -> str:
        target = message.target
        body: dict[str, Any] = {
            "number": address,
            **({"quoted": {"key": {"id": target.provider_id}}} if target else {}),
        }
        if message.kind == Kind.REACTION:
            key = {"id": message.refers_to, "remoteJid": address, "fromMe": bool(target and not target.is_from_contact)}
            answer = self._call("message/sendReaction", {"key": key, "reaction": message.text})
        elif message.kind == Kind.TEXT:
            # With previews on, the gateway would open any link that a text holds.
            answer = self._call("message/sendText", {**body, "text": message.text, "linkPreview": False})
        else:
            _name, data, mime = file_of(message)
            body.update(mediatype=message.kind, mimetype=mime, fileName=shown_name(message), caption=message.text)
            body["media"] = base64.b64encode(data).decode()
            answer = self._call("message/sendMedia", body, **_room_for(len(data)))  # the answer may repeat the file
        return self.id_in(answer, "key", "id")

    def show_typing(self, address: str) -> None:
        body = {"number": address, "presence": "composing", "delay": TYPING_MS}
        self._call("chat/sendPresence", body, timeout=TYPING_TIMEOUT)

    def mark_read(self, messages: Sequence[Message]) -> None:
        keys = [{"id": each.provider_id, "remoteJid": messages[0].chat.address, "fromMe": False} for each in messages]
        self._call("chat/markMessageAsRead", {"readMessages": keys})

    def download(self, locator: str, max_bytes: int) -> bytes:
        body = {"message": json.loads(locator)}
        response = self._request("POST", "chat/getBase64FromMediaMessage", json=body, **_room_for(max_bytes))
        if response.status_code == 400:  # a download refused now often works a little later
            raise TryLater(_("The gateway could not fetch the file."))
        try:
            data = base64.b64decode(text_at(self.read(response), "base64", limit=len(response.content)))
        except ValueError as error:
            raise ProviderError(_("The gateway could not fetch the file.")) from error
        self.check_size(len(data), max_bytes)
        return data

    def _create_or_recover(self) -> None:
        instance = self.instance
        body, key = {"instanceName": instance.name, "integration": "WHATSAPP-BAILEYS"}, instance.api_key
        if instance.gateway:
            # On a shared gateway, a token that only this clinic is given proves which clinic made an instance.
            owner = f"{instance.clinic.uid}/{instance.name}"
            body["token"] = instance.token or salted_hmac("evolution", owner, algorithm="sha256").hexdigest()
            key = instance.gateway.api_key
        response = self.request("POST", f"{instance.base_url}/instance/create", headers={"apikey": key}, json=body)
        # 403 means that the instance exists. A 401 from the clinic's own gateway may mean that the key is that
        # instance's token.
        if not (response.status_code == 403 or (response.status_code == 401 and not instance.gateway)):
            self.read(response)
        if instance.gateway:
            if self._request("GET", "instance/connectionState", key=body["token"]).status_code == 401:
                raise name_taken()
            instance.update(token=body["token"])

    def _call(self, route: str, body: Any, **options: Any) -> Any:
        return self.read(self._request("POST", route, json=body, **options))

    def _request(self, method: str, route: str, key: str = "", **options: Any) -> httpx2.Response:
        instance = self.instance
        # Never the operator's key, which would open any clinic's instance of this name.
        if not (key := key or instance.token or instance.api_key):
            raise not_connected()
        return self.request(method, f"{instance.base_url}/{route}/{instance.name}", headers={"apikey": key}, **options)

    def error(self, response: httpx2.Response) -> ProviderError:
        status = response.status_code
        if "Connection Closed" in response.text:
            return self._dropped()
        if "Timed Out" in response.text:
            return link_lost()
        if status == 401:
            return key_refused()
        if status == 503 and "LICENSE_REQUIRED" in response.text:  # every route of version 2.4, until it is activated
            return Blocked(_("Evolution API asks for its licence to be activated. Do that in its manager."))
        if status == 404:
            return Blocked(_("The gateway has no such instance. Check its address, and connect the number again."))
        if status == 400 and '"exists"' in response.text:
            return not_on_whatsapp()
        return super().error(response)

    def _dropped(self) -> ProviderError:
        """The error for a send whose link dropped.

        If the socket is still down, nothing was sent; if it is up again, the outcome is unknown.
        """
        try:
            response = self._request("GET", "instance/connectionState")
            is_down = response.is_success and dig(self.read(response), "instance", "state") != "open"
        except ProviderError:
            return link_lost()
        return not_connected() if is_down else link_lost()


def _room_for(file_bytes: int) -> dict[str, Any]:
    return {"timeout": FILE_TIMEOUT, "extensions": {"max_bytes": file_bytes * 4 // 3 + MEGABYTE}}
