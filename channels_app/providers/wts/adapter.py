"""WTS Chat (also sold as flw.chat and Helena), a shared inbox in which the clinic's staff work."""

from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx2
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from channels_app.models import Chat, ConnectionState, Kind, Lane, Message
from channels_app.models.traits import Pace
from channels_app.providers.base import (
    Blocked,
    FilledTemplate,
    Provider,
    ProviderError,
    Setting,
)
from channels_app.providers.events import Connection, Event, Party
from channels_app.providers.files import link_to_file
from channels_app.providers.reading import dig, id_at, items, text_at
from channels_app.providers.wts.events import digits_of, person, read_events
from common.phones import match_key, parse_phone
from common.text import fold
from tenants.scope import current_clinic

EVENTS = ["MESSAGE_RECEIVED", "MESSAGE_SENT", "MESSAGE_UPDATED"]
SUBSCRIPTIONS = "core/v1/webhook/subscription"
# The look-up is short, because WTS is meanwhile waiting for our answer to its webhook.
LOOK_UP_TIMEOUT = 3


class WtsChat(Provider):
    key = "wts"
    label = "WTS Chat"
    usual_base_url = "https://api.wts.chat"
    introduction = _(
        "For clinics whose staff answer in WTS Chat. Make the token under Ajustes, Integrações, Integração via API."
    )
    settings = [
        Setting(
            "phone_number_id",
            _("The channel's phone"),
            _("Needed if the account has several. Empty answers every WhatsApp channel."),
            pattern=r"[0-9+|() .-]{8,25}",
        ),
        Setting(
            "department_id",
            _("Department that takes handoffs"),
            _("Its name or ID. Empty means the account's default one."),
            pattern=r".{1,120}",
        ),
    ]
    sendable = {Kind.TEXT, Kind.IMAGE, Kind.VIDEO, Kind.AUDIO, Kind.DOCUMENT}
    # Only its official channels have a window, so a notice with no template is still tried as text.
    sends_templates = transfers = True
    # An account has 200 requests a minute, which its look-ups and its other integrations share.
    pace, fastest_safe_pace = Pace(0, 0, 100), Pace(0, 0, 200)

    def tidy(self) -> None:
        if typed := self.instance.phone_number_id.replace("|", ""):
            self.instance.phone_number_id = parse_phone(typed, current_clinic().country, field="phone_number_id")

    def parse(self, body: dict[str, Any]) -> list[Event]:
        return read_events(body, self._party)

    def _party(self, session_id: str, digits: str, channel: str) -> Party | None:
        """An event names neither its contact nor its channel for certain, so each new session is looked up once."""
        # Search this number's chats only: every number of an account gets the events of all its channels.
        chats = self.instance.chats.filter(contact__aliases__value=person(session_id).alias).exclude(contact__phone="")
        if Message.objects.filter(chat__in=chats, details__session=session_id).exists():
            return person(session_id)
        name, details = "", {"includeDetails": ["ContactDetails", "ChannelDetails"]}
        try:
            session = self._call("GET", f"chat/v2/session/{session_id}", params=details, timeout=LOOK_UP_TIMEOUT)
        except ProviderError:
            # WTS may never repeat this event, so go on without the look-up. Trust the phone only if the channel is a
            # phone too, as on WhatsApp; otherwise the session id stands for the contact.
            digits = digits if channel else ""
        else:
            if "whatsapp" not in (text_at(session, "channelType") or "whatsapp").lower():
                return None
            name = text_at(session, "contactDetails", "name", limit=120).strip()
            digits = digits_of(dig(session, "contactDetails", "phonenumber")) or (digits if channel else "")
            channel = channel or digits_of(dig(session, "channelDetails", "humanId"))
        if channel and self.instance.phone_number_id not in ("", match_key(channel)):
            return None
        return person(session_id, digits, name)

    def connect(self) -> Connection:
        ours, wanted = self._subscription(), {"enabled": True, "events": EVENTS}
        if ours is None:
            self._call("POST", SUBSCRIPTIONS, json={"name": "Balcão", "url": self.instance.webhook_url, **wanted})
        elif not _is_listening(ours):
            path = f"{SUBSCRIPTIONS}/{quote(id_at(ours, 'id'), safe='')}"
            self._call("PUT", path, json={"fields": ["Enabled", "Events"], **wanted})
        self._department()  # so that a wrong department fails now, and not at the first handoff
        return Connection(ConnectionState.OPEN)

    def connection(self) -> Connection:
        """WTS keeps the link to WhatsApp. Ours to check are the token, and that WTS still tells us of messages."""
        ours = self._subscription()
        if ours is None:
            problem = gettext("WTS Chat has no webhook to here. Unless a chatbot's step calls it, connect again.")
            return Connection(ConnectionState.OPEN, problem=problem)
        if not _is_listening(ours):
            problem = gettext("Our webhook is turned off in WTS Chat, or lacks its message events. Connect again.")
            return Connection(ConnectionState.CLOSED, problem=problem)
        return Connection(ConnectionState.OPEN)

    def _subscription(self) -> Any:
        return next((each for each in self._list(SUBSCRIPTIONS) if dig(each, "url") == self.instance.webhook_url), None)

    def find_address(self, phone: str) -> str:
        return f"{phone[1:]}@s.whatsapp.net"

    def send(self, message: Message, address: str) -> str:
        body = {"text": message.text} if message.text else {}
        if message.kind != Kind.TEXT:
            body["fileUrl"] = link_to_file(message)
        session_id, has_phone = _session_of(message.chat), address.endswith("@s.whatsapp.net")
        can_go_by_phone = has_phone and message.kind == Kind.TEXT
        is_an_answer = message.chat.is_warm and message.lane <= Lane.LIVE
        if session_id and (is_an_answer or not can_go_by_phone):
            quoted = {"refId": message.refers_to} if message.refers_to else {}
            response = self._request("POST", f"chat/v1/session/{session_id}/message", json={**body, **quoted})
            if not (can_go_by_phone and response.status_code in (400, 404)):  # staff may have closed the session
                return self.id_in(self.read(response), "id")
        if message.kind != Kind.TEXT:
            raise ProviderError(gettext("WTS Chat takes a file only in a conversation that has begun."))
        return self.id_in(self._call("POST", "chat/v1/send/text", json={**self._ends(address), **body}), "id")

    def send_template(self, message: Message, address: str, template: FilledTemplate) -> str:
        parameters = {name or fact: value for name, fact, value in template.values}
        body = {**self._ends(address), "templateId": template.name, "parameters": parameters}
        return self.id_in(self._call("POST", "chat/v1/send/template", json=body), "id")

    def download(self, locator: str, max_bytes: int) -> bytes:
        return self.fetch_file(locator, max_bytes)  # a public address, which must not see the token

    def transfer(self, chat: Chat, note: str) -> None:
        if not (session_id := _session_of(chat)):
            raise ProviderError(gettext("WTS Chat has no conversation with this contact."))
        body = {"type": "DEPARTMENT", "newDepartmentId": self._department(), "options": {"stopBotInExecution": True}}
        response = self._request("PUT", f"chat/v1/session/{session_id}/transfer", json=body)
        if not response.is_success:
            raise self.error(response)
        with suppress(ProviderError):  # the note is optional: staff can read the conversation
            self._request("POST", f"chat/v1/session/{session_id}/note", json={"text": note})

    def _department(self) -> str:
        wanted, departments = fold(self.instance.setting("department_id")), self._list("core/v2/department")
        if wanted:
            found = [each for each in departments if wanted in (fold(id_at(each, "id")), fold(text_at(each, "name")))]
        else:
            found = departments if len(departments) == 1 else [each for each in departments if dig(each, "isDefault")]
        if not found:
            names = ", ".join(text_at(each, "name", limit=40) for each in departments[:20])
            raise ProviderError(gettext("Choose the department that takes handoffs: %(names)s.") % {"names": names})
        return id_at(found[0], "id")

    def _ends(self, address: str) -> dict[str, str]:
        if not address.endswith("@s.whatsapp.net"):
            raise ProviderError(
                gettext("%(provider)s cannot write to this kind of address.") % {"provider": self.label}
            )
        ours = self.instance.phone_number_id
        return {"to": f"+{address.partition('@')[0]}", **({"from": ours} if ours else {})}

    def _list(self, path: str) -> list[Any]:
        answer = self._call("GET", path)
        return items(answer) or items(answer, "items")

    def _call(self, method: str, path: str, **options: Any) -> Any:
        return self.read(self._request(method, path, **options))

    def _request(self, method: str, path: str, **options: Any) -> httpx2.Response:
        headers = {"Authorization": f"Bearer {self.instance.api_key}"}
        return self.request(method, f"{self.instance.base_url}/{path}", headers=headers, **options)

    def error(self, response: httpx2.Response) -> ProviderError:
        if response.status_code == 401 or "ERROR_UNAUTHORIZED" in response.text:
            return Blocked(gettext("WTS Chat refused the token."))
        return super().error(response)


def _is_listening(subscription: Any) -> bool:
    events = {text_at(each, "event") or text_at(each) for each in items(subscription, "events")}
    return dig(subscription, "enabled") is not False and events.issuperset(EVENTS)


def _session_of(chat: Chat) -> str:
    """The WTS session of the chat's latest message, since a returning patient gets a new session."""
    latest = chat.messages.filter(details__has_key="session").order_by("pk").last()
    return latest.details["session"] if latest else ""
