"""Text messages through Twilio."""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

import httpx2
from django.http import HttpResponse, QueryDict
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from twilio.request_validator import RequestValidator

from channels_app.models import Channel, ConnectionState, Message
from channels_app.models.traits import Pace
from channels_app.providers.base import (
    Blocked,
    Incoming,
    NotAuthentic,
    OptedOut,
    Provider,
    ProviderError,
    Setting,
    safe_to_repeat,
)
from channels_app.providers.events import Connection, Event
from channels_app.providers.reading import first, id_at, text_at
from channels_app.providers.twilio.events import OPTED_OUT, OUR_ID, explain, read_form
from common.phones import parse_phone
from common.text import storable
from tenants.scope import current_clinic

LONGEST_VALIDITY = timedelta(hours=10)
# Twilio repeats a webhook that got a 5xx only if its URL ends with this fragment.
RETRIES = "#rc=3&rp=all"


class Twilio(Provider):
    key = "twilio"
    label = "Twilio SMS"
    channel = Channel.SMS
    proves_sender = False
    usual_base_url = "https://api.twilio.com"
    key_label = _("Auth token")
    introduction = _("Text messages. A US number needs its A2P 10DLC or toll-free registration before it can send.")
    settings = [
        Setting("phone_number_id", _("Twilio phone number"), required=True, pattern=r"[0-9 ()+.-]{8,40}"),
        Setting("account_sid", _("Account SID"), required=True, pattern=r"AC[0-9a-fA-F]{32}"),
        Setting(
            "messaging_service_sid",
            _("Messaging Service SID"),
            _("If the number belongs to one."),
            pattern=r"MG[0-9a-fA-F]{32}",
        ),
    ]
    max_text_length = 1600
    # Carriers take one a second from an ordinary number. More would wait at Twilio, where no opt-out can recall them.
    pace = Pace(1000, 0, 60)

    def tidy(self) -> None:
        instance = self.instance
        if instance.phone_number_id:
            instance.phone_number_id = parse_phone(
                instance.phone_number_id, current_clinic().country, field="phone_number_id"
            )

    def authenticate(self, incoming: Incoming) -> None:
        signature = incoming.headers.get("X-Twilio-Signature", "")
        validator = RequestValidator(self.instance.api_key)
        if not (signature and validator.validate(incoming.url, QueryDict(incoming.raw), signature)):
            raise NotAuthentic("The X-Twilio-Signature header is missing or wrong. Check PUBLIC_BASE_URL.")

    def decode(self, incoming: Incoming) -> dict[str, Any]:
        form = {**QueryDict(incoming.raw).dict(), OUR_ID: incoming.query.get(OUR_ID, "")}
        return {name: storable(str(value)) for name, value in form.items()}

    def parse(self, body: dict[str, Any]) -> list[Event]:
        return read_form(body)

    def acknowledge(self) -> HttpResponse:
        return HttpResponse("<Response/>", content_type="text/xml")

    def connect(self) -> Connection:
        with safe_to_repeat():
            # Twilio ignores the number's own address while it has an application, so clear that.
            webhook = {"SmsUrl": self.instance.webhook_url + RETRIES, "SmsMethod": "POST", "SmsApplicationSid": ""}
            return self._state(self._call("POST", f"IncomingPhoneNumbers/{id_at(self._number(), 'sid')}", data=webhook))

    def connection(self) -> Connection:
        with safe_to_repeat():
            return self._state(self._number())

    def _number(self) -> Any:
        listed = self._call("GET", "IncomingPhoneNumbers", params={"PhoneNumber": self.instance.phone_number_id})
        number = first(listed, "incoming_phone_numbers")
        if not re.fullmatch(r"PN\w{32}", id_at(number, "sid")):
            raise ProviderError(gettext("This Twilio account has no such number."))
        return number

    def _state(self, number: Any) -> Connection:
        has_our_address = text_at(number, "sms_url").startswith(self.instance.webhook_url)
        if has_our_address and not text_at(number, "sms_application_sid"):
            return Connection(ConnectionState.OPEN)
        problem = gettext("Twilio sends this number's replies elsewhere, STOP included. Check the connection again.")
        return Connection(ConnectionState.OPEN, problem=problem)

    def find_address(self, phone: str) -> str:
        return phone

    def send(self, message: Message, address: str) -> str:
        service = self.instance.setting("messaging_service_sid")
        left = message.expires_at - timezone.now() if message.expires_at else LONGEST_VALIDITY
        form = {
            "To": address,
            "From": self.instance.phone_number_id,
            **({"MessagingServiceSid": service} if service else {}),
            "Body": self.plain_text(message),
            # Our id comes back with each status, which settles a send whose answer was lost.
            "StatusCallback": f"{self.instance.webhook_url}?{urlencode({OUR_ID: message.provider_id})}",
            "ValidityPeriod": max(1, int(min(left, LONGEST_VALIDITY).total_seconds())),
        }
        return self.id_in(self._call("POST", "Messages", data=form), "sid")

    def _call(self, method: str, resource: str, **options: Any) -> Any:
        account = self.instance.setting("account_sid")
        url = f"{self.instance.base_url}/2010-04-01/Accounts/{account}/{resource}.json"
        return self.read(self.request(method, url, auth=(account, self.instance.api_key), **options))

    def error(self, response: httpx2.Response) -> ProviderError:
        if response.status_code == 401:
            return Blocked(gettext("Twilio refused the account SID or the auth token."))
        code = re.search(r'"code":\s*(\d{5})', response.text)
        if response.status_code != 400 or code is None:
            return super().error(response)
        return (OptedOut if code[1] == OPTED_OUT else ProviderError)(explain(code[1]))
