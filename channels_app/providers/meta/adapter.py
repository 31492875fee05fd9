"""Meta's WhatsApp Cloud API (Graph v25.0), the official route."""

import hashlib
import hmac
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import httpx2
from django.db import IntegrityError, transaction
from django.http import HttpResponse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.models import Chat, ConnectionState, Instance, Kind, Message, Origin, Template
from channels_app.models.traits import Pace
from channels_app.providers.base import (
    FILE_TIMEOUT,
    MEGABYTE,
    Disconnected,
    FilledTemplate,
    Incoming,
    NotAuthentic,
    Provider,
    ProviderError,
    Setting,
    safe_to_repeat,
)
from channels_app.providers.events import Connection, Event
from channels_app.providers.files import file_of
from channels_app.providers.meta.errors import explain
from channels_app.providers.meta.events import USER_ID, read_change
from channels_app.providers.meta.sends import content_of, template_of
from channels_app.providers.meta.templates import template_in
from channels_app.providers.reading import dig, first, id_at, items, number, text_at
from tenants.scope import all_clinics

ID = r"[0-9]{5,30}"
# In every other state, a number can at least answer.
OUT_OF_SERVICE = {"PENDING", "UNVERIFIED", "DISCONNECTED", "MIGRATED", "DELETED", "BANNED"}
TYPING_TIMEOUT = 2
TEMPLATE_PAGES = 10


class Meta(Provider):
    key = "meta"
    label = "Meta Cloud API"
    usual_base_url = "https://graph.facebook.com/v25.0"
    introduction = _("WhatsApp's official route. You find these values in your app at developers.facebook.com.")
    settings = [
        Setting(
            "phone_number_id", _("Phone number ID"), _("Under WhatsApp, API Setup. It is not the phone."), pattern=ID
        ),
        Setting("app_secret", _("App secret"), _("Proves that each webhook comes from Meta."), secret=True),
        Setting(
            "waba_id",
            _("WhatsApp Business Account ID"),
            _("If you give it, connecting points that account's webhook here."),
            pattern=ID,
        ),
    ]
    sendable = {Kind.TEXT, Kind.LOCATION, Kind.CONTACT, Kind.REACTION, *Kind.with_files()}
    shows_typing = sends_templates = has_window = repeats_webhooks = True
    max_webhook_bytes = 4 * MEGABYTE
    # Meta takes 80 messages a second, or 20 from a number that is also on the WhatsApp Business app.
    pace, fastest_safe_pace = Pace(0, 0, 20 * 60), Pace(0, 0, 80 * 60)

    def tidy(self) -> None:
        if not self.instance.phone_number_id and re.fullmatch(ID, self.instance.name):
            self.instance.phone_number_id = self.instance.name

    def setup_values(self) -> dict[StrOrPromise, str]:
        return {
            **super().setup_values(),
            _("Verify token"): self.instance.webhook_token,
            _("Webhook fields"): "messages, smb_message_echoes, history, calls",
        }

    def warnings(self) -> list[StrOrPromise]:
        unsigned = _("With no app secret, signatures are not checked: only the address above keeps others out.")
        return [] if self.instance.setting("app_secret") else [unsigned]

    def handshake(self, incoming: Incoming) -> HttpResponse:
        mode, token, challenge = (
            str(incoming.query.get(f"hub.{name}", "")) for name in ("mode", "verify_token", "challenge")
        )
        if mode != "subscribe" or not constant_time_compare(token, self.instance.webhook_token):
            raise NotAuthentic("The verify token is wrong.")
        return HttpResponse(challenge, content_type="text/plain")

    def authenticate(self, incoming: Incoming) -> None:
        # With no app secret, the secret in the address is the only proof.
        if self.instance.setting("app_secret") and not _is_signed_for(self.instance, incoming):
            raise NotAuthentic("The X-Hub-Signature-256 header is missing or wrong.")

    def route(self, incoming: Incoming) -> Iterator[tuple[Instance, dict[str, Any]]]:
        """One app has one webhook for all of its numbers. Each change goes to a number whose own secret signed it."""
        changes = [change for entry in items(self.decode(incoming), "entry") for change in items(entry, "changes")]
        ids = {_number_id(change) for change in changes} - {""}
        with all_clinics():
            owners = Instance.objects.select_related("clinic", "hook").filter(provider=self.key)
            named = {owner.phone_number_id: owner for owner in owners.filter(phone_number_id__in=ids)}
            if len(ids) == 1 and not named and not self.instance.phone_number_id:
                with suppress(IntegrityError), transaction.atomic():
                    owners.filter(pk=self.instance.pk, phone_number_id="").update(phone_number_id=min(ids))
                named = {owner.phone_number_id: owner for owner in owners.filter(phone_number_id__in=ids)}
        proven = {
            key: owner for key, owner in named.items() if owner == self.instance or _is_signed_for(owner, incoming)
        }
        for change in changes:
            if owner := proven.get(_number_id(change)):
                yield owner, change
        if len(proven) < len(named):  # Meta keeps trying for days, which leaves time to set the secret
            raise NotAuthentic("The body names a number whose app secret did not sign it.")

    def parse(self, body: dict[str, Any]) -> list[Event]:
        return read_change(body)

    def connect(self) -> Connection:
        if account := self.instance.setting("waba_id"):
            # Meta takes an override only from an app that is already subscribed.
            self._call("POST", f"{account}/subscribed_apps")
            body = {"override_callback_uri": self.instance.webhook_url, "verify_token": self.instance.webhook_token}
            self._call("POST", f"{account}/subscribed_apps", json=body)
        if account or self.instance.chats.exists():  # history is sent once, so the webhook must already point here
            with suppress(ProviderError):
                self._request_history()
        return self.connection()

    def _request_history(self) -> None:
        """Ask for the chats of a number that is also on the Business app.

        Meta grants each sync once, within a day of onboarding, and wants the contacts asked for first.
        """
        if dig(self._call("GET", self._number(), params={"fields": "is_on_biz_app"}), "is_on_biz_app"):
            for sync_type in ("smb_app_state_sync", "history"):
                body = {"messaging_product": "whatsapp", "sync_type": sync_type}
                with suppress(ProviderError):
                    self._call("POST", f"{self._number()}/smb_app_data", json=body)

    def connection(self) -> Connection:
        status = text_at(self._call("GET", self._number(), params={"fields": "status"}), "status")
        if status in OUT_OF_SERVICE:
            problem = gettext("Meta gives this number's state as %(status)s.") % {"status": status}
            return Connection(ConnectionState.CLOSED, problem=problem)
        return Connection(ConnectionState.OPEN)

    def own_phone(self) -> str:
        answer = self._call("GET", self._number(), params={"fields": "display_phone_number"})
        return text_at(answer, "display_phone_number")

    def find_address(self, phone: str) -> str:
        return f"{phone[1:]}@s.whatsapp.net"  # Meta settles the ninth digit itself

    def send(self, message: Message, address: str) -> str:
        kind, content = content_of(message, self._upload(message) if message.kind in Kind.with_files() else "")
        quote = {"context": {"message_id": message.refers_to}} if message.refers_to and kind != "reaction" else {}
        return self._send(message, address, {"type": kind, kind: content, **quote})

    def send_template(self, message: Message, address: str, template: FilledTemplate) -> str:
        return self._send(message, address, {"type": "template", "template": template_of(template)})

    def approved_templates(self) -> list[Template]:
        if not (account := self.instance.setting("waba_id")):
            raise ProviderError(gettext("Give the number's WhatsApp Business Account ID first."))
        query, listed = {"fields": "name,language,status,components", "limit": "100"}, []
        for _page in range(TEMPLATE_PAGES):
            answer = self._call("GET", f"{account}/message_templates", params=query)
            listed += items(answer, "data")
            if not dig(answer, "paging", "next"):
                break
            query["after"] = text_at(answer, "paging", "cursors", "after")
        return list(filter(None, map(template_in, listed)))

    def show_typing(self, address: str) -> None:
        # Meta shows the indicator only in answer to a message, which it then marks as read.
        chat = Chat.objects.filter(instance=self.instance, address=address).first()
        if chat and chat.is_warm and (last := chat.messages.filter(origin=Origin.CONTACT).order_by("pk").last()):
            self._mark_read(last, typing_indicator={"type": "text"})

    def mark_read(self, messages: Sequence[Message]) -> None:
        self._mark_read(max(messages, key=lambda message: message.pk))  # Meta marks the earlier ones too

    def download(self, locator: str, max_bytes: int) -> bytes:
        if not re.fullmatch(r"[\w-]+", locator, re.ASCII):
            raise ProviderError(gettext("Meta gave no usable id for this file."))
        found = self._call("GET", locator)
        self.check_size(number(dig(found, "file_size")) or 0, max_bytes)
        return self.fetch_file(text_at(found, "url"), max_bytes, headers=self._credential())

    def _send(self, message: Message, address: str, content: dict[str, Any]) -> str:
        digits, _at, server = address.partition("@")
        if not (server == "s.whatsapp.net" or USER_ID.fullmatch(address)):
            raise ProviderError(
                gettext("%(provider)s cannot write to this kind of address.") % {"provider": self.label}
            )
        body = {
            "messaging_product": "whatsapp",
            "recipient_type": "individual",
            # Without its plus sign, Meta may put the clinic's own country code before a phone.
            **({"to": f"+{digits}"} if server else {"recipient": address}),
            # Meta returns our id in each status webhook, which can arrive before the answer to this call.
            "biz_opaque_callback_data": message.provider_id,
            **content,
        }
        return self.id_in(first(self._call("POST", f"{self._number()}/messages", json=body), "messages"), "id")

    def _upload(self, message: Message) -> str:
        name, data, mime = file_of(message)
        form = {"data": {"messaging_product": "whatsapp", "type": mime}, "files": {"file": (name, data, mime)}}
        with safe_to_repeat():
            return self.id_in(self._call("POST", f"{self._number()}/media", timeout=FILE_TIMEOUT, **form), "id")

    def _mark_read(self, message: Message, **more: Any) -> None:
        body = {"messaging_product": "whatsapp", "status": "read", "message_id": message.provider_id, **more}
        self._call("POST", f"{self._number()}/messages", json=body, timeout=TYPING_TIMEOUT)

    def _number(self) -> str:
        if not self.instance.phone_number_id:
            raise Disconnected(gettext("Give the phone number ID, or write to the number so that it can be learnt."))
        return self.instance.phone_number_id

    def _credential(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.instance.api_key}"}

    def _call(self, method: str, path: str, **options: Any) -> Any:
        return self.read(
            self.request(method, f"{self.instance.base_url}/{path}", headers=self._credential(), **options)
        )

    def error(self, response: httpx2.Response) -> ProviderError:
        with suppress(ValueError):
            if dig(error := dig(response.json(), "error"), "code") is not None:
                return explain(error)
        return super().error(response)


def _number_id(change: Any) -> str:
    found = id_at(change, "value", "metadata", "phone_number_id")
    return found if re.fullmatch(ID, found) else ""


def _is_signed_for(instance: Instance, incoming: Incoming) -> bool:
    secret = instance.setting("app_secret")
    signature = "sha256=" + hmac.new(secret.encode(), incoming.raw, hashlib.sha256).hexdigest()
    return bool(secret) and constant_time_compare(incoming.headers.get("X-Hub-Signature-256", ""), signature)
