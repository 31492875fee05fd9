"""A phone line at Vapi. Only its settings are here: it sends no messages, and `agents.voice` answers its calls."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.models import Channel, ConnectionState, Message
from channels_app.providers.base import Provider, ProviderError, Setting
from channels_app.providers.events import Connection, Event
from common.phones import parse_phone
from tenants.scope import current_clinic

SECRET_HEADER = "X-Vapi-Secret"


class Vapi(Provider):
    key = "vapi"
    label = "Vapi"
    channel = Channel.CALL
    is_spoken = True
    sends_messages = False
    proves_sender = False
    webhook_route = "voice"
    has_secret_in_url = False
    has_api = False
    usual_base_url = "https://api.vapi.ai"
    key_label = None
    sendable = set()
    introduction = _(
        "In Vapi, leave the number with no assistant. The next page has the address and the secret for its server."
    )
    settings = [
        Setting("phone_number_id", _("Phone number id"), required=True),
        Setting(
            "transfer_number",
            _("Transfer calls to"),
            _("A phone at the front desk, other than this line. Empty means that the assistant takes a message."),
            pattern=r"[0-9 ()+.-]{8,40}",
        ),
        Setting(
            "credential_id",
            _("Credential id"),
            _("If you keep the secret in a Vapi credential. The secret is then never sent to Vapi with a call."),
        ),
    ]

    def tidy(self) -> None:
        if typed := self.instance.setting("transfer_number"):
            phone = parse_phone(typed, current_clinic().country, field="transfer_number")
            self.instance.set_setting("transfer_number", phone)

    @property
    def webhook_headers(self) -> dict[str, str]:
        return {SECRET_HEADER: self.instance.webhook_token}

    def setup_values(self) -> dict[StrOrPromise, str]:
        return {**super().setup_values(), SECRET_HEADER: self.instance.webhook_token}

    def parse(self, body: dict[str, Any]) -> list[Event]:
        return []

    def connect(self) -> Connection:
        return self.connection()

    def connection(self) -> Connection:
        """Nothing can be asked of Vapi without the account's key, so the line counts as connected once it has rung."""
        return Connection(ConnectionState(self.instance.state))

    def find_address(self, phone: str) -> str:
        raise ProviderError(gettext("A phone line cannot send messages."))

    def send(self, message: Message, address: str) -> str:
        return self.find_address(address)
