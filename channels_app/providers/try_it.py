"""The admin's own chat page. It reads the transcript, so a stored message is a delivered one."""

from typing import Any

from channels_app.models import ConnectionState, Message
from channels_app.models.instance import TRY_IT
from channels_app.providers.base import Provider, ProviderError
from channels_app.providers.events import Connection, Event


class TryIt(Provider):
    key = TRY_IT
    label = "Try it"
    is_simulated = True
    keeps_our_ids = True

    def parse(self, body: dict[str, Any]) -> list[Event]:
        return []

    def connect(self) -> Connection:
        return self.connection()

    def connection(self) -> Connection:
        return Connection(ConnectionState.OPEN)

    def find_address(self, phone: str) -> str:
        raise ProviderError("Try it reaches no real phone.")

    def send(self, message: Message, address: str) -> str:
        return message.provider_id

    def sent_as(self, message: Message, address: str) -> str:
        return message.provider_id
