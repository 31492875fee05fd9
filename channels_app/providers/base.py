from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from channels_app.models import Instance, Kind, Message
from channels_app.providers.events import Connection, Event
from common.errors import Refusal


class ProviderError(Refusal):
    """The provider said no, and asking again will not help. The text names no phone and no key."""

    code = "worker_error"
    status = 502


class NotOnWhatsApp(ProviderError):
    code = "invalid_number"
    status = 400


class TryLater(ProviderError):
    """Nothing was sent, and another attempt may work."""


class Disconnected(TryLater):
    """The number is offline."""

    code = "instance_not_connected"
    status = 409


class OutcomeUnknown(ProviderError):
    """The request may or may not have been carried out."""


class WrongInstance(Refusal):
    code = "forbidden"
    status = 403


class Provider(ABC):
    """One way of reaching patients. Every method but `parse` may use the network and raise ProviderError."""

    key: ClassVar[str]
    label: ClassVar[str]
    sendable: ClassVar[set[str]] = {Kind.TEXT}
    max_text_length: ClassVar[int] = 4096

    def __init__(self, instance: Instance) -> None:
        self.instance = instance

    @abstractmethod
    def parse(self, body: dict[str, Any]) -> list[Event]:
        """Read an authenticated webhook body. What we have no use for gives no event."""

    @abstractmethod
    def connect(self) -> Connection:
        """Make the number exist at the provider, point its webhook at us, and start pairing."""

    @abstractmethod
    def connection(self) -> Connection: ...

    @abstractmethod
    def find_address(self, phone: str) -> str: ...

    @abstractmethod
    def send(self, message: Message, address: str) -> str:
        """Send, and return the provider's id for the message."""

    @abstractmethod
    def was_sent(self, message: Message, address: str) -> bool | None:
        """Settle a send whose outcome is unknown. None means that the provider cannot tell."""

    @abstractmethod
    def show_typing(self, address: str) -> None: ...

    @abstractmethod
    def mark_read(self, messages: Sequence[Message]) -> None: ...

    def download(self, locator: str, max_bytes: int) -> bytes:
        raise ProviderError("This provider has no files.")
