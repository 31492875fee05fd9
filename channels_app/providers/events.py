"""What a provider can tell us, in our own terms."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from channels_app.models import ConnectionState, Kind, Origin, Status


@dataclass(frozen=True)
class Party:
    """The other side of a chat."""

    address: str
    phone: str = ""
    alias: str = ""
    name: str = ""
    is_group: bool = False


@dataclass(frozen=True)
class Content:
    kind: Kind
    text: str = ""
    refers_to: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    # The fields of its Media row, if it has a file.
    media: dict[str, Any] | None = None


@dataclass(frozen=True)
class Written:
    provider_id: str
    party: Party
    origin: Origin
    content: Content
    at: datetime


@dataclass(frozen=True)
class Amended:
    """An edit or a deletion. `text` is None when the provider cannot read the new text."""

    provider_id: str
    party: Party
    by_contact: bool
    at: datetime
    deleted: bool = False
    text: str | None = None


@dataclass(frozen=True)
class StatusChanged:
    provider_id: str
    status: Status


@dataclass(frozen=True)
class Connection:
    state: ConnectionState
    qr_code: str = ""
    own_address: str = ""


@dataclass(frozen=True)
class OwnAddress:
    address: str


Event = Written | Amended | StatusChanged | Connection | OwnAddress
