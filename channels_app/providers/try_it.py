"""The admin's own chat page. It reads the transcript, so a stored message is a delivered one."""

from collections.abc import Sequence
from typing import Any

from channels_app.models import ConnectionState, Message
from channels_app.models.instance import TRY_IT
from channels_app.providers.base import Provider, ProviderError
from channels_app.providers.events import Connection, Event


class TryIt(Provider):
    key = TRY_IT
    label = "Try it"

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

    def was_sent(self, message: Message, address: str) -> bool:
        return True

    def show_typing(self, address: str) -> None:
        """The page shows it for as long as a turn is due."""

    def mark_read(self, messages: Sequence[Message]) -> None:
        """There is no phone to show it on."""
